// The most that is ever decoded. Anything larger is refused before memory is set aside for it. Constants.
#pragma once

#include <cstdint>

namespace rs {

/// Of an encoded picture, all frames together, and of one rendered frame.
inline constexpr std::uint64_t kMaxPixels = std::uint64_t{1} << 27;
/// Of a tensor, an .npy array, raw bytes or a sound.
inline constexpr std::uint64_t kMaxElements = std::uint64_t{1} << 28;
inline constexpr std::uint64_t kMaxDecodedBytes = std::uint64_t{1} << 30;
inline constexpr std::size_t kMaxRank = 16;
/// Of messages inside one another, and of fields in one tree.
inline constexpr std::size_t kMaxNesting = 64;
inline constexpr std::size_t kMaxFields = 200'000;

}  // namespace rs
