// How a model of two classes does at every threshold, in bounded memory. One thread at a time; a copy is a snapshot.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include <absl/container/flat_hash_map.h>

namespace rs {

/// The records whose probability is at least `threshold`.
struct CurvePoint {
  float threshold = 0;
  std::uint64_t truePositives = 0;
  std::uint64_t falsePositives = 0;
};

class ThresholdCurve {
 public:
  /// Past this many distinct scores, they are rounded.
  static constexpr std::size_t kMaxPoints = 1 << 18;

  /// Log-odds keep the order of scores whose probabilities all round to 1.
  void add(double logOdds, bool positive);
  [[nodiscard]] bool empty() const { return counts_.empty(); }
  [[nodiscard]] bool isExact() const { return droppedBits_ == 0; }
  /// The highest threshold first, so the last has all records.
  [[nodiscard]] std::vector<CurvePoint> points() const;

 private:
  /// Negatives and positives, by the first bits of the log-odds.
  absl::flat_hash_map<std::uint64_t, std::array<std::uint64_t, 2>> counts_;
  int droppedBits_ = 0;
};

/// The area under the ROC curve. Nothing unless both classes occur.
std::optional<double> areaUnderRoc(const std::vector<CurvePoint>& points);

}  // namespace rs
