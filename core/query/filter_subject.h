// Makes filters in code, with no text to parse: `FilterSubject(Measure::Length, key).isNot(3)`. Usable on any thread.
#pragma once

#include <variant>

#include "core/query/filter.h"
#include "core/query/filter_tree.h"

namespace rs {

/// What a filter tests: a measure of a feature.
class FilterSubject {
 public:
  using Literal = std::variant<std::uint64_t, std::string>;

  FilterSubject(Measure measure, Bytes key) : measure_(measure), key_(key) {}

  /// For a measure that is true or false by itself.
  [[nodiscard]] Filter holds() const { return test({}, ""); }
  [[nodiscard]] Filter is(const Literal& value) const { return compared(Relation::In, " == {}", {value}); }
  [[nodiscard]] Filter isNot(const Literal& value) const { return compared(Relation::NotIn, " != {}", {value}); }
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
