#include "core/model/metrics/threshold_curve.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace rs {

void ThresholdCurve::add(double probability, bool positive) {
  if (std::isnan(probability)) return;
  ++counts_[std::bit_cast<std::uint32_t>(std::abs(static_cast<float>(probability))) >> droppedBits_].at(positive ? 1
                                                                                                                 : 0);
  while (counts_.size() > kMaxPoints) {
    for (const auto& [bits, counts] : std::exchange(counts_, {})) {
      counts_[bits >> 1][0] += counts[0];
      counts_[bits >> 1][1] += counts[1];
    }
    ++droppedBits_;
  }
}

std::vector<CurvePoint> ThresholdCurve::points() const {
  std::vector<CurvePoint> points;
  points.reserve(counts_.size());
  for (const auto& [bits, counts] : counts_)
    points.push_back({std::bit_cast<float>(bits << droppedBits_), counts[1], counts[0]});
  std::ranges::sort(points, std::greater(), &CurvePoint::threshold);
  for (std::size_t place = 1; place < points.size(); ++place) {
    points[place].truePositives += points[place - 1].truePositives;
    points[place].falsePositives += points[place - 1].falsePositives;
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
