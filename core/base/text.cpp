#include "core/base/text.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <vector>

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>
#include <utf8.h>

namespace rs {
namespace {

template <class Float>
std::string shortestOf(Float value) {
  if (std::isnan(value)) return "NaN";
  if (std::isinf(value)) return value > 0 ? "Infinity" : "-Infinity";
  std::string text = fmt::to_string(value);
  if (text.find_first_of(".e") == std::string::npos) text += ".0";
  return text;
}

bool steersDisplay(char32_t code) {
  return (code >= 0x80 && code <= 0x9F) || (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
}

void appendAscii(std::string& out, char letter, LineBreaks breaks) {
  const bool kept = breaks == LineBreaks::Keep && (letter == '\n' || letter == '\t');
  if (kept || absl::ascii_isprint(letter)) {
    out += letter;
  } else if (letter == '\n') {
    out += "\\n";
  } else if (letter == '\t') {
    out += "\\t";
  } else if (letter == '\r') {
    out += "\\r";
  } else {
    out += fmt::format("\\x{:02x}", static_cast<unsigned char>(letter));
  }
}

/// Swapping two neighbours, the commonest slip in typing, is one edit.
std::size_t editDistance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  std::vector<std::size_t> above = row;
  std::vector<std::size_t> twoAbove = row;
  for (std::size_t i = 1; i <= from.size(); ++i) {
    twoAbove.swap(above);
    above.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j < row.size(); ++j) {
      row[j] = std::min({above[j - 1] + (from[i - 1] == to[j - 1] ? 0 : 1), above[j] + 1, row[j - 1] + 1});
      if (i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1])
        row[j] = std::min(row[j], twoAbove[j - 2] + 1);
    }
  }
  return row.back();
}

std::vector<std::string> sortedWords(const std::string& name) {
  std::vector<std::string> words = absl::StrSplit(name, absl::ByAnyChar("_/-. "), absl::SkipEmpty());
  std::ranges::sort(words);
  return words;
}

}  // namespace

std::string grouped(std::uint64_t number) {
  return fmt::format("{}", fmt::group_digits(number));
}

std::string counted(std::uint64_t number, std::string_view noun, std::string_view plural) {
  if (number == 1) return fmt::format("1 {}", noun);
  return plural.empty() ? fmt::format("{} {}s", grouped(number), noun) : fmt::format("{} {}", grouped(number), plural);
}

std::string roughSize(std::uint64_t bytes) {
  if (bytes < 10'000) return grouped(bytes) + " B";
  constexpr std::array units{"kB", "MB", "GB", "TB", "PB", "EB"};
  double size = static_cast<double>(bytes) / 1000;
  std::size_t unit = 0;
  for (; size >= 999.95; ++unit) size /= 1000;
  return fmt::format("{:.1f} {}", size, units.at(unit));
}

std::string roughNumber(double value) {
  const double size = std::abs(value);
  if (!std::isfinite(value)) return shortest(value);
  if (size < 999.95 || size >= 1e15) return fmt::format("{:.4g}", value);
  return (value < 0 ? "-" : "") + grouped(static_cast<std::uint64_t>(std::round(size)));
}

std::string shortest(float value) {
  return shortestOf(value);
}

std::string shortest(double value) {
  return shortestOf(value);
}

bool isText(Bytes bytes) {
  const auto isControl = [](char letter) {
    return absl::ascii_iscntrl(letter) && !absl::ascii_isspace(letter) && letter != '\x1b';
  };
  return std::ranges::none_of(bytes, isControl) && utf8::is_valid(bytes.begin(), bytes.end());
}

std::string printable(Bytes bytes, std::size_t limit, LineBreaks breaks) {
  std::string out;
  for (std::size_t shown = 0; !bytes.empty(); ++shown) {
    if (shown == limit) return out + "…";
    const auto length = static_cast<std::size_t>(std::countl_one(static_cast<unsigned char>(bytes[0])));
    const Bytes letter = bytes.substr(0, length);
    if (length < 2 || !utf8::is_valid(letter.begin(), letter.end())) {
      appendAscii(out, bytes[0], breaks);
      bytes.remove_prefix(1);
      continue;
    }
    const char32_t code = utf8::peek_next(letter.begin(), letter.end());
    out += steersDisplay(code) ? fmt::format("\\u{:04x}", static_cast<unsigned>(code)) : std::string(letter);
    bytes.remove_prefix(length);
  }
  return out;
}

std::string withStrayBytesEscaped(Bytes bytes) {
  std::string out;
  for (const char* at = bytes.begin();;) {
    const char* const stray = utf8::find_invalid(at, bytes.end());
    out.append(at, stray);
    if (stray == bytes.end()) return out;
    out += fmt::format("\\x{:02x}", static_cast<unsigned char>(*stray));
    at = stray + 1;
  }
}

std::string quoteName(Bytes name) {
  return "`" + printable(name, 120) + "`";
}

std::string pythonLiteral(Bytes bytes) {
  const bool unicode = utf8::is_valid(bytes.begin(), bytes.end());
  const bool plain = printable(bytes) == bytes;
  std::string literal = unicode ? "\"" : "b\"";
  for (const char* at = bytes.begin(); at != bytes.end();) {
    const char* const start = at;
    const std::uint32_t letter = unicode ? utf8::next(at, bytes.end()) : static_cast<std::uint8_t>(*at++);
    if (letter == '"' || letter == '\\') literal += '\\';
    if ((letter >= ' ' && letter <= '~') || (plain && letter > 0xA0 && letter != 0x2028 && letter != 0x2029)) {
      literal.append(start, at);
    } else {
      literal += letter < 0x100 ? fmt::format("\\x{:02x}", letter) : fmt::format("\\U{:08x}", letter);
    }
  }
  return literal + '"';
}

bool isOneOf(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

bool mentions(std::string_view name, std::initializer_list<std::string_view> parts) {
  const std::string lower = absl::AsciiStrToLower({name.data(), name.size()});
  return std::ranges::any_of(parts, [&](std::string_view part) { return lower.find(part) != std::string::npos; });
}

std::optional<std::string> nearestName(std::string_view typed, std::span<const std::string> candidates) {
  constexpr std::size_t kMaxComparedLength = 200;
  const std::string wanted = absl::AsciiStrToLower(std::string(typed.substr(0, kMaxComparedLength)));
  const std::vector<std::string> wantedWords = sortedWords(wanted);
  std::optional<std::string> nearest;
  std::size_t least = std::max<std::size_t>(1, wanted.size() / 3) + 1;
  for (const std::string& candidate : candidates) {
    const std::string name = absl::AsciiStrToLower(candidate.substr(0, kMaxComparedLength));
    const std::size_t distance = sortedWords(name) == wantedWords ? 0 : editDistance(wanted, name);
    if (distance < least && distance < name.size()) {
      least = distance;
      nearest = candidate;
    }
  }
  return nearest;
}

}  // namespace rs
