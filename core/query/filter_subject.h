// Makes filters in code, with no text to parse: `FilterSubject(Measure::Length, key).isNot(3)`. Usable on any thread.
#pragma once

#include <concepts>

#include "core/base/text.h"
#include "core/query/expression_tree.h"
#include "core/query/filter.h"

namespace rs {

/// What a filter tests: a measure of a feature.
class FilterSubject {
 public:
  struct Literal {
    Literal(std::integral auto whole) : number(whole), text(std::to_string(whole)) {}
    Literal(float real) : number(real), text(shortest(real)) {}
    Literal(std::string value) : text(filterString(value)), string(std::move(value)) {}
    Literal(const char* value) : Literal(std::string(value)) {}

    long double number = 0;
    std::string text;
    std::optional<std::string> string;
  };

  FilterSubject(Measure measure, Bytes key) : measure_(measure), key_(key) {}

  /// For a measure that is true or false by itself.
  [[nodiscard]] Filter holds() const { return test({}, ""); }
  [[nodiscard]] Filter is(const Literal& value) const { return compared(Relation::In, " == {}", {value}); }
  [[nodiscard]] Filter isNot(const Literal& value) const { return compared(Relation::NotIn, " != {}", {value}); }
  [[nodiscard]] Filter isBelow(const Literal& value) const { return compared(Relation::Less, " < {}", {value}); }
  [[nodiscard]] Filter isAtLeast(const Literal& value) const {
    return compared(Relation::GreaterOrEqual, " >= {}", {value});
  }
  [[nodiscard]] Filter isIn(const std::vector<Literal>& values) const {
    return compared(Relation::In, " in [{}]", values);
  }
  [[nodiscard]] Filter isNotIn(const std::vector<Literal>& values) const {
    return compared(Relation::NotIn, " not in [{}]", values);
  }

 private:
  [[nodiscard]] Filter compared(Relation relation, std::string_view format, const std::vector<Literal>& values) const;
  [[nodiscard]] Filter test(std::vector<Condition> conditions, const std::string& conditionText) const;

  Measure measure_;
  std::string key_;
};

}  // namespace rs
