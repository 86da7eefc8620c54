// Decoded values as images ready to paint. Stateless; not for the UI thread.
#pragma once

#include <QImage>

#include "core/media/render/overlays.h"
#include "core/media/render/render.h"

namespace rs {

struct DrawingOptions {
  RenderOptions render;
  /// From the least value to the greatest, even for uint8.
  bool stretch = false;
  /// Colours in place of greys, where one channel is drawn.
  bool heat = false;
};

struct Drawing {
  QImage image;
  /// A smoothed copy of a large image, for when it is zoomed out. Otherwise null.
  QImage reduced;
  DisplayRange range;
  bool heat = false;
  /// Pixels with NaN, which are left clear so that they do not pass for the least value.
  std::size_t notNumbers = 0;
};

Result<Drawing> draw(const Decoded& decoded, DrawingOptions options);

/// From 0 to 255: dark violet through green to yellow, ever lighter.
QRgb heatColour(int level);

/// Translucent, and clear where there is no region.
QImage maskImage(const Mask& mask);
QColor regionColour(const LegendEntry& entry, bool instances);

}  // namespace rs
