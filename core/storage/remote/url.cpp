#include "core/storage/remote/url.h"

#include <charconv>

#include <absl/strings/ascii.h>
#include <fmt/format.h>

namespace rs {

std::string percentEncoded(std::string_view text, std::string_view kept) {
  std::string encoded;
  for (const char letter : text) {
    const bool plain = absl::ascii_isalnum(letter) || std::string_view("-._~").find(letter) != std::string_view::npos ||
                       kept.find(letter) != std::string_view::npos;
    encoded += plain ? std::string(1, letter) : fmt::format("%{:02X}", static_cast<unsigned char>(letter));
  }
  return encoded;
}

std::string percentDecoded(std::string_view text) {
  std::string decoded;
  for (std::size_t at = 0; at < text.size(); ++at) {
    auto byte = static_cast<unsigned char>(text[at]);
    if (byte == '%' && at + 2 < text.size() && absl::ascii_isxdigit(text[at + 1]) &&
        absl::ascii_isxdigit(text[at + 2])) {
      std::from_chars(text.data() + at + 1, text.data() + at + 3, byte, 16);
      at += 2;
    }
    decoded += static_cast<char>(byte);
  }
  return decoded;
}

std::string queryText(const UrlQuery& query) {
  std::string text;
  for (const auto& [name, value] : query)
    if (!value.empty()) text += fmt::format("{}{}={}", text.empty() ? "" : "&", name, percentEncoded(value));
  return text;
}

std::string_view originOf(std::string_view url) {
  return url.substr(0, url.find_first_of("/?#", url.find("://") + 3));
}

std::string endpointUrl(std::string text, std::string_view usualScheme) {
  while (text.ends_with('/')) text.pop_back();
  return text.empty() || text.find("://") != std::string::npos ? text : fmt::format("{}://{}", usualScheme, text);
}

}  // namespace rs
