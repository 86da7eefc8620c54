#include "ui/inspector/drawing.h"

#include <array>
#include <cmath>

#include "ui/document/thumbnail.h"
#include "ui/widgets/theme.h"

namespace rs {
namespace {

constexpr int kReducedSide = 1200;

DisplayRange byteRange(const Decoded& decoded, const Geometry& geometry, const RenderOptions& options) {
  const std::size_t first = options.channel.value_or(0);
  const std::size_t last = options.channel.value_or(geometry.channels >= 3 ? 2 : 0);
  DisplayRange range{255, 0};
  for (std::size_t channel = first; channel <= last; ++channel) {
    for (std::size_t pixel = 0; pixel < geometry.height * geometry.width; ++pixel) {
      const double value = unsignedData(decoded.array.data)[geometry.indexOf(options.frame, 0, pixel, channel)];
      range = {std::min(range.low, value), std::max(range.high, value)};
    }
  }
  return range;
}

std::size_t clearNotNumbers(Bitmap& bitmap, const Decoded& decoded, const RenderOptions& options) {
  const Geometry geometry = *decoded.geometry();
  const std::size_t drawn = !options.channel && geometry.channels >= 3 ? 3 : 1;
  std::size_t count = 0;
  for (std::size_t pixel = 0; pixel < bitmap.width * bitmap.height; ++pixel) {
    for (std::size_t colour = 0; colour < drawn; ++colour) {
      if (!std::isnan(
              decoded.array.number(geometry.indexOf(options.frame, 0, pixel, options.channel.value_or(colour)))))
        continue;
      bitmap.rgba[pixel * 4 + 3] = 0;
      ++count;
      break;
    }
  }
  return count;
}

void paintInHeat(Bitmap& bitmap) {
  std::array<QRgb, 256> colours{};
  for (int level = 0; level < 256; ++level) colours[level] = heatColour(level);
  for (std::size_t at = 0; at < bitmap.rgba.size(); at += 4) {
    const QRgb colour = colours[bitmap.rgba[at]];
    bitmap.rgba[at] = qRed(colour);
    bitmap.rgba[at + 1] = qGreen(colour);
    bitmap.rgba[at + 2] = qBlue(colour);
  }
}

}  // namespace

Result<Drawing> draw(const Decoded& decoded, DrawingOptions options) {
  const auto geometry = decoded.geometry();
  if (geometry && options.stretch && decoded.array.dtype == DType::UInt8) {
    options.render.range = byteRange(decoded, *geometry, options.render);
  }
  auto bitmap = render(decoded, options.render);
  if (!bitmap) return fail(bitmap);
  Drawing drawing{.range = bitmap->range, .heat = options.heat && (geometry->channels == 1 || options.render.channel)};
  if (drawing.heat) paintInHeat(*bitmap);
  if (isFloating(decoded.array.dtype)) drawing.notNumbers = clearNotNumbers(*bitmap, decoded, options.render);
  drawing.image = imageOf(*bitmap);
  if (drawing.image.isNull()) return fail("there is not enough memory to draw it");
  if (const QSize size = drawing.image.size(); std::max(size.width(), size.height()) > kReducedSide) {
    drawing.reduced = drawing.image.scaled(size.boundedTo({kReducedSide, kReducedSide}), Qt::IgnoreAspectRatio,
                                           Qt::SmoothTransformation);
  }
  return drawing;
}

QRgb heatColour(int level) {
  constexpr std::array<QRgb, 6> kStops{0x2A0B4E, 0x3C4A96, 0x24869B, 0x2DB47C, 0x9AD743, 0xFCEC4F};
  const int stop = std::min(level / 51, 4);
  const auto mix = [&](int (*part)(QRgb)) {
    return part(kStops[stop]) + (part(kStops[stop + 1]) - part(kStops[stop])) * (level - stop * 51) / 51;
  };
  return qRgb(mix(qRed), mix(qGreen), mix(qBlue));
}

QColor regionColour(const LegendEntry& entry, bool instances) {
  return seriesColour(!instances && entry.object.id ? *entry.object.id : entry.region - 1);
}

QImage maskImage(const Mask& mask) {
  std::vector<QRgb> colours(UINT16_MAX + 1);
  for (const LegendEntry& entry : mask.legend) {
    colours[entry.region] = qPremultiply(translucent(regionColour(entry, mask.instances), 130).rgba());
  }
  QImage image(static_cast<int>(mask.width), static_cast<int>(mask.height), QImage::Format_ARGB32_Premultiplied);
  if (image.isNull()) return image;
  std::ranges::transform(mask.regions, reinterpret_cast<QRgb*>(image.bits()),
                         [&](std::uint16_t region) { return colours[region]; });
  return image;
}

}  // namespace rs
