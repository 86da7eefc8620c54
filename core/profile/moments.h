// The range, mean and deviation of a feature's numbers, as mergeable state. One thread at a time.
#pragma once

#include <algorithm>
#include <cmath>

#include "core/profile/profile.h"

namespace rs {

/// A sum with twice the precision of a double, so that the order of its terms does not show once it is rounded.
struct WideSum {
  double high = 0;
  double low = 0;

  /// Knuth's two-sum: `low` gets exactly what rounding takes from `high`.
  [[gnu::always_inline]] void add(double term) {
    const double sum = high + term;
    const double taken = sum - high;
    low += (high - (sum - taken)) + (term - taken);
    high = sum;
  }

  void addProduct(double one, double other) {
    add(one * other);
    add(std::fma(one, other, -(one * other)));
  }

  void addTimes(const WideSum& other, double factor) {
    addProduct(other.high, factor);
    addProduct(other.low, factor);
  }

  [[nodiscard]] long double value() const { return static_cast<long double>(high) + low; }
};

class Moments {
 public:
  [[gnu::always_inline]] void add(std::int64_t value) {
    leastInt_ = std::min(leastInt_, value);
    mostInt_ = std::max(mostInt_, value);
    ++ints_;
    zeros_ += value == 0 ? 1 : 0;
    intSum_ += value;
    addIntSquares(static_cast<__int128_t>(value) * value);
  }

  [[gnu::always_inline]] void add(float value) {
    if (!std::isfinite(value)) [[unlikely]] {
      nans_ += std::isnan(value) ? 1 : 0;
      infinities_ += std::isinf(value) ? 1 : 0;
      return;
    }
    leastFloat_ = std::min<double>(leastFloat_, value);
    mostFloat_ = std::max<double>(mostFloat_, value);
    ++floats_;
    zeros_ += value == 0 ? 1 : 0;
    floatSum_.add(value);
    // A double holds the square of a float exactly.
    floatSquares_.add(static_cast<double>(value) * value);
  }

  void add(double value) {
    if (!std::isfinite(value)) return add(static_cast<float>(value));
    leastFloat_ = std::min(leastFloat_, value);
    mostFloat_ = std::max(mostFloat_, value);
    ++floats_;
    zeros_ += value == 0 ? 1 : 0;
    floatSum_.add(value);
    floatSquares_.addProduct(value, value);
  }

  [[nodiscard]] std::uint64_t notFinite() const { return nans_ + infinities_; }
  void merge(const Moments& other);
  [[nodiscard]] NumberSummary summary() const;

 private:
  friend struct Stored;

  [[gnu::always_inline]] void addIntSquares(__uint128_t squares) {
    intSquareCarries_ += __builtin_add_overflow(intSquares_, squares, &intSquares_) ? 1 : 0;
  }

  /// The sums of the squared distances from their own means.
  [[nodiscard]] long double intSpread() const;
  [[nodiscard]] long double floatSpread() const;

  std::uint64_t ints_ = 0;
  __int128_t intSum_ = 0;
  /// Exact, in 192 bits, so that timestamps do not lose their deviation to rounding.
  __uint128_t intSquares_ = 0;
  std::uint64_t intSquareCarries_ = 0;
  std::uint64_t floats_ = 0;
  WideSum floatSum_;
  WideSum floatSquares_;
  std::uint64_t zeros_ = 0;
  double leastFloat_ = HUGE_VAL;
  double mostFloat_ = -HUGE_VAL;
  std::int64_t leastInt_ = INT64_MAX;
  std::int64_t mostInt_ = INT64_MIN;
  std::uint64_t nans_ = 0;
  std::uint64_t infinities_ = 0;
};

}  // namespace rs
