#include <cmath>

#include "core/checks/record_rule.h"
#include "core/media/infer/key_words.h"
#include "core/query/filter_subject.h"

namespace rs {
namespace {

/// How far from the median a tail can lead. It grows by some factor from one value in ten to one in a hundred, and is
/// taken to go on so to a hundred times the values there are; and then ten times as far.
double reachOfTail(double tenth, double hundredth, std::uint64_t values) {
  if (tenth <= 0) return HUGE_VAL;
  return 10 * hundredth * std::pow(std::max(hundredth / tenth, 1.5), std::log10(static_cast<double>(values)));
}

class Outlier final : public FeatureRule {
  [[nodiscard]] std::optional<Finding> judge(const Evidence& /*evidence*/,
                                             const FeatureProfile& feature) const override {
    constexpr std::uint64_t kMinValues = 100;
    constexpr std::uint64_t kMinDistinct = 30;
    const std::vector<FeatureValue>& percentiles = feature.values.percentiles;
    if (percentiles.empty() || feature.numbers.finite < kMinValues || feature.values.distinct < kMinDistinct ||
        hasAnyWord(wordsOf(feature.key), {"id", "ids", "hash", "key", "index", "seed"}))
      return std::nullopt;
    const auto at = [&](std::size_t place) { return percentiles[place].number(); };
    // A bound below, such as 0, says nothing of the scale, so the upper side counts there too.
    const double up = reachOfTail(at(90) - at(50), at(99) - at(50), feature.numbers.finite);
    const double down =
        std::max(up, at(50) > at(10) ? reachOfTail(at(50) - at(10), at(50) - at(1), feature.numbers.finite) : 0);
    const FilterSubject values(Measure::Value, feature.key);
    std::vector<Filter> beyond;
    // From halfway out, to take in those that are nearly as far.
    if (at(100) > at(50) + up) beyond.push_back(values.isAtLeast(static_cast<float>(at(50) + up / 2)));
    if (at(0) < at(50) - down) beyond.push_back(values.isBelow(static_cast<float>(at(50) - down / 2)));
    if (beyond.empty()) return std::nullopt;
    return Finding{
        .rule = Rule::Outlier,
        .severity = Severity::Warning,
        .message = fmt::format("{} reaches {}, while 98% of its values lie between {} and {}.", quoteName(feature.key),
                               percentiles[at(100) - at(50) > at(50) - at(0) ? 100 : 0].text(), roughNumber(at(1)),
                               roughNumber(at(99))),
        .effect = "It parses. One such value can swamp a loss, or the mean and deviation that scale the feature.",
        .fix = "Look for another unit, or a code for \"missing\". Mend or clip the value, or leave the record out.",
        .filter = Filter::anyOf(beyond)};
  }
};

}  // namespace

RecordRulePtr makeOutlier(const RuleContext& /*context*/) {
  return std::make_shared<Outlier>();
}

}  // namespace rs
