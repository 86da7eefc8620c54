#include "core/profile/feature_sums.h"

#include <bit>

namespace rs {

FeatureCapacity FeatureCapacity::among(std::size_t features) {
  const std::size_t sharers = std::max<std::size_t>(64, std::bit_ceil(features));
  const auto share = [sharers](std::size_t most, std::size_t least) { return std::max(least, most * 64 / sharers); };
  return {{share(10'000, 64), share(4096, 64)}, share(4096, 40)};
}

void FeatureSums::merge(const FeatureSums& other, const RecordSet& covered, FeatureCapacity capacity) {
  const FeatureProfile& more = other.profile;
  if (other.firstRecord < firstRecord) {
    firstRecord = other.firstRecord;
    profile.keysOfFirstRecord = more.keysOfFirstRecord;
  }
  profile.present += more.present;
  profile.notFinite += more.notFinite;
  profile.fitting += more.fitting;
  profile.changes += more.changes;
  for (const auto& [block, count] : other.byBlock) byBlock[block] += count;
  profile.fillings.merge(more.fillings);
  profile.lengths.merge(more.lengths, capacity.classes);
  profile.steps.merge(more.steps, capacity.classes);
  profile.sizes.merge(more.sizes, capacity.classes);
  profile.encodings.merge(more.encodings);
  profile.forms.merge(more.forms, capacity.classes);
  moments.merge(other.moments);
  values.merge(other.values, capacity.values);

  std::vector<Run> all;
  std::ranges::merge(std::exchange(runs, {}), other.runs, std::back_inserter(all), {}, &Run::first, &Run::first);
  for (const Run& run : all) {
    if (runs.empty() || !covered.containsAll({runs.back().first.bits, run.first.bits})) {
      runs.push_back(run);
    } else if (std::exchange(runs.back().lastHash, run.lastHash) != run.firstHash) {
      ++profile.changes;
    }
  }
}

void FeatureSums::shrinkTo(FeatureCapacity capacity) {
  values.shrinkTo(capacity.values);
  for (SizeCounts* sizes : {&profile.lengths, &profile.steps, &profile.sizes}) sizes->shrinkTo(capacity.classes);
}

FeatureProfile FeatureSums::finished(const Dataset& dataset, const Profile& whole) const {
  FeatureProfile feature = profile;
  feature.firstRecord = dataset.numberOf(firstRecord);
  feature.byPosition = countsByStretch(byBlock, dataset, whole.positions);
  feature.byFiles = countsByStretch(byBlock, dataset, whole.fileGroups);
  for (std::size_t place = 1; place < runs.size(); ++place)
    feature.changes += runs[place - 1].lastHash != runs[place].firstHash ? 1 : 0;
  feature.numbers = moments.summary();
  feature.values = values.summary(feature.numbers);
  return feature;
}

}  // namespace rs
