// Whether a value meets the conditions of a test. Stateless.
#pragma once

#include "core/query/expression_tree.h"

namespace rs {

template <class Value>
[[gnu::always_inline]] inline bool isRelated(Relation relation, const Value& value, const Value& bound) {
  switch (relation) {
    case Relation::In: return value == bound;
    case Relation::NotIn: return value != bound;
    case Relation::Less: return value < bound;
    case Relation::LessOrEqual: return value <= bound;
    case Relation::Greater: return value > bound;
    case Relation::GreaterOrEqual: return value >= bound;
    default: return false;
  }
}

/// Literals take the value's own type, so that a float equals the text that it is shown as.
template <class Value, class Literals>
bool meetsLiterals(Relation relation, const Value& value, const Literals& literals) {
  const auto related = [&](const auto& literal) { return isRelated(relation, value, static_cast<Value>(literal)); };
  return relation == Relation::NotIn ? !literals.empty() && std::ranges::all_of(literals, related)
                                     : std::ranges::any_of(literals, related);
}

template <class Number>
[[gnu::always_inline]] inline bool numberMeets(const ExpressionNode& test, Number value) {
  if (test.conditions.size() == 1 && test.conditions[0].numbers.size() == 1) [[likely]]
    return isRelated(test.conditions[0].relation, value, static_cast<Number>(test.conditions[0].numbers[0]));
  return std::ranges::all_of(test.conditions,
                             [&](const Condition& each) { return meetsLiterals(each.relation, value, each.numbers); });
}

/// A truth value, or no value if there is none. With no conditions, the value is taken as it is.
Scalar scalarMeets(const ExpressionNode& test, const Scalar& value);

}  // namespace rs
