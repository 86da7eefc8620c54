#include <algorithm>
#include <csetjmp>

#include <png.h>

#include "core/media/codecs/codecs.h"
#include "core/media/render/render.h"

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

}  // namespace

Attempt decodePng(Bytes bytes, const Header& header, const DecodeOptions& options) {
  return PngDecoder(bytes).run(header, options);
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
  for (std::size_t i = 0; i < bitmap.rgba.size() / 4; ++i) {
    std::copy_n(&bitmap.rgba[i * 4], channels, &pixels[i * channels]);
  }
  std::string encoded(PNG_IMAGE_PNG_SIZE_MAX(image), '\0');
  png_alloc_size_t size = encoded.size();
  if (png_image_write_to_memory(&image, encoded.data(), &size, 0, pixels.data(), 0, nullptr) == 0) {
    return fail("cannot make a PNG of {}×{}: {}", bitmap.height, bitmap.width, image.message);
  }
  encoded.resize(size);
  return encoded;
}

}  // namespace rs
