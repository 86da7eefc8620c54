#include "core/profile/value_summary.h"

#include <cmath>

namespace rs {
namespace {

long double exactNumber(const FeatureValue& value) {
  return value.type == FeatureType::Int64 ? static_cast<long double>(value.bits) : value.number();
}

std::vector<FeatureValue> percentilesOf(std::span<const CountedValue> ascending, const NumberSummary& numbers) {
  std::uint64_t total = 0;
  for (const CountedValue& each : ascending) total += each.count;
  std::vector<FeatureValue> percentiles{numbers.least};
  std::uint64_t below = 0;
  for (const CountedValue& each : ascending) {
    below += each.count;
    while (percentiles.size() < 100 && below * 100 >= total * percentiles.size()) percentiles.push_back(each.value);
  }
  percentiles.resize(101, numbers.most);
  return percentiles;
}

/// Round edges over the bulk of the values. A far tail, which would squeeze the rest into one bar, gets an open bin.
std::vector<double> binEdges(std::span<const FeatureValue> percentiles, bool whole) {
  constexpr double kBins = 40;
  double low = percentiles[0].number();
  double high = percentiles[100].number();
  const double bulk = percentiles[99].number() - percentiles[1].number();
  const bool lowTail = bulk > 0 && percentiles[1].number() - low > bulk;
  const bool highTail = bulk > 0 && high - percentiles[99].number() > bulk;
  if (lowTail) low = percentiles[1].number();
  if (highTail) high = percentiles[99].number();
  const double finest = std::max(std::abs(low), std::abs(high)) * (whole ? 1e-12 : 1e-6);
  const double width = roundWidth(std::max({(high - low) / kBins, finest, whole ? 1 : 1e-37}));

  std::vector<double> edges;
  if (lowTail) edges.push_back(-HUGE_VAL);
  // Dividing gives the double nearest to a decimal fraction, which multiplying does not.
  const auto edgeAt = [&](double step) { return width < 1 ? step / std::round(1 / width) : step * width; };
  const auto asCompared = [&](double edge) { return whole ? edge : static_cast<float>(edge); };
  for (double step = std::floor(low / width); edges.size() < 3 * kBins; ++step) {
    edges.push_back(edgeAt(step));
    if (asCompared(edges.back()) > high) break;
  }
  if (highTail) edges.push_back(HUGE_VAL);
  return edges;
}

std::vector<Bin> binsOf(std::span<const CountedValue> ascending, std::span<const FeatureValue> percentiles,
                        double scale) {
  const bool whole =
      std::ranges::all_of(ascending, [](const auto& each) { return each.value.type == FeatureType::Int64; });
  const std::vector<double> edges = binEdges(percentiles, whole);
  std::vector<Bin> bins;
  auto value = ascending.begin();
  for (std::size_t i = 0; i + 1 < edges.size(); ++i) {
    const long double high = whole ? edges[i + 1] : static_cast<float>(edges[i + 1]);
    std::uint64_t count = 0;
    for (; value != ascending.end() && exactNumber(value->value) < high; ++value) count += value->count;
    bins.push_back(
        {edges[i], edges[i + 1], static_cast<std::uint64_t>(std::llround(static_cast<double>(count) * scale))});
  }
  return bins;
}

}  // namespace

double roundWidth(double width) {
  const double power = std::pow(10.0, std::floor(std::log10(width)));
  for (const double factor : {1, 2, 5}) {
    if (factor * power >= width) return factor * power;
  }
  return 10 * power;
}

ValueSummary summaryOfValues(std::vector<CountedValue> values, std::uint64_t count, bool exact,
                             const NumberSummary& numbers) {
  ValueSummary summary{.count = count, .exact = exact, .distinct = values.size()};
  double seen = 0;
  for (const CountedValue& each : values) seen += static_cast<double>(each.count);
  for (const CountedValue& each : values) summary.collision += std::pow(static_cast<double>(each.count), 2);
  if (values.empty()) return summary;
  summary.collision /= seen * seen;
  const double scale = exact ? 1 : static_cast<double>(count) / seen;

  const auto commoner = [](const CountedValue& one, const CountedValue& other) {
    return std::tie(other.count, one.value.type, one.value.start, one.value.bits) <
           std::tie(one.count, other.value.type, other.value.start, other.value.bits);
  };
  summary.top.resize(std::min(values.size(), ValueSummary::kMaxTop));
  std::ranges::partial_sort_copy(values, summary.top, commoner);
  // A value that a sample has only a few times may be as rare as any other.
  constexpr std::uint64_t kMinSampled = 8;
  if (!exact) std::erase_if(summary.top, [](const CountedValue& each) { return each.count < kMinSampled; });
  for (CountedValue& each : summary.top) each.count = std::llround(static_cast<double>(each.count) * scale);

  // A list of doubles is counted whole, so its numbers have no ranks.
  const auto isString = [](const CountedValue& each) { return each.value.type == FeatureType::Binary; };
  if (std::ranges::all_of(values, isString) && numbers.finite + numbers.nans + numbers.infinities != summary.count)
    return summary;
  std::erase_if(values, [](const CountedValue& each) { return !std::isfinite(each.value.number()); });
  if (values.empty()) return summary;
  std::ranges::sort(values, [](const CountedValue& one, const CountedValue& other) {
    const double first = one.value.number();
    const double second = other.value.number();
    return first != second ? first < second
                           : std::tie(one.value.type, one.value.bits) < std::tie(other.value.type, other.value.bits);
  });
  summary.percentiles = percentilesOf(values, numbers);
  summary.bins = binsOf(values, summary.percentiles, scale);
  return summary;
}

}  // namespace rs
