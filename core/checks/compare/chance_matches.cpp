#include "core/checks/compare/chance_matches.h"

#include <algorithm>
#include <cmath>

#include "core/checks/compare/value_drift.h"
#include "core/profile/describe.h"

namespace rs {
namespace {

/// For a feature that has about as many values as there are different records, so that counting them tells nothing of
/// how many more it could have.
double possibleByKind(const FeatureProfile& feature) {
  constexpr std::uint64_t kFew = 100;
  constexpr std::uint64_t kMaxWordLength = 24;
  const ValueSummary& values = feature.values;
  if (namesIdentifier(feature) && values.distinct > kFew / 10) return HUGE_VAL;
  const auto isWhole = [](const CountedValue& each) { return each.value.number() == std::floor(each.value.number()); };
  if (feature.numbers.finite > 0 && !values.top.empty() && std::ranges::all_of(values.top, isWhole))
    return feature.numbers.most.number() - feature.numbers.least.number() + 1;
  const bool words = feature.numbers.finite == 0 && !holdsBinaryForms(feature) && feature.sizes.most <= kMaxWordLength;
  return values.distinct <= (words ? kFew : kFew / 10) ? static_cast<double>(values.distinct) : HUGE_VAL;
}

/// The number of equally likely values that would be equal as often as this feature's are.
double effectiveValues(const ValueSummary& values) {
  if (values.exact) return 1 / values.collision;
  // A sample makes rare values look commoner than they are.
  double collision = 1 / static_cast<double>(values.distinct);
  for (const CountedValue& each : values.top)
    collision += std::pow(static_cast<double>(each.count) / static_cast<double>(values.count), 2);
  return 1 / collision;
}

/// As if the features, and the values of a list, were independent.
double possibleRecords(const Profile& profile, const Repetition& repetition) {
  if (profile.examples == 0 || profile.featuresLeftOut) return HUGE_VAL;
  double possible = 1;
  for (const FeatureProfile& feature : profile.features) {
    const ValueSummary& values = feature.values;
    if (values.distinct < 2) continue;
    const double each = values.distinct * 2 > repetition.distinct ? possibleByKind(feature) : effectiveValues(values);
    // A feature that most records lack leaves most of them as they were.
    const double absent = 1 - static_cast<double>(feature.present) / static_cast<double>(profile.examples);
    const double length = static_cast<double>(values.count) / static_cast<double>(feature.present);
    possible /= absent * absent + (1 - absent) * (1 - absent) / std::pow(each, length);
  }
  return possible;
}

/// Whether one feature, whose possible values have mostly been seen, all but settles the rest of a record.
bool followsFromOneFeature(const Profile& profile, const Repetition& repetition) {
  bool found = false;
  for (const FeatureProfile& feature : profile.features) {
    if (feature.values.distinct * 2 <= repetition.distinct) continue;
    if (possibleByKind(feature) > 2 * static_cast<double>(repetition.distinct)) return false;
    found = true;
  }
  return found;
}

}  // namespace

bool chanceExplains(std::uint64_t matches, std::uint64_t drawn, const Profile& first, const Repetition& repetition) {
  const auto records = static_cast<double>(first.records - first.damaged);
  // By Good and Turing, a fresh record is new about as often as a record is unique.
  const double repeated = 1 - static_cast<double>(repetition.unique) / records;
  const double possible = possibleRecords(first, repetition);
  // Features that follow from one another make fewer records than they seem to.
  constexpr std::uint64_t kSaturated = 20;
  const bool saturated = std::isfinite(possible) && first.records >= kSaturated * repetition.distinct &&
                         followsFromOneFeature(first, repetition);
  const double expected = static_cast<double>(drawn) * (saturated ? repeated : std::min(repeated, records / possible));
  constexpr double kNegligible = 1e-3;
  return expected > kNegligible && static_cast<double>(matches) <= expected + 4 * std::sqrt(expected) + 1;
}

}  // namespace rs
