#include "core/profile/moments.h"

#include "core/example/doubles.h"

namespace rs {

void Moments::merge(const Moments& other) {
  ints_ += other.ints_;
  intSum_ += other.intSum_;
  addIntSquares(other.intSquares_);
  intSquareCarries_ += other.intSquareCarries_;
  floats_ += other.floats_;
  floatSum_.addTimes(other.floatSum_, 1);
  floatSquares_.addTimes(other.floatSquares_, 1);
  zeros_ += other.zeros_;
  nans_ += other.nans_;
  infinities_ += other.infinities_;
  leastFloat_ = std::min(leastFloat_, other.leastFloat_);
  mostFloat_ = std::max(mostFloat_, other.mostFloat_);
  leastInt_ = std::min(leastInt_, other.leastInt_);
  mostInt_ = std::max(mostInt_, other.mostInt_);
}

/// Taken around a whole number near the mean, so that the large terms cancel exactly.
long double Moments::intSpread() const {
  const __int128_t centre = intSum_ / ints_;
  const auto offset = static_cast<long double>(intSum_ - centre * ints_);
  const long double rough = std::ldexp(static_cast<long double>(intSquareCarries_), 128) +
                            static_cast<long double>(intSquares_) -
                            static_cast<long double>(centre) * (static_cast<long double>(intSum_) + offset);
  // Unsigned sums wrap, and are still right if the result fits.
  const __uint128_t exact = intSquares_ - static_cast<__uint128_t>(centre) * (2 * intSum_ - centre * ints_);
  return (rough < 0x1p127L ? static_cast<long double>(exact) : rough) - offset * offset / ints_;
}

long double Moments::floatSpread() const {
  const auto count = static_cast<double>(floats_);
  const double centre = static_cast<float>(floatSum_.value() / count);
  WideSum offset = floatSum_;
  offset.addProduct(-centre, count);
  WideSum squares = floatSquares_;
  squares.addTimes(floatSum_, -2 * centre);
  squares.addProduct(centre * centre, count);
  return squares.value() - offset.value() * offset.value() / count;
}

NumberSummary Moments::summary() const {
  NumberSummary summary{.finite = ints_ + floats_, .zeros = zeros_, .nans = nans_, .infinities = infinities_};
  if (summary.finite == 0) return summary;
  const bool hasInts = ints_ > 0;
  const auto pick = [](bool takeInt, std::int64_t whole, double fraction) {
    if (takeInt) return FeatureValue{FeatureType::Int64, whole};
    if (const auto narrow = static_cast<float>(fraction); narrow == fraction)
      return FeatureValue{FeatureType::Float, std::bit_cast<std::uint32_t>(narrow)};
    const std::string packed = packDoubles({&fraction, 1});
    return FeatureValue{FeatureType::Binary, std::ssize(packed), packed};
  };
  summary.least = pick(hasInts && static_cast<long double>(leastInt_) <= leastFloat_, leastInt_, leastFloat_);
  summary.most = pick(hasInts && static_cast<long double>(mostInt_) >= mostFloat_, mostInt_, mostFloat_);
  const auto intSum = static_cast<long double>(intSum_);
  summary.mean = static_cast<double>((intSum + floatSum_.value()) / summary.finite);
  long double spread = (hasInts ? intSpread() : 0) + (floats_ > 0 ? floatSpread() : 0);
  if (hasInts && floats_ > 0)
    spread += std::pow(intSum / ints_ - floatSum_.value() / floats_, 2) * ints_ * floats_ / summary.finite;
  summary.deviation = static_cast<double>(std::sqrt(std::max(0.0L, spread) / summary.finite));
  return summary;
}

}  // namespace rs
