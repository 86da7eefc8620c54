// The state of one feature's profile, which merges in any order. One thread at a time.
#pragma once

#include "core/profile/blocks.h"
#include "core/profile/moments.h"
#include "core/profile/value_counter.h"

namespace rs {

struct FeatureCapacity {
  ValueCounter::Capacity values;
  std::size_t classes = 0;

  /// Each feature's share of a fixed budget.
  static FeatureCapacity among(std::size_t features);
};

struct FeatureSums {
  /// Neighbouring records whose changes of value are counted, and the hashes of the values at each end.
  struct Run {
    RecordId first;
    std::uint64_t firstHash = 0;
    std::uint64_t lastHash = 0;
  };

  FeatureSums(Bytes key, bool isList, FeatureCapacity capacity, ValueCounter::HeadStart headStart)
      : values(capacity.values, headStart), profile{.key = std::string(key), .isList = isList} {}

  /// `covered` has the bits of the ids that both together answer for. `capacity` may only shrink from call to call.
  void merge(const FeatureSums& other, const RecordSet& covered, FeatureCapacity capacity);
  void shrinkTo(FeatureCapacity capacity);
  /// `whole` has its stretches.
  [[nodiscard]] FeatureProfile finished(const Dataset& dataset, const Profile& whole) const;

  ValueCounter values;
  Moments moments;
  RecordId firstRecord{UINT64_MAX};
  BlockCounts byBlock;
  /// In order. Two are joined once every record between them has been merged.
  std::vector<Run> runs;
  /// All but what the members above give.
  FeatureProfile profile;
};

}  // namespace rs
