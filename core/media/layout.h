// How a value is stored: its wrapping, and which axes are a picture's frames, rows, columns and channels. Plain values,
// usable on any thread.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

namespace rs {

/// What must be taken off the stored bytes to reach a value of its kind.
enum class Wrapping : std::uint8_t { None, Base64, Zlib, Gzip };

enum class Axes : std::uint8_t {
  /// [height, width] or [frames…, height, width, channels].
  ChannelsLast,
  /// [frames…, channels, height, width].
  ChannelsFirst,
  /// [frames…, height, width].
  GreyFrames,
};

struct PictureLayout {
  Axes axes = Axes::ChannelsLast;
  bool bgr = false;
  /// Of raw numbers.
  bool bigEndian = false;

  bool operator==(const PictureLayout&) const = default;
};

struct Geometry {
  std::size_t frames = 1;
  std::size_t height = 0;
  std::size_t width = 0;
  std::size_t channels = 1;
  bool planar = false;

  /// The position in the array of one value. Channels are numbered as stored.
  [[nodiscard]] std::size_t indexOf(std::size_t frame, std::size_t y, std::size_t x, std::size_t channel) const {
    return planar ? ((frame * channels + channel) * height + y) * width + x
                  : ((frame * height + y) * width + x) * channels + channel;
  }
  bool operator==(const Geometry&) const = default;
};

/// Nothing for a rank below 2 or an array with no elements.
std::optional<Geometry> geometryOf(std::span<const std::int64_t> shape, PictureLayout layout);

/// The likeliest axes of an array of which only the shape is known.
Axes usualAxes(std::span<const std::int64_t> shape);

}  // namespace rs
