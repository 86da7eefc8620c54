// One feature's single short values, copied out of their records to be measured together: such a loop keeps its
// state in registers and its tables in the cache. One thread at a time.
#pragma once

#include <array>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include "core/base/hash.h"
#include "core/example/feature.h"

namespace rs {

class Column {
 public:
  static constexpr std::size_t kCells = 128;

  struct Cell {
    /// The feature's run, laid out as in `ShortBytes`, and its hash as that.
    std::array<std::uint64_t, 2> words{};
    std::uint64_t fingerprint = 0;
    std::uint32_t size = 0;
    /// Whatever the caller gave with the record.
    std::uint32_t tag = 0;

    [[nodiscard]] Bytes run() const { return {reinterpret_cast<const char*>(&words) + sizeof words - size, size}; }

    template <class Number>
    [[gnu::always_inline]] [[nodiscard]] Number number() const {
      if constexpr (std::is_same_v<Number, float>) {
        return std::bit_cast<std::array<float, 2>>(words[1])[1];
      } else {
        std::uint64_t value = words[1] >> 56;
        // From the last group of seven bits to the first.
        for (std::size_t at = size - 1; at-- > 0;) value = value << 7 | (run()[at] & 0x7F);
        return static_cast<Number>(value);
      }
    }
  };

  explicit Column(FeatureType type) : cells_(kCells), end_(cells_.data()), type_(type) {}
  Column(const Column&) = delete;
  Column& operator=(const Column&) = delete;
  ~Column() = default;

  /// Whether the feature is one number, or one string that is short and not empty.
  [[gnu::always_inline]] static bool isShortSingle(const Feature& feature) {
    return feature.count == 1 && feature.run.size() - 1 < ShortBytes::kMaxLength;
  }

  [[nodiscard]] FeatureType type() const { return type_; }
  [[nodiscard]] bool empty() const { return end_ == cells_.data(); }
  [[nodiscard]] bool full() const { return end_ == std::to_address(cells_.end()); }
  Cell& append() { return *end_++; }
  void dropLast() { --end_; }
  /// Empties it. The cells are valid until the next is appended.
  std::span<const Cell> take() { return {cells_.data(), std::exchange(end_, cells_.data())}; }

 private:
  std::vector<Cell> cells_;
  Cell* end_;
  FeatureType type_;
};

}  // namespace rs
