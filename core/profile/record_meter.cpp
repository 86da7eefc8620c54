#include "core/profile/record_meter.h"

#include "core/profile/record_print.h"

namespace rs {
namespace {

/// Chooses the records of the samples by their numbers alone.
std::uint32_t lotOf(const Record& record) {
  return static_cast<std::uint32_t>(mixBits(~record.number));
}

/// Its meter hashes it, and once is enough.
bool isLongString(const Feature& feature) {
  return feature.type == FeatureType::Binary && feature.run.size() > ShortBytes::kLongest;
}

}  // namespace

RecordMeter::RecordMeter(const KnownFeatures& known, std::function<void(Bytes)> onNewKey)
    : known_(known), onNewKey_(std::move(onNewKey)) {}

ScannedRecord RecordMeter::measure(const Record& record, const Readings& readings) {
  example_.moveTo(record.payload);
  leftOver_.clear();
  studied_.clear();
  ++turn_;
  Prints prints;
  if (Bytes entries = record.payload; enterOnlyField(entries, 1) && sortOut(entries, lotOf(record), prints)) {
    const std::uint64_t hash = leftOver_.empty() ? prints.all : measureLeftOver(record, readings, prints);
    return {record, PayloadKind::Example, example_, mixBits(hash), studied_};
  }
  if (example_->kind() == PayloadKind::Other) return {record, PayloadKind::Other, example_, printOf(*example_)};
  setAllAside(prints);
  std::uint64_t hash = measureLeftOver(record, readings, prints);
  const MeteredRecord metered{example_, mixBits(turn_), readings, record.number, lotOf(record), studied_};
  for (const FeatureList& list : example_->featureLists()) {
    if (MeteredKey* const key = keyOf(list.key, true)) key->meter.add(metered, list);
    hash += weightOf(list.key, true) * printOf(list);
  }
  return {record, example_->kind(), example_, mixBits(hash), studied_};
}

/// Puts each entry in its column or among those left over. False, with every column as it was, if one is malformed,
/// repeats a key or has no meter.
[[gnu::noinline]] bool RecordMeter::sortOut(Bytes entries, std::uint32_t lot, Prints& prints) {
  const std::uint64_t turn = turn_;
  const char* const end = entries.end();
  Prints sums;
  for (const char* at = entries.data(); at != end;) {
    const EntryMoulds::Mould* const mould = moulds_.find(at, end);
    std::array<std::uint64_t, 2> words;
    if (mould != nullptr && mould->key->turn != turn && mould->readValue(at + small_entry::sizeAt(at), words))
        [[likely]] {
      const std::uint64_t print = ShortBytes{words[0], words[1], mould->runSize}.hash();
      Column& column = *mould->column;
      sums.add(*mould->key, printOfRun(column.type(), print));
      mould->key->turn = turn;
      at += small_entry::sizeAt(at);
      // Not after the cell is added, which may have to be taken back.
      if (column.full()) [[unlikely]]
        mould->key->meter.measureColumn();
      column.append() = {words, print, mould->runSize, lot};
    } else if (const char* const after = setAside(at, end)) {
      at = after;
    } else {
      takeBack({entries.data(), at});
      return false;
    }
  }
  prints = sums;
  return true;
}

/// Gives the entry's end, or null.
[[gnu::noinline]] const char* RecordMeter::setAside(const char* at, const char* end) {
  auto& [key, feature] = leftOver_.emplace_back();
  const char* const after = takeEntry(at, end, feature);
  if (after == nullptr) return nullptr;
  // A record that turns out to be no Example must add no key.
  const std::uint32_t number = numbers_[0].find(feature.key);
  if (number == KeyTable::kNoKey) return nullptr;
  key = byNumber_[0][number];
  return std::exchange(key->turn, turn_) != turn_ ? after : nullptr;
}

void RecordMeter::takeBack(Bytes entries) {
  leftOver_.pop_back();
  auto leftOver = leftOver_.begin();
  for (const char* at = entries.data(); at != entries.end(); at += small_entry::sizeAt(at)) {
    for (; leftOver != leftOver_.end() && leftOver->feature.span.data() == at; ++leftOver)
      at = leftOver->feature.span.end();
    if (at == entries.end()) break;
    moulds_.find(at, entries.end())->column->dropLast();
  }
}

void RecordMeter::setAllAside(Prints& prints) {
  leftOver_.clear();
  for (const Feature& feature : example_->features()) {
    if (MeteredKey* const key = keyOf(feature.key, false)) {
      leftOver_.push_back({key, feature});
    } else {
      prints.all += weightOf(feature.key, false) * printOf(feature);
      prints.siblings += hashOf(feature.span);
    }
  }
}

/// Gives the print of the whole record.
std::uint64_t RecordMeter::measureLeftOver(const Record& record, const Readings& readings, Prints prints) {
  for (const auto& [key, feature] : leftOver_) {
    if (!isLongString(feature)) {
      prints.add(*key, printOf(feature));
    } else if (key->siblingWeight != 0) {
      prints.siblings += hashOf(feature.span);
    }
  }
  const MeteredRecord metered{example_, prints.siblings, readings, record.number, lotOf(record), studied_};
  for (const auto& [key, feature] : leftOver_) {
    const std::uint64_t hash = key->meter.add(metered, feature);
    if (isLongString(feature)) prints.all += key->weight * printOfRun(feature.type, hash);
    moulds_.learn(feature, *key);
  }
  return prints.all;
}

/// Null once there is no room for the feature.
MeteredKey* RecordMeter::keyOf(Bytes key, bool isList) {
  const std::uint32_t number = numbers_[isList].find(key);
  return number != KeyTable::kNoKey ? byNumber_[isList][number] : newKey(key, isList);
}

MeteredKey* RecordMeter::newKey(Bytes key, bool isList) {
  const std::uint32_t known = known_.keys[isList].find(key);
  if (known == KeyTable::kNoKey && known_.count() + strangers_++ >= Profile::kMostFeatures) {
    leftFeaturesOut_ = true;
    return nullptr;
  }
  const auto headStart = known != KeyTable::kNoKey ? known_.headStarts[isList][known] : ValueCounter::HeadStart{};
  const FeatureRoom room = FeatureRoom::among(std::max(known_.count(), keys_.size()));
  onNewKey_(key);
  numbers_[isList].add(key);
  return byNumber_[isList].emplace_back(&keys_.emplace_back(key, isList, room, headStart));
}

void RecordMeter::closePosition(std::size_t position) {
  for (MeteredKey& key : keys_) key.meter.closePosition(position);
}

std::vector<FeatureSums> RecordMeter::finish() && {
  std::vector<FeatureSums> sums;
  sums.reserve(keys_.size());
  for (MeteredKey& key : keys_) sums.push_back(std::move(key.meter).finish());
  return sums;
}

}  // namespace rs
