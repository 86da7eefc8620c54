#include "core/media/codecs/codec.h"

#include <algorithm>

namespace rs {

Result<Decoded> PictureCodec::decode(Bytes bytes, const Header& header, const DecodeOptions& options) const {
  Attempt attempt = decodePicture(bytes, header, options);
  if (attempt.nothing) return fail("the {} does not decode: {}", kindTitle(header.kind), attempt.decoded.complaint);
  attempt.decoded.orientation = header.orientation;
  return std::move(attempt.decoded);
}

void setShape(Header& header, std::initializer_list<std::int64_t> sizes) {
  std::ranges::copy(sizes, header.sizes.begin());
  header.rank = sizes.size();
  header.hasShape = true;
}

void setPicture(Header& header, std::int64_t frames, std::int64_t height, std::int64_t width, std::int64_t channels) {
  if (frames <= 0 || height <= 0 || width <= 0) return;
  if (frames > 1) {
    setShape(header, {frames, height, width, channels});
  } else {
    setShape(header, {height, width, channels});
  }
  if (header.storedChannels == 0) header.storedChannels = header.palette ? 1 : channels;
}

bool addAxis(Header& header, std::int64_t size) {
  if (header.rank == kMaxRank) {
    static_assert(kMaxRank == 16);
    header.fault = "it has more than 16 axes";
    header.unsupported = true;
    return false;
  }
  header.sizes[header.rank++] = size;
  return true;
}

void checkContentSize(Header& header) {
  std::uint64_t size = dtypeSize(header.dtype);
  bool overflows = false;
  for (const std::int64_t each : header.shape()) overflows |= __builtin_mul_overflow(size, each, &size);
  if (overflows || size != header.content.size()) header.fault = "its content is not the size that its shape needs";
}

std::uint8_t exifOrientation(Bytes tiff) {
  constexpr std::uint32_t kOrientationTag = 0x112;
  const std::endian order = tiff.starts_with("MM") ? std::endian::big : std::endian::little;
  const std::size_t table = numberAt(tiff, 4, 4, order);
  for (std::size_t i = 0, count = numberAt(tiff, table, 2, order); i < count; ++i) {
    const std::size_t entry = table + 2 + i * 12;
    if (numberAt(tiff, entry, 2, order) != kOrientationTag) continue;
    const std::uint32_t value = numberAt(tiff, entry + 8, 2, order);
    return value >= 1 && value <= 8 ? value : 1;
  }
  return 1;
}

Array emptyArray(const Header& header) {
  return {.dtype = header.dtype, .shape = {header.shape().begin(), header.shape().end()}};
}

Array blankPicture(const Header& header, const DecodeOptions& options) {
  const auto shape = options.targetSize != 0 ? header.shape().last(3) : header.shape();
  Array array{.shape = {shape.begin(), shape.end()}};
  array.data.resize(*elementCount(array.shape));
  return array;
}

}  // namespace rs
