#include "core/query/tally.h"

#include <bit>
#include <cmath>

namespace rs {
namespace {

constexpr int kBitsDroppedInBucket = 52 - 7;

}  // namespace

void NumberTally::add(const Scalar& value, bool forQuantiles) {
  const auto number = numberOf(value);
  if (!number || !std::isfinite(*number)) return;
  if (const auto whole = wholeOf(value)) {
    wholeSum_ += *whole;
    ++wholeCount_;
  } else {
    realSum_ += *number;
  }
  ++count_;
  squareSum_ += *number * *number;
  if (*number < min_) min_ = *number;
  if (*number > max_) max_ = *number;
  if (forQuantiles) ++buckets_[std::bit_cast<std::uint64_t>(static_cast<double>(*number)) >> kBitsDroppedInBucket];
}

void NumberTally::merge(const NumberTally& other) {
  wholeSum_ += other.wholeSum_;
  realSum_ += other.realSum_;
  squareSum_ += other.squareSum_;
  min_ = std::min(min_, other.min_);
  max_ = std::max(max_, other.max_);
  count_ += other.count_;
  wholeCount_ += other.wholeCount_;
  for (const auto& [bucket, count] : other.buckets_) buckets_[bucket] += count;
}

Scalar NumberTally::asGiven(long double number) const {
  if (count_ == 0) return {};
  const bool isWhole = wholeCount_ == count_ && number >= INT64_MIN && number <= INT64_MAX;
  return isWhole ? Scalar(static_cast<std::int64_t>(number)) : static_cast<double>(number);
}

Scalar NumberTally::sum() const {
  return asGiven(total());
}

Scalar NumberTally::mean() const {
  return count_ == 0 ? Scalar() : static_cast<double>(total() / static_cast<long double>(count_));
}

double NumberTally::deviation() const {
  const auto count = static_cast<long double>(count_);
  return count_ < 2
             ? 0
             : static_cast<double>(std::sqrt(std::max(0.0L, squareSum_ - total() * total() / count) / (count - 1)));
}

double NumberTally::quantile(double share) const {
  std::vector<std::pair<double, std::uint64_t>> sorted;
  sorted.reserve(buckets_.size());
  for (const auto& [bucket, count] : buckets_)
    sorted.emplace_back(std::bit_cast<double>(std::uint64_t{bucket} << kBitsDroppedInBucket), count);
  std::ranges::sort(sorted);
  double left = share * static_cast<double>(count_);
  for (const auto& [value, count] : sorted) {
    left -= static_cast<double>(count);
    if (left <= 0) return std::clamp(value, static_cast<double>(min_), static_cast<double>(max_));
  }
  return std::nan("");
}

}  // namespace rs
