// Counts each of a feature's distinct values while they are few. Past that it keeps a HyperLogLog sketch and a
// uniform sample. Mergeable, bounded, and the same however the values were split up. One thread at a time.
#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "core/profile/profile.h"

namespace rs {

/// A value that borrows its string.
struct SeenValue {
  FeatureType type = FeatureType::Int64;
  std::int64_t bits = 0;
  const char* text = nullptr;

  [[nodiscard]] Bytes start() const {
    return text == nullptr ? Bytes() : Bytes(text, std::min<std::size_t>(bits, FeatureValue::kMaxKeptLength));
  }
};

class ValueCounter {
 public:
  struct Capacity {
    std::size_t distinct = 0;
    std::size_t sample = 0;
  };

  /// What the values merged so far already rule out. It saves a later piece work, and changes no result.
  struct HeadStart {
    bool overflowed = false;
    std::uint32_t threshold = UINT32_MAX;
  };

  ValueCounter(Capacity capacity, HeadStart headStart);

  /// `priority` is a random number that depends only on the value's place in its file; the lowest make the sample.
  [[gnu::always_inline]] void add(std::uint64_t hash, std::uint32_t priority, SeenValue value) {
    ++count_;
    if (priority <= threshold_) [[unlikely]]
      addToSample(hash, priority, SeenValue(value));
    if (overflowed_) return addToSketch(sketch_.data(), hash);
    if (!countAgain(slots_.data(), mask_, hash)) addCounted(hash, SeenValue(value), 1);
  }

  /// Has the place where `add` will look for this hash fetched from memory.
  [[gnu::always_inline]] void fetch(std::uint64_t hash) const {
    if (!overflowed_) __builtin_prefetch(&slots_[hash & mask_]);
  }

  /// As `add` for each. `priorityAt` and `valueAt` take a place in `hashes`.
  template <class PriorityAt, class ValueAt>
  [[gnu::always_inline]] void addAll(std::span<const std::uint64_t> hashes, PriorityAt priorityAt, ValueAt valueAt) {
    count_ += hashes.size();
    for (std::size_t i = 0; i < hashes.size(); ++i) {
      if (priorityAt(i) <= threshold_) [[unlikely]]
        addToSample(hashes[i], priorityAt(i), valueAt(i));
    }
    constexpr std::size_t kSlotsKeptInCache = 256;
    if (slots_.size() > kSlotsKeptInCache) {
      for (const std::uint64_t hash : hashes) __builtin_prefetch(&slots_[hash & mask_]);
    }
    std::size_t next = 0;
    for (; next < hashes.size() && !overflowed_; ++next) {
      Slot* const slots = slots_.data();
      for (const std::size_t mask = mask_; next < hashes.size() && countAgain(slots, mask, hashes[next]);) ++next;
      if (next == hashes.size()) return;
      addCounted(hashes[next], valueAt(next), 1);
    }
    std::uint8_t* const sketch = sketch_.data();
    for (const std::uint64_t hash : hashes.subspan(next)) addToSketch(sketch, hash);
  }

  /// `capacity` may only shrink from call to call.
  void merge(const ValueCounter& piece, Capacity capacity);
  void shrinkTo(Capacity capacity);

  [[nodiscard]] HeadStart headStart() const { return {overflowed_, threshold_}; }
  [[nodiscard]] ValueSummary summary(const NumberSummary& numbers) const;

 private:
  friend struct Stored;

  static constexpr int kSketchBits = 12;
  /// A tally is a count above the number of an entry.
  static constexpr std::uint64_t kOneMore = 1 << 20;

  struct Slot {
    std::uint64_t hash = 0;
    std::uint64_t tally = 0;
  };
  struct Entry {
    std::int64_t bits = 0;
    std::uint32_t textAt = 0;
    FeatureType type = FeatureType::Int64;
  };
  struct Sampled {
    std::uint32_t priority = 0;
    std::uint64_t hash = 0;
    Entry entry;
  };

  /// False if the value is new.
  [[gnu::always_inline]] static bool countAgain(Slot* slots, std::size_t mask, std::uint64_t hash) {
    for (std::size_t at = hash & mask; slots[at].tally != 0; at = (at + 1) & mask) {
      if (slots[at].hash != hash) continue;
      slots[at].tally += kOneMore;
      return true;
    }
    return false;
  }
  [[gnu::always_inline]] static void addToSketch(std::uint8_t* sketch, std::uint64_t hash) {
    std::uint8_t& most = sketch[hash >> (64 - kSketchBits)];
    most = std::max<unsigned>(most, std::countr_zero(hash | 1ULL << (64 - kSketchBits)) + 1);
  }
  void addToSample(std::uint64_t hash, std::uint32_t priority, const SeenValue& value);
  void addCounted(std::uint64_t hash, const SeenValue& value, std::uint64_t count);
  Slot& slotFor(std::uint64_t hash);
  void overflow();
  void thinSample();
  void trimSample();
  void dropUnusedTexts();
  static Entry keep(const SeenValue& value, std::vector<char>& texts);
  static SeenValue valueOf(const Entry& entry, const std::vector<char>& texts);
  [[nodiscard]] SeenValue valueIn(const Slot& slot) const;
  [[nodiscard]] std::vector<CountedValue> countedValues() const;
  [[nodiscard]] std::uint64_t sketchedDistinct() const;

  std::uint64_t count_ = 0;
  std::uint32_t threshold_;
  bool overflowed_ = false;
  std::size_t mask_ = 3;
  std::vector<Slot> slots_{4};
  std::vector<std::uint8_t> sketch_;

  Capacity capacity_;
  std::vector<Entry> entries_;
  std::vector<char> texts_;
  std::vector<Sampled> sample_;
  std::vector<char> sampleTexts_;
};

}  // namespace rs
