#include "core/media/codecs/codecs.h"

#include "core/base/text.h"

namespace rs {

Status checkLimits(Kind kind, DType dtype, std::span<const std::int64_t> shape, std::size_t storedSize) {
  const auto title = [&] {
    return fmt::format("a {} of {}", kindTitle(kind), shapeText({shape.begin(), shape.end()}));
  };
  double elements = 1;
  for (const std::int64_t size : shape) elements *= static_cast<double>(size);
  if (isEncodedPicture(kind)) {
    const double pixels = elements / static_cast<double>(shape.back());
    if (pixels > kMaxPixels) return fail("{} is past the limit of {} pixels", title(), grouped(kMaxPixels));
    // Only WebP packs more pixels than this in a byte. Small pictures are still tried, for the part that decodes.
    constexpr double kMaxPixelsInByte = 10'000;
    if (kind != Kind::WebP && pixels * 8 > kMaxPixels && pixels > kMaxPixelsInByte * static_cast<double>(storedSize)) {
      return fail("{} cannot fit in {}", title(), counted(storedSize, "byte"));
    }
  } else if (elements > kMaxElements || !elementCount({shape.begin(), shape.end()})) {
    return fail("an array of {} is past the limit of {} elements", shapeText({shape.begin(), shape.end()}),
                grouped(kMaxElements));
  }
  if (elements * static_cast<double>(dtypeSize(dtype)) > kMaxDecodedBytes) {
    return fail("{} {} is past the limit of {} bytes", dtypeName(dtype), shapeText({shape.begin(), shape.end()}),
                grouped(kMaxDecodedBytes));
  }
  return {};
}

Array blankPicture(const Header& header, const DecodeOptions& options) {
  const auto shape = options.targetSize != 0 ? header.shape().last(3) : header.shape();
  Array array{.shape = {shape.begin(), shape.end()}};
  array.data.resize(*elementCount(array.shape));
  return array;
}

Attempt decodePicture(Bytes bytes, const Header& header, const DecodeOptions& options) {
  switch (header.kind) {
    case Kind::Jpeg: return decodeJpeg(bytes, options);
    case Kind::Png: return decodePng(bytes, header, options);
    case Kind::Gif: return decodeGif(bytes, header, options);
    case Kind::Bmp: return decodeBmp(bytes, header);
    default: return decodeWebP(bytes, header, options);
  }
}

}  // namespace rs
