#include "core/profile/record_meter.h"

#include "core/example/fingerprint.h"

namespace rs {
namespace {

/// Chooses the records of the samples by their numbers alone.
std::uint32_t samplePriorityOf(const Record& record) {
  return static_cast<std::uint32_t>(mixBits(~record.number));
}

/// Its meter hashes it, and once is enough.
bool isLongString(const Feature& feature) {
  return feature.type == FeatureType::Binary && feature.run.size() > ShortBytes::kMaxLength;
}

}  // namespace

RecordProfiler::RecordProfiler(const KnownFeatures& known, std::function<void(Bytes)> onNewKey)
    : known_(known), onNewKey_(std::move(onNewKey)) {}

ScannedRecord RecordProfiler::measure(const Record& record, const Readings& readings) {
  example_.moveTo(record.payload);
  leftOver_.clear();
  infos_.clear();
  ++epoch_;
  Fingerprints fingerprints;
  if (Bytes entries = record.payload;
      enterOnlyField(entries, 1) && sortOut(entries, samplePriorityOf(record), fingerprints)) {
    const std::uint64_t hash = leftOver_.empty() ? fingerprints.all : measureLeftOver(record, readings, fingerprints);
    return {record, PayloadKind::Example, example_, mixBits(hash), infos_};
  }
  if (example_->kind() == PayloadKind::Other) return {record, PayloadKind::Other, example_, fingerprintOf(*example_)};
  setAllAside(fingerprints);
  std::uint64_t hash = measureLeftOver(record, readings, fingerprints);
  const ProfiledRecord profiled{example_, mixBits(epoch_), readings, record.number, samplePriorityOf(record), infos_};
  for (const FeatureList& list : example_->featureLists()) {
    if (ProfiledKey* const key = keyOf(list.key, true)) key->profiler.add(profiled, list);
    hash += weightOf(list.key, true) * fingerprintOf(list);
  }
  return {record, example_->kind(), example_, mixBits(hash), infos_};
}

/// Puts each entry in its column or among those left over. False, with every column as it was, if one is malformed,
/// repeats a key or has no meter.
[[gnu::noinline]] bool RecordProfiler::sortOut(Bytes entries, std::uint32_t priority, Fingerprints& fingerprints) {
  const std::uint64_t epoch = epoch_;
  const char* const end = entries.end();
  Fingerprints sums;
  for (const char* at = entries.data(); at != end;) {
    const EntryMoulds::Mould* const mould = moulds_.find(at, end);
    std::array<std::uint64_t, 2> words;
    if (mould != nullptr && mould->key->epoch != epoch && mould->readValue(at + small_entry::sizeAt(at), words))
        [[likely]] {
      const std::uint64_t fingerprint = ShortBytes{words[0], words[1], mould->runSize}.hash();
      Column& column = *mould->column;
      sums.add(*mould->key, fingerprintOfRun(column.type(), fingerprint));
      mould->key->epoch = epoch;
      at += small_entry::sizeAt(at);
      // Not after the cell is added, which may have to be taken back.
      if (column.full()) [[unlikely]]
        mould->key->profiler.measureColumn();
      column.append() = {words, fingerprint, mould->runSize, priority};
    } else if (const char* const after = setAside(at, end)) {
      at = after;
    } else {
      takeBack({entries.data(), at});
      return false;
    }
  }
  fingerprints = sums;
  return true;
}

/// Gives the entry's end, or null.
[[gnu::noinline]] const char* RecordProfiler::setAside(const char* at, const char* end) {
  auto& [key, feature] = leftOver_.emplace_back();
  const char* const after = takeEntry(at, end, feature);
  if (after == nullptr) return nullptr;
  // A record that turns out to be no Example must add no key.
  const std::uint32_t number = numbers_[0].find(feature.key);
  if (number == KeyTable::kNoKey) return nullptr;
  key = byNumber_[0][number];
  return std::exchange(key->epoch, epoch_) != epoch_ ? after : nullptr;
}

void RecordProfiler::takeBack(Bytes entries) {
  leftOver_.pop_back();
  auto leftOver = leftOver_.begin();
  for (const char* at = entries.data(); at != entries.end(); at += small_entry::sizeAt(at)) {
    for (; leftOver != leftOver_.end() && leftOver->feature.span.data() == at; ++leftOver)
      at = leftOver->feature.span.end();
    if (at == entries.end()) break;
    moulds_.find(at, entries.end())->column->dropLast();
  }
}

void RecordProfiler::setAllAside(Fingerprints& fingerprints) {
  leftOver_.clear();
  for (const Feature& feature : example_->features()) {
    if (ProfiledKey* const key = keyOf(feature.key, false)) {
      leftOver_.push_back({key, feature});
    } else {
      fingerprints.all += weightOf(feature.key, false) * fingerprintOf(feature);
      fingerprints.siblings += hashOf(feature.span);
    }
  }
}

/// Gives the print of the whole record.
std::uint64_t RecordProfiler::measureLeftOver(const Record& record, const Readings& readings,
                                              Fingerprints fingerprints) {
  for (const auto& [key, feature] : leftOver_) {
    if (!isLongString(feature)) {
      fingerprints.add(*key, fingerprintOf(feature));
    } else if (key->siblingWeight != 0) {
      fingerprints.siblings += hashOf(feature.span);
    }
  }
  const ProfiledRecord profiled{example_,      fingerprints.siblings,    readings,
                                record.number, samplePriorityOf(record), infos_};
  for (const auto& [key, feature] : leftOver_) {
    const std::uint64_t hash = key->profiler.add(profiled, feature);
    if (isLongString(feature)) fingerprints.all += key->weight * fingerprintOfRun(feature.type, hash);
    moulds_.learn(feature, *key);
  }
  return fingerprints.all;
}

/// Null once there is no room for the feature.
ProfiledKey* RecordProfiler::keyOf(Bytes key, bool isList) {
  const std::uint32_t number = numbers_[isList].find(key);
  return number != KeyTable::kNoKey ? byNumber_[isList][number] : newKey(key, isList);
}

ProfiledKey* RecordProfiler::newKey(Bytes key, bool isList) {
  const std::uint32_t known = known_.keys[isList].find(key);
  if (known == KeyTable::kNoKey && known_.count() + strangers_++ >= Profile::kMaxFeatures) {
    leftFeaturesOut_ = true;
    return nullptr;
  }
  const auto headStart = known != KeyTable::kNoKey ? known_.headStarts[isList][known] : ValueCounter::HeadStart{};
  const FeatureCapacity capacity = FeatureCapacity::among(std::max(known_.count(), keys_.size()));
  onNewKey_(key);
  numbers_[isList].add(key);
  return byNumber_[isList].emplace_back(&keys_.emplace_back(key, isList, capacity, headStart));
}

void RecordProfiler::closePosition(std::size_t position) {
  for (ProfiledKey& key : keys_) key.profiler.closePosition(position);
}

std::vector<FeatureSums> RecordProfiler::finish() && {
  std::vector<FeatureSums> sums;
  sums.reserve(keys_.size());
  for (ProfiledKey& key : keys_) sums.push_back(std::move(key.profiler).finish());
  return sums;
}

}  // namespace rs
