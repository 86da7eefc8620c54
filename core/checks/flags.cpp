#include "core/checks/flags.h"

namespace rs {

void FlagCounter::raise(std::string_view fault, Bytes key, RecordId record, absl::FunctionRef<std::string()> detail) {
  auto& byKey = faults_[fault];
  auto known = byKey.find(key);
  if (known == byKey.end()) {
    known = byKey.emplace(key, Entry{{.detail = detail()}}).first;
    known->second.flagged.tally.files.set(fileGroup_);
  }
  FlaggedRecords& flagged = known->second.flagged;
  ranges_ -= flagged.records.ranges().size();
  flagged.records.add(record.bits);
  ranges_ += flagged.records.ranges().size();
  flagged.tally.count = flagged.records.size();
}

void FlagCounter::raise(std::string_view fault, Bytes key, RecordId record) {
  raise(fault, key, record, [] { return std::string(); });
}

void FlagCounter::raise(std::string_view fault, const ScannedRecord& record, const ClassifiedValue& value,
                        absl::FunctionRef<std::string()> detail) {
  const Bytes key = value.feature->key;
  raise(fault, key, record.id, detail);
  ValuePlaces& places = faults_[fault].find(key)->second.flagged.places;
  if (!places.full() && !places.all().contains(record.id.bits))
    places.add(record.id.bits, placeOf(*record.example, *value.feature, value.value));
}

void FlagCounter::raise(std::string_view fault, const ScannedRecord& record, const ClassifiedValue& value) {
  raise(fault, record, value, [] { return std::string(); });
}

void FlagCounter::merge(const FlagCounter& other) {
  constexpr std::size_t kSharedRanges = 1'000'000;
  constexpr std::size_t kOwnRanges = 1000;
  for (const auto& [fault, byKey] : other.faults_) {
    for (const auto& [key, more] : byKey) {
      auto& [all, cutoff] = faults_[fault][key];
      RecordSet& records = all.records;
      if (records.empty() || more.flagged.records.ranges()[0].begin < records.ranges()[0].begin)
        all.detail = more.flagged.detail;
      all.tally += more.flagged.tally;
      all.places.merge(more.flagged.places);
      ranges_ -= records.ranges().size();
      records.add(more.flagged.records.within({0, cutoff}));
      const std::size_t allowed = std::max(kOwnRanges, kSharedRanges - std::min(ranges_, kSharedRanges));
      cutoff = std::min(
          {cutoff, more.cutoff, records.ranges().size() > allowed ? records.ranges()[allowed].begin : UINT64_MAX});
      if (records.ranges().back().end > cutoff) records = records.within({0, cutoff});
      ranges_ += records.ranges().size();
    }
  }
}

Flags FlagCounter::finish(const Dataset& dataset) const {
  Flags flags;
  for (const auto& [fault, byKey] : faults_) {
    for (const auto& [key, entry] : byKey) {
      FlaggedRecords& flagged = flags.faults_[fault][key] = {
          entry.flagged.tally, dataset.numbersOf(entry.flagged.records), entry.flagged.detail};
      for (const auto& [id, place] : entry.flagged.places.all()) flagged.places.add(dataset.numberOf({id}), place);
    }
  }
  return flags;
}

const Flags::ByKey& Flags::of(std::string_view fault) const {
  static const ByKey none;
  const auto known = faults_.find(fault);
  return known == faults_.end() ? none : known->second;
}

const FlaggedRecords& Flags::of(std::string_view fault, Bytes key) const {
  static const FlaggedRecords none;
  const ByKey& byKey = of(fault);
  const auto known = byKey.find(key);
  return known == byKey.end() ? none : known->second;
}

}  // namespace rs
