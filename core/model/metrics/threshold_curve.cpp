#include "core/model/metrics/threshold_curve.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>

namespace rs {

void ThresholdCurve::add(double logOdds, bool positive) {
  constexpr int kStep = 4;
  if (std::isnan(logOdds)) return;
  ++counts_[std::bit_cast<std::uint64_t>(logOdds + 0.0) >> droppedBits_].at(positive ? 1 : 0);
  while (counts_.size() > kMaxPoints) {
    for (const auto& [bits, counts] : std::exchange(counts_, {})) {
      counts_[bits >> kStep][0] += counts[0];
      counts_[bits >> kStep][1] += counts[1];
    }
    droppedBits_ += kStep;
  }
}

std::vector<CurvePoint> ThresholdCurve::points() const {
  std::map<double, std::array<std::uint64_t, 2>, std::greater<>> sorted;
  for (const auto& [bits, counts] : counts_) sorted.emplace(std::bit_cast<double>(bits << droppedBits_), counts);
  std::vector<CurvePoint> points;
  points.reserve(sorted.size());
  for (CurvePoint last; const auto& [logOdds, counts] : sorted) {
    last = {static_cast<float>(1 / (1 + std::exp(-logOdds))), last.truePositives + counts[1],
            last.falsePositives + counts[0]};
    points.push_back(last);
  }
  return points;
}

std::optional<double> areaUnderRoc(const std::vector<CurvePoint>& points) {
  if (points.empty() || points.back().truePositives == 0 || points.back().falsePositives == 0) return std::nullopt;
  double area = 0;
  CurvePoint last;
  for (const CurvePoint& point : points) {
    area += static_cast<double>(point.falsePositives - last.falsePositives) *
            static_cast<double>(point.truePositives + last.truePositives) / 2;
    last = point;
  }
  return area / static_cast<double>(last.truePositives) / static_cast<double>(last.falsePositives);
}

}  // namespace rs
