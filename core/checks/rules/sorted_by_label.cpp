#include "core/checks/record_rule.h"
#include "core/profile/describe.h"

namespace rs {
namespace {

class SortedByLabel final : public FeatureRule {
  [[nodiscard]] std::optional<Finding> judge(const Evidence& /*evidence*/,
                                             const FeatureProfile& feature) const override {
    constexpr double kMinExpected = 20;
    constexpr double kSortedShare = 0.3;
    if (feature.isList || feature.lengths.most != 1 || holdsBinaryForms(feature) || !namesLabel(feature.key))
      return std::nullopt;
    const double expected = static_cast<double>(feature.values.count) * (1 - feature.values.collision);
    if (expected < kMinExpected || static_cast<double>(feature.changes) >= expected * kSortedShare) return std::nullopt;
    return Finding{
        .rule = Rule::SortedByLabel,
        .message = fmt::format("The records are not shuffled: {} changes {} from one to the next, where chance would "
                               "change it about {} times.",
                               quoteName(feature.key), feature.changes == 1 ? "once" : counted(feature.changes, "time"),
                               grouped(std::llround(expected))),
        .effect = "shuffle() mixes only as many records as its buffer holds, so training batches see few classes.",
        .fix = "For training, shuffle before writing, or interleave many shards. For evaluation it does no harm."};
  }
};

}  // namespace

RecordRulePtr makeSortedByLabel(const RuleContext& /*context*/) {
  return std::make_shared<SortedByLabel>();
}

}  // namespace rs
