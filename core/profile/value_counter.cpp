#include "core/profile/value_counter.h"

#include <cmath>
#include <utility>

#include <absl/container/flat_hash_map.h>

#include "core/profile/value_summary.h"

namespace rs {

ValueCounter::ValueCounter(Room room, HeadStart headStart) : threshold_(headStart.threshold), room_(room) {
  if (headStart.overflowed) overflow();
}

void ValueCounter::addToSample(std::uint64_t hash, std::uint32_t lot, const SeenValue& value) {
  sample_.push_back({lot, hash, {value.type, value.bits, std::string(value.start())}});
  if (sample_.size() >= room_.sample + room_.sample / 2) trimSample();
}

void ValueCounter::trimSample() {
  if (sample_.size() <= room_.sample) return;
  const auto last = sample_.begin() + static_cast<std::ptrdiff_t>(room_.sample) - 1;
  std::ranges::nth_element(sample_, last, {}, [](const Sampled& each) { return std::pair(each.lot, each.hash); });
  threshold_ = last->lot;
  sample_.resize(room_.sample);
}

ValueCounter::Slot& ValueCounter::slotFor(std::uint64_t hash) {
  std::size_t at = hash & mask_;
  while (slots_[at].tally != 0 && slots_[at].hash != hash) at = (at + 1) & mask_;
  return slots_[at];
}

void ValueCounter::addCounted(std::uint64_t hash, const SeenValue& value, std::uint64_t count) {
  if (overflowed_) return addToSketch(hash);
  Slot& slot = slotFor(hash);
  const bool isNew = slot.tally == 0;
  slot = {hash, (isNew ? entries_.size() : slot.tally) + count * kOneMore};
  if (!isNew) return;
  entries_.push_back({value.bits, static_cast<std::uint32_t>(texts_.size()), value.type});
  texts_ += value.start();
  if (entries_.size() > room_.distinct) return overflow();
  if (entries_.size() * 2 <= slots_.size()) return;
  mask_ = std::min(slots_.size() * 4, std::bit_ceil(room_.distinct * 2 + 2)) - 1;
  for (const Slot& each : std::exchange(slots_, std::vector<Slot>(mask_ + 1))) {
    if (each.tally != 0) slotFor(each.hash) = each;
  }
}

void ValueCounter::overflow() {
  if (std::exchange(overflowed_, true)) return;
  sketch_.resize(std::size_t{1} << kSketchBits);
  for (const Slot& slot : std::exchange(slots_, {})) {
    if (slot.tally != 0) addToSketch(slot.hash);
  }
  entries_ = std::vector<Entry>();
  std::string().swap(texts_);
}

SeenValue ValueCounter::valueIn(const Slot& slot) const {
  const Entry& entry = entries_[slot.tally % kOneMore];
  return {entry.type, entry.bits, entry.type == FeatureType::Binary ? texts_.data() + entry.textAt : nullptr};
}

void ValueCounter::shrinkTo(Room room) {
  room_ = room;
  if (entries_.size() > room.distinct) overflow();
  trimSample();
  sample_.shrink_to_fit();
}

void ValueCounter::merge(const ValueCounter& piece, Room room) {
  if (room.distinct != room_.distinct) shrinkTo(room);
  count_ += piece.count_;
  if (piece.overflowed_) {
    overflow();
    std::ranges::transform(sketch_, piece.sketch_, sketch_.begin(),
                           [](auto one, auto other) { return std::max(one, other); });
  }
  for (const Slot& slot : piece.slots_) {
    if (slot.tally != 0) addCounted(slot.hash, piece.valueIn(slot), slot.tally / kOneMore);
  }
  for (const Sampled& each : piece.sample_) {
    if (each.lot <= threshold_) sample_.push_back(each);
  }
  if (sample_.size() >= room_.sample + room_.sample / 2) trimSample();
}

/// Every value, or those of the sample.
std::vector<CountedValue> ValueCounter::countedValues() const {
  std::vector<CountedValue> values;
  for (const Slot& slot : slots_) {
    if (slot.tally == 0) continue;
    const SeenValue seen = valueIn(slot);
    values.push_back({{seen.type, seen.bits, std::string(seen.start())}, slot.tally / kOneMore});
  }
  if (!overflowed_) return values;

  ValueCounter trimmed(room_, {});
  trimmed.sample_ = sample_;
  trimmed.trimSample();
  absl::flat_hash_map<std::uint64_t, std::size_t> places;
  for (Sampled& each : trimmed.sample_) {
    const auto [place, isNew] = places.try_emplace(each.hash, values.size());
    if (isNew) values.push_back({std::move(each.value)});
    ++values[place->second].count;
  }
  return values;
}

std::uint64_t ValueCounter::sketchedDistinct() const {
  const auto registers = static_cast<double>(sketch_.size());
  const auto unused = static_cast<double>(std::ranges::count(sketch_, 0));
  double harmonic = 0;
  for (const std::uint8_t rank : sketch_) harmonic += std::ldexp(1.0, -rank);
  double estimate = 0.7213 * registers * registers / harmonic;
  // While many registers are unused, their share is the better guide.
  if (estimate < 3 * registers && unused > 0) estimate = registers * std::log(registers / unused);
  return std::min(count_, std::max<std::uint64_t>(std::llround(estimate), room_.distinct + 1));
}

ValueSummary ValueCounter::summary(const NumberSummary& numbers) const {
  ValueSummary summary = summaryOfValues(countedValues(), count_, !overflowed_, numbers);
  if (overflowed_) summary.distinct = sketchedDistinct();
  return summary;
}

}  // namespace rs
