#include "core/media/render/render.h"

#include <algorithm>
#include <cmath>

#include <png.h>

#include "core/base/text.h"

namespace rs {
namespace {

/// The stored channels that are drawn as red, green and blue, and as alpha.
struct DrawnChannels {
  std::array<std::size_t, 3> colours{};
  std::optional<std::size_t> alpha;
};

DrawnChannels drawnChannels(const Decoded& decoded, std::size_t channels, std::optional<std::size_t> chosen) {
  if (chosen) return {{*chosen, *chosen, *chosen}};
  DrawnChannels drawn;
  if (channels >= 3) drawn.colours = {decoded.layout.bgr ? 2U : 0U, 1, decoded.layout.bgr ? 0U : 2U};
  // In floats, a second or fourth channel is far more often another measurement than an opacity.
  const bool pixels = decoded.array.dtype == DType::UInt8 || decoded.array.dtype == DType::UInt16;
  if (pixels && (channels == 2 || channels == 4)) drawn.alpha = channels - 1;
  return drawn;
}

DisplayRange finiteRange(const Array& array, const Geometry& geometry, std::size_t frame, const DrawnChannels& drawn) {
  DisplayRange range{HUGE_VAL, -HUGE_VAL};
  for (const std::size_t channel : std::span(drawn.colours).first(drawn.colours[0] == drawn.colours[1] ? 1 : 3)) {
    for (std::size_t pixel = 0; pixel < geometry.height * geometry.width; ++pixel) {
      const double value = array.number(geometry.indexOf(frame, 0, pixel, channel));
      if (std::isfinite(value)) range = {std::min(range.low, value), std::max(range.high, value)};
    }
  }
  return range.low <= range.high ? range : DisplayRange{0, 0};
}

std::uint8_t levelOf(double value, DisplayRange range) {
  if (!(value > range.low)) return 0;
  if (value >= range.high) return 255;
  // Halved, so that the width of a range of huge numbers does not overflow.
  return static_cast<std::uint8_t>(std::lround((value / 2 - range.low / 2) / (range.high / 2 - range.low / 2) * 255));
}

template <class Level, class Opacity>
void paint(Bitmap& bitmap, const Geometry& geometry, std::size_t frame, const DrawnChannels& drawn, Level level,
           Opacity opacity) {
  const bool grey = drawn.colours[0] == drawn.colours[1];
  std::uint8_t* out = bitmap.rgba.data();
  for (std::size_t pixel = 0; pixel < geometry.height * geometry.width; ++pixel, out += 4) {
    const auto at = [&](std::size_t channel) { return geometry.indexOf(frame, 0, pixel, channel); };
    out[0] = level(at(drawn.colours[0]));
    out[1] = grey ? out[0] : level(at(drawn.colours[1]));
    out[2] = grey ? out[0] : level(at(drawn.colours[2]));
    out[3] = drawn.alpha ? opacity(at(*drawn.alpha)) : 255;
  }
}

}  // namespace

Result<Bitmap> render(const Decoded& decoded, const RenderOptions& options) {
  const Array& array = decoded.array;
  const auto geometry = decoded.geometry();
  if (!geometry || array.dtype == DType::String)
    return fail("{} {} is not a picture", dtypeName(array.dtype), shapeText(array.shape));
  if (options.frame >= geometry->frames)
    return fail("there is no frame {}: the picture has {}", options.frame, counted(geometry->frames, "frame"));
  if (options.channel >= geometry->channels)
    return fail("there is no channel {}: the picture has {}", *options.channel, counted(geometry->channels, "channel"));
  if (geometry->height * geometry->width > kMaxPixels)
    return fail("{}×{} is past the limit of {} pixels", geometry->height, geometry->width, grouped(kMaxPixels));
  const DrawnChannels drawn = drawnChannels(decoded, geometry->channels, options.channel);
  Bitmap bitmap{.width = geometry->width, .height = geometry->height};
  bitmap.rgba.resize(bitmap.width * bitmap.height * 4);
  if (options.range) {
    bitmap.range = *options.range;
  } else if (array.dtype != DType::UInt8) {
    bitmap.range = finiteRange(array, *geometry, options.frame, drawn);
  }
  if (array.dtype == DType::UInt8 && bitmap.range == DisplayRange{}) {
    const auto byte = [data = unsignedData(array.data)](std::size_t at) { return data[at]; };
    paint(bitmap, *geometry, options.frame, drawn, byte, byte);
  } else {
    const DisplayRange opacities{0, array.dtype == DType::UInt8 ? 255.0 : 65535.0};
    paint(
        bitmap, *geometry, options.frame, drawn,
        [&](std::size_t at) { return levelOf(array.number(at), bitmap.range); },
        [&](std::size_t at) { return levelOf(array.number(at), opacities); });
  }
  return bitmap;
}

Result<std::string> encodePng(const Bitmap& bitmap) {
  bool grey = true;
  bool opaque = true;
  for (std::size_t at = 0; at < bitmap.rgba.size(); at += 4) {
    grey &= bitmap.rgba[at] == bitmap.rgba[at + 1] && bitmap.rgba[at] == bitmap.rgba[at + 2];
    opaque &= bitmap.rgba[at + 3] == 255;
  }
  png_image image{.version = PNG_IMAGE_VERSION,
                  .width = static_cast<png_uint_32>(bitmap.width),
                  .height = static_cast<png_uint_32>(bitmap.height),
                  .format = PNG_FORMAT_RGBA};
  if (opaque) image.format = grey ? PNG_FORMAT_GRAY : PNG_FORMAT_RGB;
  const std::size_t channels = PNG_IMAGE_PIXEL_CHANNELS(image.format);
  std::vector<std::uint8_t> pixels(bitmap.rgba.size() / 4 * channels);
  for (std::size_t i = 0; i < bitmap.rgba.size() / 4; ++i)
    std::copy_n(&bitmap.rgba[i * 4], channels, &pixels[i * channels]);
  std::string encoded(PNG_IMAGE_PNG_SIZE_MAX(image), '\0');
  png_alloc_size_t size = encoded.size();
  if (png_image_write_to_memory(&image, encoded.data(), &size, 0, pixels.data(), 0, nullptr) == 0)
    return fail("cannot make a PNG of {}×{}: {}", bitmap.height, bitmap.width, image.message);
  encoded.resize(size);
  return encoded;
}

}  // namespace rs
