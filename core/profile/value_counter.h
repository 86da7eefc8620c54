// Counts each of a feature's distinct values while they are few. Past that it keeps a HyperLogLog sketch and a
// uniform sample. Mergeable, bounded, and the same however the values were split up. One thread at a time.
#pragma once

#include <bit>
#include <cstdint>
#include <string>
#include <vector>

#include "core/profile/profile.h"

namespace rs {

/// A value that borrows its string.
struct SeenValue {
  FeatureType type = FeatureType::Int64;
  std::int64_t bits = 0;
  const char* text = nullptr;

  [[nodiscard]] Bytes start() const {
    return text == nullptr ? Bytes() : Bytes(text, std::min<std::size_t>(bits, FeatureValue::kLongestKept));
  }
};

class ValueCounter {
 public:
  struct Room {
    std::size_t distinct = 0;
    std::size_t sample = 0;
  };

  /// What the values merged so far already rule out. It saves a later piece work, and changes no result.
  struct HeadStart {
    bool overflowed = false;
    std::uint32_t threshold = UINT32_MAX;
  };

  ValueCounter(Room room, HeadStart headStart);

  /// `lot` is a random number that depends only on the value's place in the dataset; the lowest make the sample.
  [[gnu::always_inline]] void add(std::uint64_t hash, std::uint32_t lot, SeenValue value) {
    ++count_;
    if (lot <= threshold_) [[unlikely]]
      addToSample(hash, lot, SeenValue(value));
    if (overflowed_) return addToSketch(hash);
    for (std::size_t at = hash & mask_; slots_[at].tally != 0; at = (at + 1) & mask_) {
      if (slots_[at].hash == hash) {
        slots_[at].tally += kOneMore;
        return;
      }
    }
    addCounted(hash, SeenValue(value), 1);
  }

  /// Brings near what `add` will need for this hash.
  [[gnu::always_inline]] void fetch(std::uint64_t hash) const {
    __builtin_prefetch(overflowed_ ? static_cast<const void*>(sketch_.data() + (hash >> (64 - kSketchBits)))
                                   : slots_.data() + (hash & mask_));
  }

  /// `room` may only shrink from call to call.
  void merge(const ValueCounter& piece, Room room);
  void shrinkTo(Room room);

  [[nodiscard]] HeadStart headStart() const { return {overflowed_, threshold_}; }
  [[nodiscard]] ValueSummary summary(const NumberSummary& numbers) const;

 private:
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
    std::uint32_t lot = 0;
    std::uint64_t hash = 0;
    Entry entry;
  };

  [[gnu::always_inline]] void addToSketch(std::uint64_t hash) {
    std::uint8_t& most = sketch_[hash >> (64 - kSketchBits)];
    const auto rank = static_cast<std::uint8_t>(std::countr_zero(hash | 1ULL << (64 - kSketchBits)) + 1);
    if (rank > most) most = rank;
  }
  void addToSample(std::uint64_t hash, std::uint32_t lot, const SeenValue& value);
  void addCounted(std::uint64_t hash, const SeenValue& value, std::uint64_t count);
  Slot& slotFor(std::uint64_t hash);
  void overflow();
  void trimSample();
  static Entry keep(const SeenValue& value, std::string& texts);
  static SeenValue valueOf(const Entry& entry, const std::string& texts);
  [[nodiscard]] SeenValue valueIn(const Slot& slot) const;
  [[nodiscard]] std::vector<CountedValue> countedValues() const;
  [[nodiscard]] std::uint64_t sketchedDistinct() const;

  std::uint64_t count_ = 0;
  std::uint32_t threshold_;
  bool overflowed_ = false;
  std::size_t mask_ = 3;
  std::vector<Slot> slots_{4};
  std::vector<std::uint8_t> sketch_;

  Room room_;
  std::vector<Entry> entries_;
  std::string texts_;
  std::vector<Sampled> sample_;
  std::string sampleTexts_;
};

}  // namespace rs
