#include "core/media/wrapping.h"

#include <algorithm>

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>
#include <zlib.h>

#include "core/base/text.h"
#include "core/media/decode.h"

namespace rs {
namespace {

bool isLineEnd(char letter) {
  return letter == '\n' || letter == '\r';
}

bool decodeBase64(Bytes text, std::string& out) {
  const absl::string_view source(text.data(), text.size());
  return absl::Base64Unescape(source, &out) || absl::WebSafeBase64Unescape(source, &out);
}

Status inflateInto(Bytes stored, std::string& out) {
  for (std::size_t room = stored.size() * 8 + 1024;; room *= 4) {
    out.resize(std::min<std::size_t>(room, kMaxElements));
    uLongf size = out.size();
    const int status = uncompress(reinterpret_cast<Bytef*>(out.data()), &size, unsignedData(stored), stored.size());
    if (status == Z_OK) {
      out.resize(size);
      return {};
    }
    if (status != Z_BUF_ERROR) return fail("the value is not sound zlib data");
    if (room >= kMaxElements) return fail("the value inflates past the limit of {} bytes", grouped(kMaxElements));
  }
}

}  // namespace

bool startsLikeBase64(Bytes text) {
  return text.size() >= 16 && std::ranges::all_of(text.substr(0, 256), [](char letter) {
           return absl::ascii_isalnum(letter) || Bytes("+/-_=\r\n").find(letter) != Bytes::npos;
         });
}

std::size_t base64Size(Bytes text) {
  text = text.substr(0, text.find_last_not_of("=\r\n") + 1);
  const bool inLines = std::ranges::any_of(text.substr(0, 256), isLineEnd);
  return (text.size() - (inLines ? std::ranges::count_if(text, isLineEnd) : 0)) * 3 / 4;
}

std::string base64Start(Bytes text, std::size_t letters) {
  std::string start(text.substr(0, letters));
  std::erase_if(start, isLineEnd);
  if (text.size() > letters) start.resize(start.size() / 4 * 4);
  std::string decoded;
  return decodeBase64(start, decoded) ? decoded : "";
}

Result<Bytes> unwrap(Bytes stored, Wrapping wrapping, std::string& buffer) {
  if (wrapping == Wrapping::None) return stored;
  if (wrapping == Wrapping::Zlib) return inflateInto(stored, buffer).map([&] { return Bytes(buffer); });
  if (!decodeBase64(stored, buffer)) return fail("the value is not sound base64");
  return Bytes(buffer);
}

}  // namespace rs
