#include "core/profile/profiler.h"

#include "core/profile/record_profiler.h"

namespace rs {

Profiler::Profiler(Readings readings, std::shared_ptr<RecordWatcher> watcher)
    : readings_(std::move(readings)), watcher_(std::move(watcher)), known_(std::make_shared<KnownFeatures>()) {}

Profiler::~Profiler() = default;

std::unique_ptr<Accumulator> Profiler::fork() const {
  auto fork = std::make_unique<Profiler>(readings_, watcher_ ? watcher_->fork() : nullptr);
  const std::scoped_lock lock(mutex_);
  fork->known_ = known_;
  return fork;
}

void Profiler::begin(const PieceInfo& piece) {
  piece_ = piece;
  records_ = std::make_unique<RecordProfiler>(*known_, readings_, piece);
  if (watcher_) watcher_->begin(piece);
}

void Profiler::add(const SoundRecord& record) {
  if (record.id.bits >= block_.end) [[unlikely]] {
    closeBlock();
    block_ = blockOf(record.id, piece_);
  }
  const ScannedRecord scanned = records_->measure(record);
  ++totals_.records;
  examplesInBlock_ += scanned.kind != PayloadKind::Other ? 1 : 0;
  if (watcher_) watcher_->add(scanned);
}

void Profiler::closeBlock() {
  if (examplesInBlock_ == 0) return;
  records_->closeBlock(block_.begin);
  totals_.examples += examplesInBlock_;
  examplesByBlock_[block_.begin] += std::exchange(examplesInBlock_, 0);
}

void Profiler::end(std::uint64_t damagedRecords) {
  closeBlock();
  totals_.records += totals_.damaged = damagedRecords;
  totals_.featuresLeftOut = records_->leftFeaturesOut();
  covered_.add(piece_.ids);
  auto known = std::make_shared<KnownFeatures>(*known_);
  for (auto& sums : std::move(*records_).finish()) placeOf(*sums, *known)->swap(sums);
  records_.reset();
  known_ = std::move(known);
  if (watcher_) watcher_->end(damagedRecords);
}

/// Where the sums of that feature are kept, adding it to `known` if need be. Null past the limit on features.
std::unique_ptr<FeatureSums>* Profiler::placeOf(const FeatureSums& sums, KnownFeatures& known) {
  const bool isList = sums.profile.isList;
  std::uint32_t number = known.keys[isList].find(sums.profile.key);
  if (number == KeyTable::kNoKey) {
    if (known.count() == Profile::kMaxFeatures) return nullptr;
    number = known.keys[isList].add(sums.profile.key);
    known.headStarts[isList].emplace_back();
  }
  features_[isList].resize(known.keys[isList].size());
  return &features_[isList][number];
}

bool Profiler::accepts(const Accumulator& other) const {
  const auto& theirs = static_cast<const Profiler&>(other);
  // What is past their limit must not be within ours, or it would seem to be absent from their records.
  for (std::size_t isList = 0; isList < 2 && theirs.totals_.featuresLeftOut; ++isList) {
    const auto isLeftOut = [&](const std::string& key) {
      return theirs.known_->keys[isList].find(key) == KeyTable::kNoKey;
    };
    if (std::ranges::any_of(known_->keys[isList].keys(), isLeftOut)) return false;
  }
  return readings_.agreesWith(theirs.readings_) && (!watcher_ || watcher_->accepts(*theirs.watcher_));
}

void Profiler::merge(Accumulator& other) {
  auto& theirs = static_cast<Profiler&>(other);
  totals_.records += theirs.totals_.records;
  totals_.examples += theirs.totals_.examples;
  totals_.damaged += theirs.totals_.damaged;
  totals_.featuresLeftOut |= theirs.totals_.featuresLeftOut;
  for (const auto& [block, count] : theirs.examplesByBlock_) examplesByBlock_[block] += count;
  covered_.add(theirs.covered_);

  const auto known = std::make_shared<KnownFeatures>(*known_);
  for (const bool isList : {false, true}) {
    for (const auto& more : theirs.features_[isList])
      totals_.featuresLeftOut |= more && placeOf(*more, *known) == nullptr;
  }
  const FeatureCapacity capacity = FeatureCapacity::among(known->count());
  const bool shrinks = capacity.values.distinct != FeatureCapacity::among(known_->count()).values.distinct;
  for (const bool isList : {false, true}) {
    for (const auto& own : features_[isList]) {
      if (own && shrinks) own->shrinkTo(capacity);
    }
    for (const auto& more : theirs.features_[isList]) {
      std::unique_ptr<FeatureSums>* const own = more ? placeOf(*more, *known) : nullptr;
      if (own == nullptr) continue;
      ValueCounter::HeadStart& headStart = known->headStarts[isList][own - features_[isList].data()];
      if (!*own) *own = std::make_unique<FeatureSums>(more->profile.key, isList, capacity, headStart);
      (*own)->merge(*more, covered_, capacity);
      headStart = (*own)->values.headStart();
    }
  }
  if (watcher_) watcher_->merge(*theirs.watcher_);
  const std::scoped_lock lock(mutex_);
  known_ = known;
}

Profile Profiler::profile(const Dataset& dataset) const {
  Profile profile = totals_;
  profile.positions = positionsOf(dataset);
  profile.fileGroups = fileGroupsOf(dataset);
  for (std::vector<Stretch>* stretches : {&profile.positions, &profile.fileGroups}) {
    for (std::size_t place = 0; const std::uint64_t count : countsByStretch(examplesByBlock_, dataset, *stretches))
      (*stretches)[place++].examples = count;
  }
  for (const auto& ofKind : features_) {
    for (const auto& sums : ofKind) {
      if (sums) profile.features.push_back(sums->finished(dataset, profile));
    }
  }
  std::ranges::sort(profile.features, {}, [](const FeatureProfile& each) { return std::tie(each.isList, each.key); });
  return profile;
}

Result<Profile> profileRecords(const Dataset& dataset, const RecordSet& records, const Readings& readings,
                               const ScanOptions& options, std::shared_ptr<RecordWatcher> watcher) {
  Profiler profiler(readings, std::move(watcher));
  return scan(dataset, records, profiler, options).map([&] { return profiler.profile(dataset); });
}

}  // namespace rs
