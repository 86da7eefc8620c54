// What the first bytes of a value state about it. Nothing here decodes. Stateless.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "core/base/array.h"
#include "core/base/bytes.h"
#include "core/media/codecs/format.h"
#include "core/media/limits.h"

namespace rs {

struct Header {
  Kind kind = Kind::Unknown;
  /// Why the header cannot be read or disagrees with the content; empty if all is well. A static string.
  std::string_view fault;
  /// Whether the fault is only that we do not read this variety of the format.
  bool unsupported = false;
  /// Whether `dtype` and `shape` were read. They may have been in spite of a fault.
  bool hasShape = false;
  DType dtype = DType::UInt8;
  std::uint8_t rank = 0;
  std::array<std::int64_t, kMaxRank> sizes{};
  /// As in the file: 1 for a palette, 4 for CMYK. `shape` has the channels that decoding gives.
  std::uint8_t storedChannels = 0;
  bool palette = false;
  bool cmyk = false;
  /// From EXIF, 1 to 8; 1 is upright.
  std::uint8_t orientation = 1;
  /// The elements of a tensor or an .npy array. Null data if a tensor lists its values.
  Bytes content;
  bool bigEndian = false;
  bool columnMajor = false;
  std::uint32_t sampleRate = 0;
  std::uint8_t sampleBits = 0;

  /// A picture is [height, width, channels], after the frames if there are several. A sound is [samples, channels].
  [[nodiscard]] std::span<const std::int64_t> shape() const { return {sizes.data(), rank}; }
};

/// The kind whose codec recognises the bytes; otherwise `Unknown`.
Kind sniff(Bytes bytes);
Header probe(Bytes bytes);

}  // namespace rs
