#include <cmath>

#include "core/checks/record_rule.h"
#include "core/media/infer/key_words.h"
#include "core/query/filter_subject.h"

namespace rs {
namespace {

/// How far from the median a tail can lead. It grows by some factor from one value in ten to one in a hundred, and is
/// taken to go on so to a hundred times the values there are; and then ten times as far.
double reachOfTail(double tenth, double hundredth, std::uint64_t values) {
  const double growth = tenth > 0 ? std::max(hundredth / tenth, 1.5) : 100;
  return 10 * hundredth * std::pow(growth, std::log10(static_cast<double>(values)));
}

/// Whether it is 999 or -9999 or the like, and far from all the other percentiles.
bool isCodeForMissing(double extreme, std::span<const FeatureValue> percentiles) {
  double low = HUGE_VAL;
  double high = -HUGE_VAL;
  for (const FeatureValue& each : percentiles.subspan(1, 99)) {
    if (each.number() == extreme) continue;
    low = std::min(low, each.number());
    high = std::max(high, each.number());
  }
  const double size = std::abs(extreme);
  return size >= 999 && std::pow(10, std::round(std::log10(size))) == size + 1 && high > low &&
         (extreme < 0 ? low - extreme > 5 * (high - low) : extreme - high > 50 * (high - low));
}

class Outlier final : public FeatureRule {
  [[nodiscard]] std::optional<Finding> judge(const Evidence& /*evidence*/,
                                             const FeatureProfile& feature) const override {
    constexpr std::uint64_t kMinValues = 100;
    constexpr std::uint64_t kMinDistinct = 30;
    const std::vector<FeatureValue>& percentiles = feature.values.percentiles;
    if (percentiles.empty() || feature.numbers.finite < kMinValues ||
        hasAnyWord(wordsOf(feature.key), {"id", "ids", "hash", "key", "index", "seed"}))
      return std::nullopt;
    const auto at = [&](std::size_t place) { return percentiles[place].number(); };
    // Few distinct values say little of a tail.
    const double margin = feature.values.distinct < kMinDistinct ? 1000 : 1;
    const double above = margin * reachOfTail(at(90) - at(50), at(99) - at(50), feature.numbers.finite);
    const double below = margin * reachOfTail(at(50) - at(10), at(50) - at(1), feature.numbers.finite);
    // A bound on one side, such as 0, says nothing of the scale, so the wider side counts for both.
    const double reach = std::max(above, below);
    if (reach == 0) return std::nullopt;
    const FilterSubject values(Measure::Value, feature.key);
    std::vector<Filter> beyond;
    // From halfway out, to take in those that are nearly as far.
    if (at(100) > at(50) + reach) beyond.push_back(values.isAtLeast(static_cast<float>(at(50) + reach / 2)));
    if (at(0) < at(50) - reach) beyond.push_back(values.isBelow(static_cast<float>(at(50) - reach / 2)));
    for (const double extreme : {at(0), at(100)}) {
      if (std::abs(extreme - at(50)) <= reach && isCodeForMissing(extreme, percentiles))
        beyond.push_back(values.is(std::llround(extreme)));
    }
    if (beyond.empty()) return std::nullopt;
    return Finding{
        .rule = Rule::Outlier,
        .severity = Severity::Warning,
        .message = fmt::format("{} reaches {}, while 80% of its values lie between {} and {}.", quoteName(feature.key),
                               percentiles[at(100) - at(50) > at(50) - at(0) ? 100 : 0].text(), roughNumber(at(10)),
                               roughNumber(at(90))),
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
