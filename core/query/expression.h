// An expression, parsed. Immutable and cheap to copy, so usable on any thread.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/base/bytes.h"
#include "core/base/result.h"

namespace rs {

struct ExpressionError {
  std::string message;
  /// The bytes of the expression's text that it is about.
  std::size_t begin = 0;
  std::size_t end = 0;
  /// What was probably meant in that place; empty if there is no telling.
  std::string replacement;

  /// The message, then the expression with a line of carets under the place.
  [[nodiscard]] Error pointingInto(std::string_view text) const;
};

template <class T>
using ExpressionResult = tl::expected<T, ExpressionError>;

struct ExpressionNode;

class Expression {
 public:
  static constexpr std::size_t kDeepest = 100;

  static ExpressionResult<Expression> parse(std::string_view text) { return parse(text, Use::Any); }
  static ExpressionResult<Expression> parseNumber(std::string_view text) { return parse(text, Use::Number); }
  /// The values of one feature.
  static Expression ofKey(Bytes key);

  /// Parses as this expression.
  [[nodiscard]] const std::string& text() const { return text_; }
  /// Each key once, as first named.
  [[nodiscard]] const std::vector<std::string>& keys() const { return keys_; }
  /// The same for computed columns, without their `@`.
  [[nodiscard]] const std::vector<std::string>& columns() const { return columns_; }
  [[nodiscard]] const ExpressionNode& root() const { return *root_; }
  /// Whether it is only a feature's key.
  [[nodiscard]] bool isKey() const;
  /// Whether it is true or false.
  [[nodiscard]] bool isTest() const;
  /// The key as it is stored, or else the text.
  [[nodiscard]] const std::string& title() const { return isKey() ? keys_[0] : text_; }
  /// Whether it asks what bytes are, so that inferred `Readings` matter.
  [[nodiscard]] bool needsReadings() const;

 private:
  friend class Filter;
  friend class FilterSubject;

  enum class Use : std::uint8_t { Any, Number, Test };

  static ExpressionResult<Expression> parse(std::string_view text, Use use);

  std::string text_;
  std::vector<std::string> keys_;
  std::vector<std::string> columns_;
  std::shared_ptr<const ExpressionNode> root_;
};

/// These write any bytes so that an expression reads them back.
std::string filterKey(Bytes key);
std::string filterString(Bytes value);
/// "len(`odd key`)".
std::string filterCall(std::string_view function, Bytes key);

}  // namespace rs
