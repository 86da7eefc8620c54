#include <algorithm>
#include <csetjmp>

#include <png.h>

#include "core/media/codecs/codec.h"

namespace rs {
namespace {

/// libpng reports a failure by a long jump, so everything with a destructor lives here and not on the stack between.
class PngDecoder {
 public:
  explicit PngDecoder(Bytes bytes)
      : rest_(bytes),
        png_(png_create_read_struct(PNG_LIBPNG_VER_STRING, this, onError, [](png_structp, const char*) {})),
        info_(png_create_info_struct(png_)) {}
  PngDecoder(const PngDecoder&) = delete;
  PngDecoder& operator=(const PngDecoder&) = delete;
  ~PngDecoder() { png_destroy_read_struct(&png_, &info_, nullptr); }

  Attempt run(const Header& header, const DecodeOptions& options) {
    if (info_ == nullptr) throw std::bad_alloc();
    if (setjmp(png_jmpbuf(png_)) == 0) read(header, options);
    return std::move(attempt_);
  }

 private:
  static void onError(png_structp png, const char* message) {
    Attempt& attempt = static_cast<PngDecoder*>(png_get_error_ptr(png))->attempt_;
    attempt.decoded.complaint = message;
    // The libpng in TensorFlow forgives a bad checksum on the empty last chunk.
    attempt.rejected = attempt.decoded.complaint != "IEND: CRC error";
    png_longjmp(png, 1);
  }

  static void supply(png_structp png, png_bytep into, std::size_t size) {
    Bytes& rest = static_cast<PngDecoder*>(png_get_io_ptr(png))->rest_;
    if (size > rest.size()) png_error(png, "Premature end of PNG file");
    std::memcpy(into, rest.data(), size);
    rest.remove_prefix(size);
  }

  [[gnu::noinline]] void read(const Header& header, const DecodeOptions& options) {
    png_set_read_fn(png_, this, supply);
    // Small pieces, so that a picture that is cut off gives the rows before the cut.
    png_set_compression_buffer_size(png_, std::clamp<std::size_t>(rest_.size() / 64, 64, 8192));
    png_read_info(png_, info_);
    if (options.paletteIndices) {
      png_set_packing(png_);
    } else if (header.palette) {
      png_set_palette_to_rgb(png_);
    } else if (png_get_bit_depth(png_, info_) < 8) {
      png_set_expand_gray_1_2_4_to_8(png_);
    }
    png_set_swap(png_);
    const int passes = png_set_interlace_handling(png_);
    png_read_update_info(png_, info_);

    Array& array = attempt_.decoded.array;
    const std::size_t height = png_get_image_height(png_, info_);
    const std::size_t rowSize = png_get_rowbytes(png_, info_);
    array.dtype = header.dtype;
    array.shape = {static_cast<std::int64_t>(height), png_get_image_width(png_, info_), png_get_channels(png_, info_)};
    array.data.resize(rowSize * height);
    for (int pass = 0; pass < passes; ++pass) {
      for (std::size_t y = 0; y < height; ++y) {
        png_read_row(png_, reinterpret_cast<png_bytep>(array.data.data()) + y * rowSize, nullptr);
        attempt_.nothing = false;
      }
    }
    png_read_end(png_, info_);
  }

  Bytes rest_;
  Attempt attempt_;
  png_structp png_;
  png_infop info_;
};

class PngCodec final : public PictureCodec {
  [[nodiscard]] MediaFormat format() const override {
    return {.name = "png",
            .title = "PNG",
            .medium = Medium::Picture,
            .magic = "\x89PNG\r\n\x1A\n",
            .tensorFlowOps = {"decode_image", "decode_jpeg", "decode_png", "decode_gif"}};
  }

  void probe(Bytes bytes, Header& header) const override {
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

  [[nodiscard]] Attempt decodePicture(Bytes bytes, const Header& header, const DecodeOptions& options) const override {
    return PngDecoder(bytes).run(header, options);
  }
};

}  // namespace

const Codec& codecPng() {
  static const PngCodec codec;
  return codec;
}

}  // namespace rs
