// Splits a filter's text into words, numbers, strings and signs. Stateless.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/query/filter.h"

namespace rs {

struct FilterToken {
  enum class Kind : std::uint8_t { Word, QuotedKey, Number, String, Sign, End };

  Kind kind = Kind::End;
  /// With quotes and escapes taken off.
  std::string text;
  long double number = 0;
  std::size_t begin = 0;
  std::size_t end = 0;

  /// Words are compared in any letter case.
  [[nodiscard]] bool is(std::string_view wordOrSign) const;
};

/// The last token is `End`.
FilterResult<std::vector<FilterToken>> filterTokens(std::string_view text);

bool isKeyLetter(char letter);
bool isFilterKeyword(std::string_view word);

}  // namespace rs
