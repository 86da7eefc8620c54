// Reads expressions from the tokens of one line, which it borrows. One thread at a time.
#pragma once

#include <optional>
#include <span>

#include "core/spec/python/syntax.h"

namespace rs::python {

/// After the first unexpected token, it skips to the end of the line and `unexpectedToken` returns that token.
class ExpressionReader {
 public:
  explicit ExpressionReader(std::span<const Token> tokens, int depth = 0) : tokens_(tokens), depth_(depth) {}

  [[nodiscard]] const Token& peek(std::size_t ahead = 0) const { return tokens_[std::min(ahead, tokens_.size() - 1)]; }
  [[nodiscard]] std::span<const Token> rest() const { return tokens_; }
  [[nodiscard]] bool atEnd() const { return tokens_.size() == 1; }
  [[nodiscard]] const std::optional<Token>& unexpectedToken() const { return unexpectedToken_; }
  [[nodiscard]] bool wentTooDeep() const { return tooDeep_; }

  const Token& take();
  bool accept(std::string_view spelling);
  void expect(std::string_view spelling);
  void rejectToken();

  Expression one();
  /// Several with commas between them make a list.
  Expression several();
  /// What stands between `for` and `in`, and the `in`.
  Expression loopTarget();
  /// Adds those of a function or a lambda, and takes `closer`.
  void addParameters(Expression& function, std::string_view closer);

 private:
  Expression start(Expression::Kind kind, std::string text = {});
  void descend();
  Expression operation(int weakest);
  Expression operand();
  Expression atom();
  Expression strings();
  void addTemplate(Expression& joined, const Token& token);
  Expression item(std::string_view closer);
  Expression comprehension(Expression first);
  bool addItems(Expression& holder, std::string_view closer);

  std::span<const Token> tokens_;
  int depth_;
  bool tooDeep_ = false;
  std::optional<Token> unexpectedToken_;
};

}  // namespace rs::python
