// Wording shared by the window and the command line. Stateless.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "core/base/bytes.h"

namespace rs {

/// "1,204".
std::string grouped(std::uint64_t number);
/// "1 record", "1,204 records". `plural` defaults to `noun` and an s.
std::string counted(std::uint64_t number, std::string_view noun, std::string_view plural = {});
/// "799 B", "14.2 kB": rounded, so never the only place where a size that matters is given.
std::string roughSize(std::uint64_t bytes);

/// The shortest text that reads back as the same value; "NaN", "Infinity" or "-Infinity" when not finite.
std::string shortest(float value);
std::string shortest(double value);

/// For the eye: "0.6063", "7.786e-05", "12,346". It has four significant digits, or all that come before the point.
std::string roughNumber(double value);

/// Valid UTF-8 with no control characters but tabs, line ends and escapes.
bool isText(Bytes bytes);

enum class LineBreaks : std::uint8_t { Escape, Keep };

/// Valid UTF-8 that does nothing to a terminal: control characters, direction overrides and stray bytes become
/// backslash escapes. Past `limit` characters it ends in an ellipsis.
std::string printable(Bytes bytes, std::size_t limit = SIZE_MAX, LineBreaks breaks = LineBreaks::Escape);

/// The same text, with each byte that is not UTF-8 spelled `\xNN`.
std::string withStrayBytesEscaped(Bytes bytes);
/// A key or name in backticks, printable, for use in a sentence.
std::string quoteName(Bytes name);
/// "`a`, `b`", and past the first `most`, how many more.
template <class Items, class NameOf = std::identity>
std::string quoteNames(const Items& items, NameOf nameOf = {}, std::size_t most = 30) {
  std::string text;
  for (std::size_t i = 0; i < std::min(items.size(), most); ++i)
    text += (i == 0 ? "" : ", ") + quoteName(std::invoke(nameOf, items[i]));
  return items.size() > most ? text + " and " + grouped(items.size() - most) + " more" : text;
}

/// A Python literal of exactly these bytes: a str if they are UTF-8, or else bytes.
std::string pythonLiteral(Bytes bytes);

bool isOneOf(std::string_view word, std::initializer_list<std::string_view> words);
/// Whether `name` contains one of these lower-case parts, in any letter case.
bool mentions(std::string_view name, std::initializer_list<std::string_view> parts);

/// The candidate that `typed` is most likely a misspelling of, if any is close.
std::optional<std::string> nearestName(std::string_view typed, std::span<const std::string> candidates);

}  // namespace rs
