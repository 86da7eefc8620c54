#include "core/media/codecs/picture_headers.h"

#include <algorithm>

#include <webp/decode.h>

namespace rs {
namespace {

using std::string_view_literals::operator""sv;

constexpr std::string_view kHeaderCut = "its header is cut off or damaged";

/// The unsigned number in `size` bytes at `at`, or 0 past the end.
std::uint32_t numberAt(Bytes bytes, std::size_t at, std::size_t size, std::endian order = std::endian::little) {
  if (at + size > bytes.size()) return 0;
  std::uint32_t number = 0;
  for (std::size_t i = 0; i < size; ++i) {
    number = number << 8 | unsignedData(bytes)[at + (order == std::endian::big ? i : size - 1 - i)];
  }
  return number;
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

void probeJpeg(Bytes bytes, Header& header) {
  for (std::size_t at = 2; (at = bytes.find('\xFF', at)) != Bytes::npos && at + 4 <= bytes.size();) {
    const std::uint8_t marker = unsignedData(bytes)[at + 1];
    if (marker == 0xFF || marker <= 1 || (marker >= 0xD0 && marker <= 0xD8)) {
      ++at;
      continue;
    }
    const std::size_t length = std::max(2U, numberAt(bytes, at + 2, 2, std::endian::big));
    const Bytes segment = bytes.substr(at + 4, length - 2);
    if (marker == 0xDA || marker == 0xD9) return;
    if (marker == 0xE1 && segment.starts_with("Exif\0\0"sv)) header.orientation = exifOrientation(segment.substr(6));
    const bool startsFrame = marker >> 4 == 0xC && marker != 0xC4 && marker != 0xC8 && marker != 0xCC;
    if (startsFrame && segment.size() >= 6) {
      header.storedChannels = segment[5];
      header.cmyk = header.storedChannels == 4;
      setPicture(header, 1, numberAt(segment, 1, 2, std::endian::big), numberAt(segment, 3, 2, std::endian::big),
                 header.storedChannels == 1 ? 1 : 3);
      return;
    }
    at += 2 + length;
  }
}

void probePng(Bytes bytes, Header& header) {
  constexpr std::array<std::uint8_t, 7> kChannelsOfColourType{1, 0, 3, 3, 2, 0, 4};
  if (bytes.size() < 26 || bytes.substr(12, 4) != "IHDR") return;
  const std::uint8_t colourType = bytes[25];
  if (colourType >= kChannelsOfColourType.size() || kChannelsOfColourType[colourType] == 0) return;
  std::int64_t channels = kChannelsOfColourType[colourType];
  header.palette = colourType == 3;
  header.dtype = bytes[24] == 16 ? DType::UInt16 : DType::UInt8;
  for (std::size_t at = 8; at + 8 <= bytes.size();) {
    const std::size_t length = numberAt(bytes, at, 4, std::endian::big);
    const Bytes name = bytes.substr(at + 4, 4);
    if (name == "IDAT") break;
    if (name == "tRNS" && header.palette) channels = 4;
    if (name == "eXIf") header.orientation = exifOrientation(bytes.substr(at + 8, length));
    at += length + 12;
  }
  setPicture(header, 1, numberAt(bytes, 20, 4, std::endian::big), numberAt(bytes, 16, 4, std::endian::big), channels);
}

void probeGif(Bytes bytes, Header& header) {
  const auto paletteSize = [&](std::size_t flagsAt) {
    const std::uint32_t flags = numberAt(bytes, flagsAt, 1);
    return (flags & 0x80) != 0 ? std::size_t{6} << (flags & 7) : 0;
  };
  // As in TensorFlow, the size is that of the largest frame and not of the screen.
  std::int64_t frames = 0;
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  for (std::size_t at = 13 + paletteSize(10); at < bytes.size(); ++at) {
    if (bytes[at] == ',' && at + 10 <= bytes.size()) {
      ++frames;
      width = std::max(width, numberAt(bytes, at + 5, 2));
      height = std::max(height, numberAt(bytes, at + 7, 2));
      at += 11 + paletteSize(at + 9);
    } else if (bytes[at] == '!') {
      at += 2;
    } else {
      break;
    }
    while (const std::uint32_t block = numberAt(bytes, at, 1)) at += block + 1;
  }
  header.palette = true;
  setPicture(header, frames, height, width, 3);
}

void probeBmp(Bytes bytes, Header& header) {
  const std::size_t infoSize = numberAt(bytes, 14, 4);
  const bool old = infoSize == 12;
  const std::int64_t width = static_cast<std::int32_t>(numberAt(bytes, 18, old ? 2 : 4));
  const std::int64_t height = static_cast<std::int32_t>(old ? numberAt(bytes, 20, 2) : numberAt(bytes, 22, 4));
  const std::uint32_t bits = numberAt(bytes, old ? 24 : 28, 2);
  const std::size_t start = numberAt(bytes, 10, 4);
  bool grey = bits == 8;
  for (std::uint32_t i = 0; grey && i < 256; ++i) grey = numberAt(bytes, 14 + infoSize + i * 4, 3) == i * 0x010101;
  header.palette = bits <= 8 && !grey;
  header.sampleBits = std::min(bits, 255U);
  header.content = bytes.substr(std::min(start, bytes.size()));
  const int colours = bits == 32 ? 4 : 3;
  setPicture(header, 1, std::abs(height), width, grey ? 1 : colours);
}

void probeWebP(Bytes bytes, Header& header) {
  WebPBitstreamFeatures features;
  if (WebPGetFeatures(unsignedData(bytes), bytes.size(), &features) != VP8_STATUS_OK) return;
  std::int64_t frames = 0;
  for (std::size_t at = 12; at + 8 <= bytes.size();) {
    const std::size_t length = numberAt(bytes, at + 4, 4);
    if (bytes.substr(at, 4) == "ANMF") ++frames;
    if (bytes.substr(at, 4) == "EXIF") header.orientation = exifOrientation(bytes.substr(at + 8, length));
    at += 8 + length + length % 2;
  }
  const bool animated = features.has_animation != 0;
  setPicture(header, animated ? frames : 1, features.height, features.width,
             animated || features.has_alpha != 0 ? 4 : 3);
}

}  // namespace

void setShape(Header& header, std::initializer_list<std::int64_t> sizes) {
  std::ranges::copy(sizes, header.sizes.begin());
  header.rank = sizes.size();
  header.hasShape = true;
}

Kind sniffPicture(Bytes bytes) {
  if (bytes.starts_with("\xFF\xD8\xFF") && numberAt(bytes, 3, 1) >= 0xC0) {
    // Bright raw pixels can start with the same three bytes, but then no second marker follows the first segment.
    const std::size_t next = 4 + numberAt(bytes, 4, 2, std::endian::big);
    const bool named = bytes.size() >= 10 && (bytes.substr(6, 4) == "JFIF" || bytes.substr(6, 4) == "Exif");
    if (named || numberAt(bytes, next, 1) == 0xFF || numberAt(bytes, 4, 1) == 0) return Kind::Jpeg;
    Header header;
    probeJpeg(bytes, header);
    return header.hasShape && header.storedChannels <= 4 ? Kind::Jpeg : Kind::Unknown;
  }
  if (bytes.starts_with("\x89PNG\r\n\x1A\n")) return Kind::Png;
  if (bytes.starts_with("GIF87a") || bytes.starts_with("GIF89a")) return Kind::Gif;
  if (bytes.size() >= 12 && bytes.starts_with("RIFF") && bytes.substr(8, 4) == "WEBP") return Kind::WebP;
  constexpr std::array<std::uint32_t, 7> kBmpInfoSizes{12, 40, 52, 56, 64, 108, 124};
  if (bytes.starts_with("BM") && std::ranges::count(kBmpInfoSizes, numberAt(bytes, 14, 4)) != 0) return Kind::Bmp;
  return Kind::Unknown;
}

void probePicture(Bytes bytes, Header& header) {
  switch (header.kind) {
    case Kind::Jpeg: probeJpeg(bytes, header); break;
    case Kind::Png: probePng(bytes, header); break;
    case Kind::Gif: probeGif(bytes, header); break;
    case Kind::Bmp: probeBmp(bytes, header); break;
    default: probeWebP(bytes, header); break;
  }
  if (!header.hasShape) header.fault = kHeaderCut;
}

}  // namespace rs
