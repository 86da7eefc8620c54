// Remembers how small features were stored, so that the next entry like one needs no parsing. All of an entry's tags,
// its key and its lengths come before its value; where those bytes are equal, so is what the parser would find.
// Belongs to one thread.
#pragma once

#include <algorithm>
#include <deque>
#include <vector>

#include "core/example/column.h"
#include "core/example/small_entry.h"

namespace rs {

/// A key that a `ColumnDecoder` knows.
struct ColumnKey {
  std::uint32_t number = 0;
  /// That of the last record which had it.
  std::uint64_t epoch = 0;
  /// What the fingerprint of its values is multiplied by in that of the record, and in that of the marked keys.
  std::uint64_t weight = 0;
  std::uint64_t markedWeight = 0;
};

class LayoutCache {
 public:
  using Lanes = std::uint8_t __attribute__((vector_size(ShortBytes::kMaxLength)));

  /// The bytes before the value, in words that may overlap. Of a long key, the middle one is a hash.
  struct Head {
    std::uint64_t first = 0;
    std::uint64_t middle = 0;
    std::uint64_t last = 0;

    bool operator==(const Head&) const = default;
  };

  struct Layout {
    Head head;
    ColumnKey* key = nullptr;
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
  [[gnu::always_inline]] [[nodiscard]] const Layout* find(const char* at, const char* end) const {
    using small_entry::keySizeAt, small_entry::kOverhead, small_entry::sizeAt;
    if (end - at <= kOverhead || sizeAt(at) > end - at || keySizeAt(at) + kOverhead >= sizeAt(at)) return nullptr;
    const Head head = headAt(at);
    for (std::size_t slot = slotOf(head);; slot = (slot + 1) & (slots_.size() - 1)) {
      const Layout* const layout = slots_[slot];
      if (layout == nullptr || layout->head == head) [[likely]]
        return layout;
    }
  }

  /// Whether the feature is one short value, stored as TensorFlow does it, in a layout that is new and has space.
  [[nodiscard]] bool canAdd(const Feature& feature) const;
  void add(const Feature& feature, ColumnKey& key, Column& column);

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
  void place(const Layout& layout);

  std::deque<Layout> layouts_;
  std::vector<const Layout*> slots_{256};
  int unusedBits_ = 56;
};

}  // namespace rs
