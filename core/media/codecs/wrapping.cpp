#include "core/media/codecs/wrapping.h"

#include <algorithm>

#include <absl/cleanup/cleanup.h>
#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>
#include <zlib.h>

#include "core/base/text.h"
#include "core/media/codecs/decode.h"

namespace rs {
namespace {

bool isLineEnd(char letter) {
  return letter == '\n' || letter == '\r';
}

bool decodeBase64(Bytes text, std::string& out) {
  const absl::string_view source(text.data(), text.size());
  return absl::Base64Unescape(source, &out) || absl::WebSafeBase64Unescape(source, &out);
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

Inflation inflateValue(Bytes stored, Wrapping compression, std::string& out) {
  z_stream stream{.next_in = const_cast<Bytef*>(unsignedData(stored)), .avail_in = static_cast<uInt>(stored.size())};
  if (inflateInit2(&stream, compression == Wrapping::Gzip ? MAX_WBITS + 16 : MAX_WBITS) != Z_OK) throw std::bad_alloc();
  const absl::Cleanup ender = [&stream] { inflateEnd(&stream); };
  std::size_t size = 0;
  int status = Z_OK;
  for (out.clear(); status == Z_OK;) {
    if (size > kMaxElements) return Inflation::TooLarge;
    if (size == out.size()) out.resize(std::min<std::size_t>(2 * size + 4 * stored.size() + 64, kMaxElements + 1));
    stream.next_out = reinterpret_cast<Bytef*>(out.data() + size);
    stream.avail_out = out.size() - size;
    status = inflate(&stream, Z_NO_FLUSH);
    size = out.size() - stream.avail_out;
    // Like TensorFlow, this reads on through the members of a gzip.
    if (status == Z_STREAM_END && compression == Wrapping::Gzip && stream.avail_in > 0) status = inflateReset(&stream);
  }
  out.resize(size);
  if (status == Z_STREAM_END) return Inflation::Whole;
  return status == Z_BUF_ERROR ? Inflation::CutOff : Inflation::Damaged;
}

std::string inflationProblem(Inflation outcome, Wrapping compression) {
  if (outcome == Inflation::TooLarge)
    return fmt::format("the value inflates past the limit of {} bytes", grouped(kMaxElements));
  const char* const name = compression == Wrapping::Gzip ? "gzip" : "zlib";
  return outcome == Inflation::CutOff ? fmt::format("the value's {} data is cut off", name)
                                      : fmt::format("the value is not sound {} data", name);
}

Wrapping compressionOfValue(Bytes stored) {
  constexpr std::size_t kTried = 4096;
  // Fewer bytes than this inflate by chance.
  constexpr std::size_t kShortestCut = 32;
  if (!stored.starts_with('x') && !stored.starts_with("\x1F\x8B")) return Wrapping::None;
  const Wrapping compression = stored[0] == 'x' ? Wrapping::Zlib : Wrapping::Gzip;
  std::string start;
  const Inflation outcome = inflateValue(stored.substr(0, kTried), compression, start);
  return outcome == Inflation::Whole || (outcome == Inflation::CutOff && stored.size() >= kShortestCut &&
                                         !isText(stored.substr(0, kShortestCut)))
             ? compression
             : Wrapping::None;
}

Result<Bytes> unwrap(Bytes stored, Wrapping wrapping, std::string& buffer) {
  if (wrapping == Wrapping::None) return stored;
  if (wrapping != Wrapping::Base64) {
    const Inflation outcome = inflateValue(stored, wrapping, buffer);
    if (outcome != Inflation::Whole) return fail("{}", inflationProblem(outcome, wrapping));
    return Bytes(buffer);
  }
  if (!decodeBase64(stored, buffer)) return fail("the value is not sound base64");
  return Bytes(buffer);
}

}  // namespace rs
