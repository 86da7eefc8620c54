#include "core/media/layout.h"

#include <algorithm>

namespace rs {

std::optional<Geometry> geometryOf(std::span<const std::int64_t> shape, PictureLayout layout) {
  std::int64_t count = 1;
  for (const std::int64_t size : shape) {
    if (size <= 0 || __builtin_mul_overflow(count, size, &count)) return std::nullopt;
  }
  if (shape.size() < 2) return std::nullopt;
  const auto fromEnd = [&](std::size_t place) { return static_cast<std::size_t>(shape[shape.size() - place]); };
  Geometry geometry{.height = fromEnd(2), .width = fromEnd(1)};
  if (shape.size() > 2 && layout.axes == Axes::ChannelsLast) {
    geometry = {.height = fromEnd(3), .width = fromEnd(2), .channels = fromEnd(1)};
  } else if (shape.size() > 2 && layout.axes == Axes::ChannelsFirst) {
    geometry.channels = fromEnd(3);
    geometry.planar = true;
  }
  geometry.frames = static_cast<std::size_t>(count) / (geometry.height * geometry.width * geometry.channels);
  return geometry;
}

Axes usualAxes(std::span<const std::int64_t> shape) {
  if (shape.size() < 3) return Axes::ChannelsLast;
  const std::int64_t first = shape[shape.size() - 3];
  const std::int64_t middle = shape[shape.size() - 2];
  const std::int64_t last = shape.back();
  if (last <= 4) return Axes::ChannelsLast;
  if (first == 1 || first == 3) return Axes::ChannelsFirst;
  if (middle != last && (first == middle || last < std::min(first, middle))) return Axes::ChannelsLast;
  return shape.size() == 3 ? Axes::GreyFrames : Axes::ChannelsFirst;
}

}  // namespace rs
