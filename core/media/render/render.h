// Turns decoded values into pixels for a screen or a file. Stateless.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/base/result.h"
#include "core/media/codecs/decode.h"

namespace rs {

/// The values that are drawn as black and as white.
struct DisplayRange {
  double low = 0;
  double high = 255;

  bool operator==(const DisplayRange&) const = default;
};

struct RenderOptions {
  std::size_t frame = 0;
  /// One stored channel, in grey. Otherwise all: grey, grey and alpha, RGB, RGBA, or the first three of more.
  std::optional<std::size_t> channel;
  /// Otherwise 0 to 255 for uint8, and for the rest the least and greatest finite values drawn.
  std::optional<DisplayRange> range;
};

struct Bitmap {
  std::size_t width = 0;
  std::size_t height = 0;
  /// Red, green, blue and alpha (not premultiplied), row after row with no padding. NaN is drawn as black.
  std::vector<std::uint8_t> rgba;
  DisplayRange range;
};

Result<Bitmap> render(const Decoded& decoded, const RenderOptions& options = {});

/// Grey, RGB or RGBA, whichever loses nothing.
Result<std::string> encodePng(const Bitmap& bitmap);

}  // namespace rs
