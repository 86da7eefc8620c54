#include "core/query/conditions.h"

#include <re2/re2.h>

namespace rs {

Scalar scalarMeets(const ExpressionNode& test, const Scalar& value) {
  if (test.conditions.empty() || !hasValue(value)) return value;
  if (const auto* real = std::get_if<float>(&value)) return numberMeets(test, *real);
  if (const auto* real = std::get_if<double>(&value)) return numberMeets(test, *real);
  if (const auto whole = wholeOf(value)) return numberMeets<long double>(test, *whole);
  const Bytes text = std::get<Bytes>(value);
  return std::ranges::all_of(test.conditions, [&](const Condition& each) {
    if (each.relation == Relation::Contains) return text.find(each.strings[0]) != Bytes::npos;
    if (each.relation == Relation::Matches) return RE2::PartialMatch({text.data(), text.size()}, *each.pattern);
    return meetsLiterals(each.relation, text, each.strings);
  });
}

}  // namespace rs
