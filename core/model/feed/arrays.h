// Changes to an array on its way into a model. Stateless.
#pragma once

#include <array>

#include "core/base/array.h"
#include "core/base/result.h"
#include "core/media/layout.h"

namespace rs {

/// What the pixel values 0 and 255 become.
struct PixelRange {
  double low = 0;
  double high = 1;

  /// Reads "-1,1".
  static Result<PixelRange> parse(std::string_view typed);
  /// Those that models are trained on.
  static std::array<PixelRange, 3> usual() { return {{{0, 255}, {0, 1}, {-1, 1}}}; }
  bool operator==(const PixelRange&) const = default;
};

/// Fails if an integer type cannot hold a value exactly.
Result<Array> castArray(Array array, DType dtype, const std::optional<PixelRange>& range = {});

/// Bilinear, as `tf.image.resize`, into float32 values with no shape yet. Grey is repeated into colour, colour is
/// weighed into grey, and alpha is dropped. Fails for other numbers of channels.
Result<Array> resamplePicture(const Array& picture, const Geometry& from, const Geometry& to, bool whole);

/// Reads a JSON number, truth value or string, or nested lists of them. Any other text is one string.
Result<Array> arrayFromJson(std::string_view typed, DType dtype);

}  // namespace rs
