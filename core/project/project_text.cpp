#include "core/project/project_text.h"

#include <charconv>

#include <absl/strings/escaping.h>

#include "core/base/text.h"

namespace rs {
namespace {

bool startsEscape(std::string_view text) {
  return text.size() >= 3 && text[0] == '%' && absl::ascii_isxdigit(text[1]) && absl::ascii_isxdigit(text[2]);
}

}  // namespace

std::string projectText(Bytes bytes) {
  const bool isUtf8 = withStrayBytesEscaped(bytes) == bytes;
  std::string text;
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    const auto byte = static_cast<std::uint8_t>(bytes[at]);
    text += startsEscape(bytes.substr(at)) || (!isUtf8 && byte >= 0x80) ? fmt::format("%{:02X}", byte)
                                                                        : std::string(1, bytes[at]);
  }
  return text;
}

std::string projectBytes(std::string_view text) {
  std::string bytes;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const bool escaped = startsEscape(text.substr(at));
    bytes += escaped ? absl::HexStringToBytes({&text[at + 1], 2}) : std::string(1, text[at]);
    at += escaped ? 2 : 0;
  }
  return bytes;
}

std::string fingerprintText(std::uint64_t fingerprint) {
  return fmt::format("{:016x}", fingerprint);
}

std::optional<std::uint64_t> fingerprintIn(std::string_view text) {
  std::uint64_t fingerprint = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), fingerprint, 16);
  return text.size() == 16 && end == text.end() ? std::optional(fingerprint) : std::nullopt;
}

}  // namespace rs
