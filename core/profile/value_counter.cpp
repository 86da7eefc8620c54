#include "core/profile/value_counter.h"

#include <cmath>
#include <utility>

#include <absl/container/flat_hash_map.h>

#include "core/profile/value_summary.h"

namespace rs {

ValueCounter::ValueCounter(Capacity capacity, HeadStart headStart)
    : threshold_(headStart.threshold), capacity_(capacity) {
  if (headStart.overflowed) overflow();
}

ValueCounter::Entry ValueCounter::keep(const SeenValue& value, std::vector<char>& texts) {
  const Entry entry{value.bits, static_cast<std::uint32_t>(texts.size()), value.type};
  const Bytes start = value.start();
  if (!start.empty()) texts.insert(texts.end(), start.begin(), start.end());
  return entry;
}

SeenValue ValueCounter::valueOf(const Entry& entry, const std::vector<char>& texts) {
  return {entry.type, entry.bits, entry.type == FeatureType::Binary ? texts.data() + entry.textAt : nullptr};
}

void ValueCounter::addToSample(std::uint64_t hash, std::uint32_t priority, const SeenValue& value) {
  sample_.push_back({priority, hash, keep(value, sampleTexts_)});
  if (sample_.size() >= capacity_.sample + capacity_.sample / 2) thinSample();
}

/// Priorities are spread evenly, so a cut that leaves a little too much can be estimated, which is quicker than
/// selecting.
void ValueCounter::thinSample() {
  const auto cut = static_cast<std::uint32_t>(std::uint64_t{threshold_} * 3 / 4);
  const std::size_t below = std::ranges::count_if(sample_, [cut](const Sampled& each) { return each.priority <= cut; });
  if (below < capacity_.sample || below > capacity_.sample + capacity_.sample / 4) return trimSample();
  std::size_t kept = 0;
  for (const Sampled each : sample_) {
    sample_[kept] = each;
    kept += each.priority <= cut ? 1 : 0;
  }
  sample_.resize(kept);
  threshold_ = cut;
  if (sampleTexts_.size() > capacity_.sample * FeatureValue::kMaxKeptLength * 3 / 2) dropUnusedTexts();
}

void ValueCounter::trimSample() {
  if (sample_.size() <= capacity_.sample) return;
  const auto last = sample_.begin() + static_cast<std::ptrdiff_t>(capacity_.sample) - 1;
  std::ranges::nth_element(sample_, last, {}, [](const Sampled& each) { return std::pair(each.priority, each.hash); });
  threshold_ = last->priority;
  sample_.resize(capacity_.sample);
  dropUnusedTexts();
}

void ValueCounter::dropUnusedTexts() {
  const std::vector<char> texts = std::exchange(sampleTexts_, {});
  if (texts.empty()) return;
  for (Sampled& each : sample_) each.entry = keep(valueOf(each.entry, texts), sampleTexts_);
}

ValueCounter::Slot& ValueCounter::slotFor(std::uint64_t hash) {
  std::size_t at = hash & mask_;
  while (slots_[at].tally != 0 && slots_[at].hash != hash) at = (at + 1) & mask_;
  return slots_[at];
}

void ValueCounter::addCounted(std::uint64_t hash, const SeenValue& value, std::uint64_t count) {
  if (overflowed_) return addToSketch(sketch_.data(), hash);
  Slot& slot = slotFor(hash);
  const bool isNew = slot.tally == 0;
  slot = {hash, (isNew ? entries_.size() : slot.tally) + count * kOneMore};
  if (!isNew) return;
  entries_.push_back(keep(value, texts_));
  if (entries_.size() > capacity_.distinct) return overflow();
  if (entries_.size() * 2 <= slots_.size()) return;
  mask_ = std::min(slots_.size() * 4, std::bit_ceil(capacity_.distinct * 2 + 2)) - 1;
  for (const Slot& each : std::exchange(slots_, std::vector<Slot>(mask_ + 1))) {
    if (each.tally != 0) slotFor(each.hash) = each;
  }
}

void ValueCounter::overflow() {
  if (std::exchange(overflowed_, true)) return;
  sketch_.resize(std::size_t{1} << kSketchBits);
  for (const Slot& slot : std::exchange(slots_, {})) {
    if (slot.tally != 0) addToSketch(sketch_.data(), slot.hash);
  }
  entries_ = std::vector<Entry>();
  texts_ = std::vector<char>();
}

SeenValue ValueCounter::valueIn(const Slot& slot) const {
  return valueOf(entries_[slot.tally % kOneMore], texts_);
}

void ValueCounter::shrinkTo(Capacity capacity) {
  capacity_ = capacity;
  if (entries_.size() > capacity.distinct) overflow();
  trimSample();
  sample_.shrink_to_fit();
}

void ValueCounter::merge(const ValueCounter& piece, Capacity capacity) {
  if (capacity.distinct != capacity_.distinct) shrinkTo(capacity);
  count_ += piece.count_;
  if (piece.overflowed_) {
    overflow();
    // A local copy of a known size lets the compiler take many registers at a time.
    auto theirs = load<std::array<std::uint8_t, 1 << kSketchBits>>(reinterpret_cast<const char*>(piece.sketch_.data()));
    std::uint8_t* const ours = sketch_.data();
    for (std::size_t at = 0; at < theirs.size(); ++at) ours[at] = ours[at] < theirs[at] ? theirs[at] : ours[at];
  }
  for (const Slot& slot : piece.slots_) {
    if (slot.tally != 0) addCounted(slot.hash, piece.valueIn(slot), slot.tally / kOneMore);
  }
  for (const Sampled& each : piece.sample_) {
    if (each.priority <= threshold_) addToSample(each.hash, each.priority, valueOf(each.entry, piece.sampleTexts_));
  }
}

/// Every value, or those of the sample.
std::vector<CountedValue> ValueCounter::countedValues() const {
  std::vector<CountedValue> values;
  const auto owned = [](const SeenValue& seen) {
    return FeatureValue{seen.type, seen.bits, std::string(seen.start())};
  };
  for (const Slot& slot : slots_) {
    if (slot.tally != 0) values.push_back({owned(valueIn(slot)), slot.tally / kOneMore});
  }
  if (!overflowed_) return values;

  ValueCounter trimmed(capacity_, {});
  trimmed.sample_ = sample_;
  trimmed.sampleTexts_ = sampleTexts_;
  trimmed.trimSample();
  absl::flat_hash_map<std::uint64_t, std::size_t> places;
  for (const Sampled& each : trimmed.sample_) {
    const auto [place, isNew] = places.try_emplace(each.hash, values.size());
    if (isNew) values.push_back({owned(valueOf(each.entry, trimmed.sampleTexts_))});
    ++values[place->second].count;
  }
  return values;
}

std::uint64_t ValueCounter::sketchedDistinct() const {
  const auto registers = static_cast<double>(sketch_.size());
  const auto unused = static_cast<double>(std::ranges::count(sketch_, 0));
  double harmonic = 0;
  for (const std::uint8_t rank : sketch_) harmonic += 1 / static_cast<double>(std::uint64_t{1} << rank);
  double estimate = 0.7213 * registers * registers / harmonic;
  // While many registers are unused, their share is the better guide.
  if (estimate < 3 * registers && unused > 0) estimate = registers * std::log(registers / unused);
  return std::min(count_, std::max<std::uint64_t>(std::llround(estimate), capacity_.distinct + 1));
}

ValueSummary ValueCounter::summary(const NumberSummary& numbers) const {
  ValueSummary summary = summaryOfValues(countedValues(), count_, !overflowed_, numbers);
  if (overflowed_) summary.distinct = sketchedDistinct();
  return summary;
}

}  // namespace rs
