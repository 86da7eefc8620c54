// Remembers how small features were stored, so that the next entry like one needs no parsing. All of an entry's tags,
// its key and its lengths come before its value; where those bytes are equal, so is what the parser would find.
// Belongs to one thread.
#pragma once

#include <algorithm>
#include <deque>
#include <vector>

#include "core/example/small_entry.h"
#include "core/profile/feature_meter.h"

namespace rs {

/// A key of the piece that is being measured. Moulds point into it, so it must not move.
struct ProfiledKey {
  ProfiledKey(Bytes key, bool isList, FeatureCapacity capacity, ValueCounter::HeadStart headStart);

  /// The count of records when the key was last met.
  std::uint64_t epoch = 0;
  /// What the print of its values is multiplied by in that of the record, and in that of the record's sizes.
  std::uint64_t weight;
  std::uint64_t siblingWeight;
  FeatureProfiler profiler;
};

class EntryMoulds {
 public:
  using Lanes = std::uint8_t __attribute__((vector_size(ShortBytes::kMaxLength)));

  /// The bytes before the value, in words that may overlap. Of a long key, the middle one is a hash.
  struct Head {
    std::uint64_t first = 0;
    std::uint64_t middle = 0;
    std::uint64_t last = 0;

    bool operator==(const Head&) const = default;
  };

  struct Mould {
    Head head;
    ProfiledKey* key = nullptr;
    Column* column = nullptr;
    std::uint32_t runSize = 0;
    /// For each of the entry's last bytes: whether it is the value's, the least that it may be, and how much more.
    Lanes mask{};
    Lanes least{};
    Lanes range{};

    /// False unless the value is a float, one varint or printable text. The bytes before `entryEnd` must be readable.
    [[gnu::always_inline]] bool readValue(const char* entryEnd, std::array<std::uint64_t, 2>& words) const {
      const Lanes value = load<Lanes>(entryEnd - sizeof(Lanes)) & mask;
      const auto outside = std::bit_cast<std::array<std::uint64_t, 2>>(value - least > range);
      words = std::bit_cast<std::array<std::uint64_t, 2>>(value);
      return (outside[0] | outside[1]) == 0;
    }
  };

  /// Null unless a whole entry starts at `at` and has a known head.
  [[gnu::always_inline]] [[nodiscard]] const Mould* find(const char* at, const char* end) const {
    using small_entry::keySizeAt, small_entry::kOverhead, small_entry::sizeAt;
    if (end - at <= kOverhead || sizeAt(at) > end - at || keySizeAt(at) + kOverhead >= sizeAt(at)) return nullptr;
    const Head head = headAt(at);
    for (std::size_t slot = slotOf(head);; slot = (slot + 1) & (slots_.size() - 1)) {
      const Mould* const mould = slots_[slot];
      if (mould == nullptr || mould->head == head) [[likely]]
        return mould;
    }
  }

  /// Adds a mould for a feature that its meter has just measured, if it is fit for one.
  void learn(const Feature& feature, ProfiledKey& key);

 private:
  [[gnu::always_inline]] static Head headAt(const char* entry) {
    const std::ptrdiff_t size = small_entry::keySizeAt(entry) + small_entry::kOverhead;
    const std::uint64_t middle = size <= 24 ? load<std::uint64_t>(entry + std::max<std::ptrdiff_t>(size, 16) - 16)
                                            : hashOfLong(Bytes(entry, size));
    return {load<std::uint64_t>(entry), middle, load<std::uint64_t>(entry + size - 8)};
  }

  [[gnu::always_inline]] [[nodiscard]] std::size_t slotOf(const Head& head) const {
    constexpr std::uint64_t kOdd = 0x9E3779B97F4A7C15U;
    return (std::rotr((head.first + std::rotr(head.middle, 29)) * kOdd, 32) + head.last) * kOdd >> unusedBits_;
  }
  void place(const Mould& mould);

  std::deque<Mould> moulds_;
  std::vector<const Mould*> slots_{256};
  int unusedBits_ = 56;
};

}  // namespace rs
