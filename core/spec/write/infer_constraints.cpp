#include "core/base/text.h"
#include "core/spec/write/infer.h"

namespace rs {
namespace {

/// Few values, each seen often enough that new data should bring no other.
bool isCategory(const ValueSummary& values) {
  constexpr std::uint64_t kMinRepeats = 5;
  return values.exact && values.distinct > 0 && values.distinct == values.top.size() &&
         values.count >= kMinRepeats * values.distinct;
}

void addDomain(Constraint& constraint, const FeatureProfile& feature) {
  const FeatureType type = feature.commonestType();
  if (feature.ofType(type).count + feature.ofType(FeatureType::None).count < feature.fillings.total()) return;
  const auto isWord = [](const CountedValue& each) { return !each.value.isCut() && isText(each.value.start); };
  if (type == FeatureType::Float && feature.numbers.finite > 0) {
    constraint.floats.emplace();
    constraint.forbidsNan = feature.numbers.nans == 0;
    constraint.forbidsInfinity = feature.numbers.infinities == 0;
  } else if (type == FeatureType::Int64 && isCategory(feature.values)) {
    constraint.ints = {feature.numbers.least.bits, feature.numbers.most.bits};
  } else if (type == FeatureType::Binary && isCategory(feature.values) &&
             std::ranges::all_of(feature.values.top, isWord)) {
    constraint.strings.emplace();
    for (const CountedValue& each : feature.values.top) constraint.strings->insert(each.value.start);
    if (feature.ofEmptiness(Emptiness::EmptyString).count > 0) constraint.strings->insert("");
  }
}

}  // namespace

std::vector<Constraint> inferConstraints(const Profile& profile) {
  std::vector<Constraint> all;
  for (const FeatureProfile& feature : profile.features) {
    Constraint& constraint = all.emplace_back(Constraint{feature.key, feature.isList});
    const std::uint64_t noKind = feature.ofType(FeatureType::None).count;
    if (!feature.isList && feature.present > noKind) {
      constraint.minCount = 1;
      constraint.minFraction = feature.present - noKind == profile.examples ? 1 : 0;
      if (feature.withNoValues() == noKind) constraint.values.min = 1;
      if (feature.lengths.most == 1) constraint.values.max = 1;
    }
    addDomain(constraint, feature);
  }
  return all;
}

}  // namespace rs
