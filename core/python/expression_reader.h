// Reads expressions from the words of one line, which it borrows. One thread at a time.
#pragma once

#include <optional>

#include "core/python/syntax.h"

namespace rs::python {

/// After the first word that does not fit, it stands at the end of the line and `stumbledOn` is that word.
class ExpressionReader {
 public:
  explicit ExpressionReader(std::span<const Word> words, int depth = 0) : words_(words), depth_(depth) {}

  [[nodiscard]] const Word& peek(std::size_t ahead = 0) const { return words_[std::min(ahead, words_.size() - 1)]; }
  [[nodiscard]] std::span<const Word> rest() const { return words_; }
  [[nodiscard]] bool atEnd() const { return words_.size() == 1; }
  [[nodiscard]] const std::optional<Word>& stumbledOn() const { return stumbledOn_; }
  [[nodiscard]] bool wentTooDeep() const { return tooDeep_; }

  const Word& take();
  bool accept(std::string_view spelling);
  void expect(std::string_view spelling);
  void stumble();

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
  void addTemplate(Expression& joined, const Word& word);
  Expression item(std::string_view closer);
  Expression comprehension(Expression first);
  bool addItems(Expression& holder, std::string_view closer);

  std::span<const Word> words_;
  int depth_;
  bool tooDeep_ = false;
  std::optional<Word> stumbledOn_;
};

}  // namespace rs::python
