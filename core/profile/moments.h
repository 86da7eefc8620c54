// The range, mean and deviation of a feature's numbers, as mergeable state. One thread at a time.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "core/profile/profile.h"

namespace rs {

class Moments {
 public:
  [[gnu::always_inline]] void add(std::int64_t value) {
    leastInt_ = std::min(leastInt_, value);
    mostInt_ = std::max(mostInt_, value);
    addFinite(static_cast<double>(value));
  }

  [[gnu::always_inline]] void add(float value) {
    if (!std::isfinite(value)) [[unlikely]] {
      nans_ += std::isnan(value) ? 1 : 0;
      infinities_ += std::isinf(value) ? 1 : 0;
      return;
    }
    leastFloat_ = std::min(leastFloat_, value);
    mostFloat_ = std::max(mostFloat_, value);
    addFinite(value);
  }

  [[nodiscard]] std::uint64_t notFinite() const { return nans_ + infinities_; }

  void merge(const Moments& other);
  [[nodiscard]] NumberSummary summary() const;

 private:
  [[gnu::always_inline]] void addFinite(double value) {
    if (finite_++ == 0) [[unlikely]]
      origin_ = value;
    const double offset = value - origin_;
    sum_ += offset;
    squares_ += offset * offset;
    zeros_ += value == 0 ? 1 : 0;
  }

  [[nodiscard]] double mean() const { return origin_ + sum_ / static_cast<double>(finite_); }
  [[nodiscard]] double spread() const { return std::max(0.0, squares_ - sum_ * sum_ / static_cast<double>(finite_)); }

  std::uint64_t finite_ = 0;
  /// Sums are of distances from a value that occurs, so that timestamps do not lose their deviation to rounding.
  double origin_ = 0;
  double sum_ = 0;
  double squares_ = 0;
  std::uint64_t zeros_ = 0;
  float leastFloat_ = HUGE_VALF;
  float mostFloat_ = -HUGE_VALF;
  std::int64_t leastInt_ = INT64_MAX;
  std::int64_t mostInt_ = INT64_MIN;
  std::uint64_t nans_ = 0;
  std::uint64_t infinities_ = 0;
};

}  // namespace rs
