// Splits an expression's text into words, numbers, strings and signs. Stateless.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/query/expression.h"
#include "core/query/expression_tree.h"

namespace rs {

struct ExpressionToken {
  enum class Kind : std::uint8_t { Word, QuotedKey, Column, Number, String, Sign, End };

  Kind kind = Kind::End;
  /// With quotes, escapes and the `@` of a column taken off.
  std::string text;
  long double number = 0;
  std::size_t begin = 0;
  std::size_t end = 0;

  /// Words are compared in any letter case.
  [[nodiscard]] bool is(std::string_view wordOrSign) const;
};

/// The last token is `End`.
ExpressionResult<std::vector<ExpressionToken>> expressionTokens(std::string_view text);

/// Nothing unless it names a function.
std::optional<Measure> measureNamed(const ExpressionToken& token);
bool isKeyLetter(char letter);
bool isFilterKeyword(std::string_view word);

}  // namespace rs
