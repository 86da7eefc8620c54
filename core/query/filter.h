// An expression that is true or false, and so chooses records. Immutable and cheap to copy, so usable on any thread.
#pragma once

#include "core/query/expression.h"

namespace rs {

class Filter : public Expression {
 public:
  static ExpressionResult<Filter> parse(std::string_view text) {
    return Expression::parse(text, Use::Test).map([](Expression test) { return Filter{std::move(test)}; });
  }
  /// One that holds if all, or any, of these do. There must be at least one.
  static Filter allOf(std::span<const Filter> parts) { return joined(parts, false); }
  static Filter anyOf(std::span<const Filter> parts) { return joined(parts, true); }

 private:
  static Filter joined(std::span<const Filter> parts, bool any);
};

}  // namespace rs
