#include <cstdarg>
#include <cstdio>
#include <memory>

#include <tiffio.h>

#include "core/media/codecs/codec.h"

namespace rs {
namespace {

/// The first directory of a TIFF file, read in place.
class TiffDirectory {
 public:
  explicit TiffDirectory(Bytes bytes)
      : bytes_(bytes), order_(bytes[0] == 'M' ? std::endian::big : std::endian::little) {}

  [[nodiscard]] bool isBigTiff() const { return numberAt(bytes_, 2, 2, order_) == 43; }

  /// The tag's first value.
  [[nodiscard]] std::uint32_t value(std::uint32_t tag, std::uint32_t fallback) const {
    constexpr std::size_t kEntrySize = 12;
    const std::size_t start = numberAt(bytes_, 4, 4, order_);
    const std::size_t end = std::min(bytes_.size(), start + 2 + kEntrySize * numberAt(bytes_, start, 2, order_));
    for (std::size_t at = start + 2; at + kEntrySize <= end; at += kEntrySize) {
      if (numberAt(bytes_, at, 2, order_) != tag) continue;
      const std::size_t size = numberAt(bytes_, at + 2, 2, order_) == TIFF_SHORT ? 2 : 4;
      const bool inEntry = size * numberAt(bytes_, at + 4, 4, order_) <= 4;
      return numberAt(bytes_, inEntry ? at + 8 : numberAt(bytes_, at + 8, 4, order_), size, order_);
    }
    return fallback;
  }

  /// Nothing for a palette, packed bits, inks and the like, which are converted to 8-bit RGB.
  [[nodiscard]] std::optional<DType> storedDType() const {
    constexpr std::array<std::array<std::optional<DType>, 4>, 3> kDTypes{
        {{DType::UInt8, DType::UInt16, DType::UInt32, DType::UInt64},
         {DType::Int8, DType::Int16, DType::Int32, DType::Int64},
         {std::nullopt, DType::Float16, DType::Float32, DType::Float64}}};
    const std::uint32_t photometric = value(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
    const std::uint32_t bits = value(TIFFTAG_BITSPERSAMPLE, 1);
    const std::uint32_t format = value(TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT) - 1;
    const bool plain = photometric == PHOTOMETRIC_MINISBLACK || photometric == PHOTOMETRIC_RGB;
    if (!plain || format >= kDTypes.size() || bits < 8 || bits > 64 || !std::has_single_bit(bits)) return std::nullopt;
    return kDTypes[format][std::countr_zero(bits / 8)];
  }

 private:
  Bytes bytes_;
  std::endian order_;
};

/// libtiff over bytes in memory, keeping its first complaint.
class TiffReader {
 public:
  explicit TiffReader(Bytes bytes) : bytes_(bytes) {
    const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(TIFFOpenOptionsAlloc(),
                                                                                   TIFFOpenOptionsFree);
    TIFFOpenOptionsSetMaxSingleMemAlloc(options.get(), kMaxDecodedBytes);
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), keepError, this);
    TIFFOpenOptionsSetWarningHandlerExtR(
        options.get(), [](TIFF*, void*, const char*, const char*, va_list) { return 1; }, nullptr);
    tiff_.reset(TIFFClientOpenExt(
        "", "rm", this, read, [](thandle_t, void*, tmsize_t) -> tmsize_t { return -1; }, seek,
        [](thandle_t) { return 0; },
        [](thandle_t self) -> toff_t { return static_cast<TiffReader*>(self)->bytes_.size(); }, nullptr, nullptr,
        options.get()));
  }

  /// `array` is blank, in the header's shape.
  bool readInto(Array& array, bool asStored) { return tiff_ && (asStored ? readStored(array) : readAsRgb(array)); }

  std::string complaint;

 private:
  static int keepError(TIFF* /*tiff*/, void* self, const char* /*module*/, const char* format, va_list arguments) {
    std::array<char, 200> text{};
    std::vsnprintf(text.data(), text.size(), format, arguments);
    if (std::string& kept = static_cast<TiffReader*>(self)->complaint; kept.empty()) kept = text.data();
    return 1;
  }

  static tmsize_t read(thandle_t handle, void* into, tmsize_t size) {
    auto& self = *static_cast<TiffReader*>(handle);
    const std::size_t copied =
        self.bytes_.copy(static_cast<char*>(into), size, std::min<std::size_t>(self.at_, self.bytes_.size()));
    self.at_ += copied;
    return static_cast<tmsize_t>(copied);
  }

  static toff_t seek(thandle_t handle, toff_t offset, int whence) {
    auto& self = *static_cast<TiffReader*>(handle);
    return self.at_ = offset + (whence == SEEK_SET ? 0 : whence == SEEK_CUR ? self.at_ : self.bytes_.size());
  }

  bool readAsRgb(Array& array) {
    std::vector<std::uint32_t> pixels(array.data.size() / 3);
    if (TIFFReadRGBAImageOriented(tiff_.get(), array.shape[1], array.shape[0], pixels.data(), ORIENTATION_TOPLEFT, 1) ==
        0)
      return false;
    for (std::size_t pixel = 0; pixel < pixels.size(); ++pixel) std::memcpy(&array.data[3 * pixel], &pixels[pixel], 3);
    return true;
  }

  /// A strip is a tile as wide as the picture. Each holds all channels, or one.
  bool readStored(Array& array) {
    TIFF* const tiff = tiff_.get();
    const std::size_t height = array.shape[0];
    const std::size_t width = array.shape[1];
    const std::size_t channels = array.shape[2];
    const bool tiled = TIFFIsTiled(tiff) != 0;
    std::uint32_t tileWidth = width;
    std::uint32_t tileHeight = 0;
    std::uint16_t planar = PLANARCONFIG_CONTIG;
    if (tiled) TIFFGetField(tiff, TIFFTAG_TILEWIDTH, &tileWidth);
    TIFFGetFieldDefaulted(tiff, tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, &tileHeight);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_PLANARCONFIG, &planar);
    if (!tiled) tileHeight = std::min<std::size_t>(tileHeight, height);
    const std::size_t planes = planar == PLANARCONFIG_SEPARATE ? channels : 1;
    const std::size_t cell = dtypeSize(array.dtype) * channels / planes;
    const auto size = elementCount({tileWidth, tileHeight, static_cast<std::int64_t>(cell)});
    if (!size || *size == 0 || *size > 4 * array.data.size() + (16 << 20)) return false;
    std::string tile(*size, '\0');
    std::uint32_t number = 0;
    for (std::size_t plane = 0; plane < planes; ++plane) {
      for (std::size_t top = 0; top < height; top += tileHeight) {
        for (std::size_t left = 0; left < width; left += tileWidth) {
          if ((tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip)(tiff, number++, tile.data(), std::ssize(tile)) < 0)
            return false;
          for (std::size_t y = top; y < std::min(height, top + tileHeight); ++y) {
            for (std::size_t x = left; x < std::min(width, left + tileWidth); ++x)
              std::memcpy(&array.data[((y * width + x) * planes + plane) * cell],
                          &tile[((y - top) * tileWidth + x - left) * cell], cell);
          }
        }
      }
    }
    return true;
  }

  Bytes bytes_;
  toff_t at_ = 0;
  std::unique_ptr<TIFF, decltype(&TIFFClose)> tiff_{nullptr, TIFFClose};
};

/// Only the first page is read.
class TiffCodec final : public PictureCodec {
  [[nodiscard]] MediaFormat format() const override {
    return {.name = "tiff",
            .title = "TIFF",
            .medium = Medium::Picture,
            .aliases = {"tif"},
            .firstBytes = "IM",
            .unboundedRatio = true};
  }

  /// Its magic depends on its byte order.
  [[nodiscard]] bool sniff(Bytes bytes) const override {
    using namespace std::string_view_literals;
    const Bytes magic = bytes.substr(0, 4);
    return magic == "II*\0"sv || magic == "MM\0*"sv || bytes.starts_with("II+\0\x08\0\0\0"sv) ||
           bytes.starts_with("MM\0+\0\x08\0\0"sv);
  }

  void probe(Bytes bytes, Header& header) const override {
    const TiffDirectory directory(bytes);
    if (directory.isBigTiff()) {
      header.fault = "BigTIFF is not read";
      header.unsupported = true;
      return;
    }
    const auto stored = directory.storedDType();
    const std::uint32_t channels = stored ? directory.value(TIFFTAG_SAMPLESPERPIXEL, 1) : 3;
    header.dtype = stored.value_or(DType::UInt8);
    if (channels > 0 && channels <= UINT8_MAX)
      setPicture(header, 1, directory.value(TIFFTAG_IMAGELENGTH, 0), directory.value(TIFFTAG_IMAGEWIDTH, 0), channels);
  }

  [[nodiscard]] Attempt decodePicture(Bytes bytes, const Header& header,
                                      const DecodeOptions& /*options*/) const override {
    Attempt attempt{.decoded = {.array = emptyArray(header)}};
    Array& array = attempt.decoded.array;
    array.data.resize(*elementCount(array.shape) * dtypeSize(array.dtype));
    TiffReader reader(bytes);
    attempt.nothing = attempt.rejected = !reader.readInto(array, TiffDirectory(bytes).storedDType().has_value());
    if (attempt.rejected) attempt.decoded.complaint = reader.complaint.empty() ? "it is damaged" : reader.complaint;
    return attempt;
  }
};

}  // namespace

const Codec& codecTiff() {
  static const TiffCodec codec;
  return codec;
}

}  // namespace rs
