// Whether records that two datasets share could be equal by chance. Stateless.
#pragma once

#include "core/profile/profile.h"

namespace rs {

/// How a dataset repeats itself.
struct Repetition {
  /// Different records, and those of them that occur only once.
  std::uint64_t distinct = 0;
  std::uint64_t unique = 0;
};

/// Whether `matches` of `drawn` fresh records would equal one of `first`'s. That takes both few possible records and a
/// `first` that repeats itself as often; repeats alone also come of oversampling.
bool chanceExplains(std::uint64_t matches, std::uint64_t drawn, const Profile& first, const Repetition& repetition);

}  // namespace rs
