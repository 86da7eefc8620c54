// Turns a value into its true numbers. Stateless; may take long, so not for the UI thread.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "core/base/array.h"
#include "core/base/result.h"
#include "core/example/feature.h"
#include "core/media/codecs/probe.h"
#include "core/media/codecs/reading.h"

namespace rs {

struct DecodeOptions {
  /// For a thumbnail: only the first frame is wanted, with about this many pixels on its longer side. The result is
  /// no smaller than that (unless the picture is), and less than twice as large. 0 for everything, exactly.
  std::size_t targetSize = 0;
  /// Gives a palette PNG's indices, which in a mask are classes, in place of its colours.
  bool paletteIndices = false;
};

struct Decoded {
  /// A sound is [samples, channels]. A palette is looked up, and CMYK is turned into RGB as TensorFlow does.
  Array array;
  PictureLayout layout;
  /// What the decoder said of a broken picture or sound; `array` then has the part that decoded, and zeros or grey.
  std::string complaint;
  /// From EXIF, 1 to 8. Never applied, as in TensorFlow.
  std::uint8_t orientation = 1;
  std::uint32_t sampleRate = 0;

  [[nodiscard]] std::optional<Geometry> geometry() const { return geometryOf(array.shape, layout); }
};

/// Decodes string `index` of a bytes feature, or a whole list, as `reading` says. Fails if that has no `dtype`.
Result<Decoded> decode(const Feature& feature, std::size_t index, const Reading& reading, DecodeOptions options = {});
/// Decodes a picture, sound, tensor or .npy array by its own header.
Result<Decoded> decode(Bytes bytes, DecodeOptions options = {});

/// Fails for what is too large to decode. `storedSize` is that of an encoded picture.
Status checkLimits(Kind kind, DType dtype, std::span<const std::int64_t> shape, std::size_t storedSize);

/// The bytes inside the wrapping, which are a view of `stored` or else of `buffer`.
Result<Bytes> unwrap(Bytes stored, Wrapping wrapping, std::string& buffer);

/// "EXIF asks to turn it 90° clockwise; TensorFlow does not", or nothing for an upright picture.
std::string orientationNote(std::uint8_t orientation);

}  // namespace rs
