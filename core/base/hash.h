// 64-bit hashes that are the same in every run, so that what is built on them is too. Stateless.
#pragma once

#include <array>
#include <cstdint>

#include "core/base/bytes.h"

namespace rs {

/// One to one, so distinct numbers never collide.
inline std::uint64_t mixBits(std::uint64_t bits) {
  bits = (bits ^ (bits >> 32)) * 0xD6E8FEB86659FD93U;
  bits = (bits ^ (bits >> 32)) * 0xD6E8FEB86659FD93U;
  return bits ^ (bits >> 32);
}

inline std::uint64_t unmixBits(std::uint64_t bits) {
  constexpr std::uint64_t kInverse = 0xCFEE444D8B59A89BU;
  bits = (bits ^ (bits >> 32)) * kInverse;
  bits = (bits ^ (bits >> 32)) * kInverse;
  return bits ^ (bits >> 32);
}

inline std::uint64_t combineHashes(std::uint64_t first, std::uint64_t second) {
  return mixBits(first * 0x9E3779B97F4A7C15U + second + 1);
}

/// A short string in registers: sixteen bytes that end with it, and are zero before it.
struct ShortBytes {
  static constexpr std::size_t kMaxLength = 16;

  std::uint64_t head = 0;
  std::uint64_t tail = 0;
  std::size_t size = 0;

  [[gnu::always_inline]] static ShortBytes of(Bytes bytes) {
    const char* at = bytes.data();
    const std::size_t size = bytes.size();
    if (size > 8) return {load<std::uint64_t>(at) << (128 - 8 * size), load<std::uint64_t>(at + size - 8), size};
    if (size == 0) return {};
    const auto placed = [](std::uint64_t part, std::size_t place) { return part << (8 * place); };
    const std::uint8_t* data = unsignedData(bytes);
    const std::uint64_t all = size >= 4 ? load<std::uint32_t>(at) | placed(load<std::uint32_t>(at + size - 4), size - 4)
                                        : data[0] | placed(data[size / 2], size / 2) | placed(data[size - 1], size - 1);
    return {0, placed(all, 8 - size), size};
  }

  [[nodiscard]] std::uint64_t hash() const {
    const auto product = static_cast<__uint128_t>(head ^ 0xA0761D6478BD642FU) * (tail ^ ~size * 0xE7037ED1A0B428DBU);
    return static_cast<std::uint64_t>(product >> 64) ^ static_cast<std::uint64_t>(product);
  }

  [[gnu::always_inline]] [[nodiscard]] bool isPrintableAscii() const {
    constexpr std::uint64_t kOnes = 0x0101010101010101U;
    const auto outside = [](std::uint64_t word) { return ~(word + 0x60 * kOnes) | (word + kOnes); };
    static constexpr std::array<std::uint64_t, 4> kEdge{0, 0, 0x80 * kOnes, 0x80 * kOnes};
    const char* const used = reinterpret_cast<const char*>(kEdge.data()) + size;
    return ((outside(head) & load<std::uint64_t>(used)) | (outside(tail) & load<std::uint64_t>(used + 8))) == 0;
  }

  bool operator==(const ShortBytes&) const = default;
};

std::uint64_t hashOfLong(Bytes bytes);

[[gnu::always_inline]] inline std::uint64_t hashOf(Bytes bytes) {
  return bytes.size() <= ShortBytes::kMaxLength ? mixBits(ShortBytes::of(bytes).hash()) : hashOfLong(bytes);
}

}  // namespace rs
