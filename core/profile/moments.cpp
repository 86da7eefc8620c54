#include "core/profile/moments.h"

namespace rs {

void Moments::merge(const Moments& other) {
  if (finite_ == 0) origin_ = other.origin_;
  const double shift = other.origin_ - origin_;
  const auto count = static_cast<double>(other.finite_);
  squares_ += other.squares_ + 2 * shift * other.sum_ + count * shift * shift;
  sum_ += other.sum_ + count * shift;
  finite_ += other.finite_;
  zeros_ += other.zeros_;
  nans_ += other.nans_;
  infinities_ += other.infinities_;
  leastFloat_ = std::min(leastFloat_, other.leastFloat_);
  mostFloat_ = std::max(mostFloat_, other.mostFloat_);
  leastInt_ = std::min(leastInt_, other.leastInt_);
  mostInt_ = std::max(mostInt_, other.mostInt_);
}

NumberSummary Moments::summary() const {
  NumberSummary summary{.finite = finite_, .zeros = zeros_, .nans = nans_, .infinities = infinities_};
  if (finite_ == 0) return summary;
  const bool hasInts = leastInt_ <= mostInt_;
  const auto pick = [](bool takeInt, std::int64_t whole, float fraction) {
    return takeInt ? FeatureValue{FeatureType::Int64, whole}
                   : FeatureValue{FeatureType::Float, std::bit_cast<std::uint32_t>(fraction)};
  };
  summary.least = pick(hasInts && static_cast<long double>(leastInt_) <= leastFloat_, leastInt_, leastFloat_);
  summary.most = pick(hasInts && static_cast<long double>(mostInt_) >= mostFloat_, mostInt_, mostFloat_);
  summary.mean = mean();
  summary.deviation = std::sqrt(spread() / static_cast<double>(finite_));
  return summary;
}

}  // namespace rs
