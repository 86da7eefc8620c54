// 64-bit hashes that are the same in every run, so that what is built on them is too. Stateless.
#pragma once

#include <cstdint>

#include "core/base/bytes.h"

namespace rs {

/// One to one, so distinct numbers never collide.
inline std::uint64_t mixBits(std::uint64_t bits) {
  bits = (bits ^ (bits >> 32)) * 0xD6E8FEB86659FD93U;
  bits = (bits ^ (bits >> 32)) * 0xD6E8FEB86659FD93U;
  return bits ^ (bits >> 32);
}

inline std::uint64_t combineHashes(std::uint64_t first, std::uint64_t second) {
  return mixBits(first * 0x9E3779B97F4A7C15U + second + 1);
}

/// A short string in registers: its first and last bytes, which may overlap, and its size.
struct ShortBytes {
  static constexpr std::size_t kLongest = 16;

  std::uint64_t head = 0;
  std::uint64_t tail = 0;
  std::size_t size = 0;

  /// Every byte of `head` and `tail` is one of the string's, unless that is empty.
  [[gnu::always_inline]] static ShortBytes of(Bytes bytes) {
    const char* at = bytes.data();
    const std::size_t size = bytes.size();
    if (size >= 8) return {load<std::uint64_t>(at), load<std::uint64_t>(at + size - 8), size};
    if (size >= 4) {
      const std::uint64_t both = load<std::uint32_t>(at) | std::uint64_t{load<std::uint32_t>(at + size - 4)} << 32;
      return {both, both, size};
    }
    if (size == 0) return {};
    const std::uint8_t* data = unsignedData(bytes);
    const std::uint64_t all = (data[0] | data[size / 2] << 8 | data[size - 1] * 0x01010000U) * 0x100000001U;
    return {all, all, size};
  }

  [[nodiscard]] std::uint64_t hash() const {
    const auto product = static_cast<__uint128_t>(head ^ 0xA0761D6478BD642FU) * ((tail + size) ^ 0xE7037ED1A0B428DBU);
    return static_cast<std::uint64_t>(product >> 64) ^ static_cast<std::uint64_t>(product);
  }

  [[nodiscard]] bool isPrintableAscii() const {
    constexpr std::uint64_t kOnes = 0x0101010101010101U;
    const auto outside = [](std::uint64_t word) { return (word - 0x20 * kOnes) | (word + kOnes) | word; };
    return ((outside(head) | outside(tail)) & (0x80 * kOnes)) == 0;
  }

  bool operator==(const ShortBytes&) const = default;
};

std::uint64_t hashOfLong(Bytes bytes);

[[gnu::always_inline]] inline std::uint64_t hashOf(Bytes bytes) {
  return bytes.size() <= ShortBytes::kLongest ? mixBits(ShortBytes::of(bytes).hash()) : hashOfLong(bytes);
}

}  // namespace rs
