// What the first bytes of a value state about it. Nothing here allocates or decodes. Stateless.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "core/base/array.h"
#include "core/base/bytes.h"
#include "core/media/limits.h"

namespace rs {

/// `Raw` is numbers with no header. `List` is a whole float or int64 feature.
enum class Kind : std::uint8_t { Unknown, Text, Jpeg, Png, Gif, Bmp, WebP, Wav, Tensor, Npy, Raw, Protobuf, List };

/// "unknown", "text", "jpeg", … "protobuf", "list".
std::string_view kindName(Kind kind);
/// For a sentence or a cell: "JPEG", "WebP", "tensor", "bytes".
std::string_view kindTitle(Kind kind);
/// JPEG, PNG, GIF, BMP or WebP.
bool isEncodedPicture(Kind kind);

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
  /// The elements of a tensor or an .npy array, or a sound's samples. Null data if a tensor lists its values.
  Bytes content;
  bool bigEndian = false;
  bool columnMajor = false;
  std::uint32_t sampleRate = 0;
  std::uint8_t sampleBits = 0;

  /// A picture is [height, width, channels], after the frames if there are several. A sound is [samples, channels].
  [[nodiscard]] std::span<const std::int64_t> shape() const { return {sizes.data(), rank}; }
};

/// A picture format, `Wav`, `Tensor` or `Npy` if the bytes say so themselves; otherwise `Unknown`.
Kind sniff(Bytes bytes);
Header probe(Bytes bytes);

/// The dtype of a TensorFlow DataType number; a quantized type is the integer that stores it.
std::optional<DType> storedDType(std::uint64_t number);

}  // namespace rs
