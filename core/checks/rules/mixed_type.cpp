#include "core/checks/record_rule.h"
#include "core/profile/describe.h"

namespace rs {
namespace {

class MixedType final : public FeatureRule {
  [[nodiscard]] std::optional<Finding> judge(const Evidence& evidence, const FeatureProfile& feature) const override {
    const FeatureType usual = feature.commonestType();
    Tally odd;
    std::vector<std::string> names;

    for (const FeatureType type : {FeatureType::Binary, FeatureType::Float, FeatureType::Int64}) {
      if (type == usual || feature.ofType(type).count == 0) continue;
      odd += feature.ofType(type);
      names.emplace_back(typeName(type));
    }
    if (odd.count == 0) return std::nullopt;
    return Finding{
        .rule = Rule::MixedType,
        .severity = Severity::Error,
        .message = fmt::format(
            "{} is {} in {}, and {} in {}.", quoteName(feature.key), fmt::join(names, " or "),
            evidence.share(odd, odd.count + feature.ofType(usual).count, feature.isList ? "step" : "record"),
            typeName(usual), grouped(feature.ofType(usual).count)),
        .effect = "No parse spec reads both: parsing fails with \"Data types don't match\".",
        .fix = fmt::format("Always write it as {}. Choosing the list by each value's Python type is the usual cause.",
                           typeName(usual)),
        .count = feature.isList ? std::nullopt : std::optional(odd.count),
        .filter = FilterSubject(Measure::Type, feature.key).isIn({names.begin(), names.end()})};
  }
};

}  // namespace

RecordRulePtr makeMixedType(const RuleContext& /*context*/) {
  return std::make_shared<MixedType>();
}

}  // namespace rs
