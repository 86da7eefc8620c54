// The figures of some numbers, which merge. One thread at a time.
#pragma once

#include <absl/container/flat_hash_map.h>

#include "core/query/scalar.h"

namespace rs {

class NumberTally {
 public:
  /// Takes only finite numbers. With `forQuantiles`, it keeps how they are spread.
  void add(const Scalar& value, bool forQuantiles);
  void merge(const NumberTally& other);

  [[nodiscard]] std::uint64_t count() const { return count_; }
  /// These have no value while there are no numbers. Those of integers are exact, as far as an int64 holds them.
  [[nodiscard]] Scalar sum() const;
  [[nodiscard]] Scalar mean() const;
  [[nodiscard]] Scalar min() const { return asGiven(min_); }
  [[nodiscard]] Scalar max() const { return asGiven(max_); }
  /// The standard deviation of the sample.
  [[nodiscard]] double deviation() const;
  /// Off by less than 1% of its size; exact for integers up to 256.
  [[nodiscard]] double quantile(double share) const;

 private:
  [[nodiscard]] Scalar asGiven(long double number) const;
  [[nodiscard]] long double total() const { return realSum_ + static_cast<long double>(wholeSum_); }

  __int128 wholeSum_ = 0;
  long double realSum_ = 0;
  long double squareSum_ = 0;
  long double min_ = HUGE_VALL;
  long double max_ = -HUGE_VALL;
  std::uint64_t count_ = 0;
  std::uint64_t wholeCount_ = 0;
  /// By the sign, the exponent and the first bits of a double.
  absl::flat_hash_map<std::uint32_t, std::uint64_t> buckets_;
};

}  // namespace rs
