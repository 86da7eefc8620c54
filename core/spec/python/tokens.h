// Python source as logical lines of tokens. Stateless.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/base/result.h"

namespace rs::python {

struct Token {
  /// A `Template` is an f-string. `Stray` is what Python would refuse, such as a curly quote.
  enum class Kind : std::uint8_t { Name, Number, String, Template, Mark, Stray, End };

  Kind kind = Kind::End;
  /// Of a string, its content.
  std::string text;
  int line = 0;

  /// Whether it is this name, keyword or operator.
  [[nodiscard]] bool is(std::string_view spelling) const {
    return (kind == Kind::Name || kind == Kind::Mark) && text == spelling;
  }
};

struct Line {
  std::size_t indent = 0;
  /// The last is an `End`.
  std::vector<Token> tokens;
};

/// Leaves out comments, blank lines, the prompts of a pasted session and a notebook's commands.
/// Fails, naming the line, if a bracket is never closed.
Result<std::vector<Line>> linesOf(std::string_view source);

}  // namespace rs::python
