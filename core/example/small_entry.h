// The layout of a map entry of under 128 bytes, as TensorFlow writes it. Every length is then one byte. Stateless.
//
//   0x0A size | 0x0A size KEY | 0x12 size | type size | 0x0A size RUN
//   entry       key             Feature     list        packed numbers, or the one string
#pragma once

#include <cstddef>
#include <cstdint>

#include "core/base/bytes.h"
#include "core/base/processor.h"
#include "core/example/feature.h"

namespace rs::small_entry {

inline constexpr std::ptrdiff_t kBeforeKey = 4;
/// The five tags and their sizes.
inline constexpr std::ptrdiff_t kOverhead = 10;

/// Whether the first four bytes are as drawn above.
inline bool startsAt(const char* entry) {
  return (load<std::uint32_t>(entry) & 0x80FF80FF) == 0x000A000A;
}

/// With its own tag and size.
inline std::ptrdiff_t sizeAt(const char* entry) {
  return static_cast<std::uint8_t>(entry[1]) + 2;
}

/// For a walk over entries, whose pace is the time from one entry's address to the next.
inline const char* endOf(const char* entry) {
  return computedEarly(entry + 2) + static_cast<std::uint8_t>(entry[1]);
}

inline std::ptrdiff_t keySizeAt(const char* entry) {
  return static_cast<std::uint8_t>(entry[3]);
}

inline Bytes keyOf(const char* entry) {
  return {entry + kBeforeKey, static_cast<std::size_t>(keySizeAt(entry))};
}

}  // namespace rs::small_entry

namespace rs {

/// Reads the entry of a Features message that starts at `at`, and gives its end. Null if it is malformed.
const char* takeEntry(const char* at, const char* end, Feature& feature);

}  // namespace rs
