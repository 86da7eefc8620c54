#include <algorithm>
#include <array>
#include <memory>

#include <gif_lib.h>

#include "core/media/codecs/codec.h"

namespace rs {
namespace {

/// Draws each frame over the one before, as TensorFlow does: it ignores how a frame asks to be disposed of.
class GifDecoder {
 public:
  GifDecoder(GifFileType& file, Attempt& attempt)
      : file_(file), attempt_(attempt), geometry_(*attempt.decoded.geometry()) {}

  /// False at the first thing that does not decode.
  bool readFrames(bool firstOnly) {
    for (GifRecordType type{}; type != TERMINATE_RECORD_TYPE;) {
      if (DGifGetRecordType(&file_, &type) != GIF_OK) return false;
      if (type == EXTENSION_RECORD_TYPE && !readExtension()) return false;
      if (type != IMAGE_DESC_RECORD_TYPE) continue;
      if (!readFrame()) return false;
      if (firstOnly) break;
    }
    return true;
  }

  /// TensorFlow settles for the frames before a fault, if there are any.
  [[nodiscard]] bool finishedFrame() const { return finishedFrame_; }

 private:
  bool readExtension() {
    int code = 0;
    GifByteType* block = nullptr;
    if (DGifGetExtension(&file_, &code, &block) != GIF_OK) return false;
    GraphicsControlBlock control;
    if (code == GRAPHICS_EXT_FUNC_CODE && block != nullptr &&
        DGifExtensionToGCB(block[0], block + 1, &control) == GIF_OK) {
      transparent_ = control.TransparentColor;
    }
    while (block != nullptr) {
      if (DGifGetExtensionNext(&file_, &block) != GIF_OK) return false;
    }
    return true;
  }

  bool readFrame() {
    if (DGifGetImageDesc(&file_) != GIF_OK || frame_ == geometry_.frames || file_.Image.Width <= 0) return false;
    const std::size_t frameSize = geometry_.height * geometry_.width * 3;
    char* pixels = attempt_.decoded.array.data.data() + frame_ * frameSize;
    if (frame_++ > 0) std::memcpy(pixels, pixels - frameSize, frameSize);

    struct Pass {
      int first, step;
    };
    constexpr std::array<Pass, 5> kPasses{{{0, 1}, {0, 8}, {4, 8}, {2, 4}, {1, 2}}};
    line_.resize(file_.Image.Width);
    for (const Pass pass : file_.Image.Interlace ? std::span(kPasses).subspan(1) : std::span(kPasses).first(1)) {
      for (int y = pass.first; y < file_.Image.Height; y += pass.step) {
        if (DGifGetLine(&file_, line_.data(), file_.Image.Width) != GIF_OK) return false;
        if (!drawLine(pixels, file_.Image.Top + y)) return false;
      }
    }
    transparent_ = NO_TRANSPARENT_COLOR;
    finishedFrame_ = true;
    return true;
  }

  bool drawLine(char* pixels, std::size_t y) {
    const ColorMapObject* colours = file_.Image.ColorMap != nullptr ? file_.Image.ColorMap : file_.SColorMap;
    const std::size_t left = file_.Image.Left;
    for (std::size_t i = 0; y < geometry_.height && i < line_.size() && left + i < geometry_.width; ++i) {
      if (line_[i] == transparent_) continue;
      if (colours == nullptr || line_[i] >= colours->ColorCount) {
        attempt_.decoded.complaint = "a pixel's colour is not in the palette";
        attempt_.rejected = true;
        return false;
      }
      std::memcpy(pixels + geometry_.indexOf(0, y, left + i, 0), &colours->Colors[line_[i]], 3);
    }
    attempt_.nothing = false;
    return true;
  }

  GifFileType& file_;
  Attempt& attempt_;
  Geometry geometry_;
  std::vector<GifPixelType> line_;
  std::size_t frame_ = 0;
  bool finishedFrame_ = false;
  int transparent_ = NO_TRANSPARENT_COLOR;
};

int supplyGif(GifFileType* file, GifByteType* into, int wanted) {
  Bytes& rest = *static_cast<Bytes*>(file->UserData);
  const std::size_t size = rest.copy(reinterpret_cast<char*>(into), wanted);
  rest.remove_prefix(size);
  return static_cast<int>(size);
}

std::string gifComplaint(int error) {
  const char* text = GifErrorString(error);
  return text != nullptr ? text : "a frame is damaged";
}

class GifCodec final : public PictureCodec {
  [[nodiscard]] MediaFormat format() const override {
    return {.name = "gif",
            .title = "GIF",
            .medium = Medium::Picture,
            .magic = "GIF8",
            .tensorFlowOps = {"decode_image", "decode_jpeg", "decode_png", "decode_gif"},
            .convertsToGrey = false,
            .convertsToRgba = false,
            .hasFrameAxis = true};
  }

  [[nodiscard]] bool sniff(Bytes bytes) const override {
    return bytes.starts_with("GIF87a") || bytes.starts_with("GIF89a");
  }

  void probe(Bytes bytes, Header& header) const override {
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

  [[nodiscard]] Attempt decodePicture(Bytes bytes, const Header& header, const DecodeOptions& options) const override {
    int error = 0;
    const auto close = [](GifFileType* file) { DGifCloseFile(file, nullptr); };
    const std::unique_ptr<GifFileType, decltype(close)> file(DGifOpen(&bytes, supplyGif, &error));
    if (!file) return {.decoded = {.complaint = gifComplaint(error)}, .rejected = true};
    Attempt attempt{.decoded = {.array = blankPicture(header, options)}};
    GifDecoder decoder(*file, attempt);
    if (!decoder.readFrames(options.targetSize != 0) && !attempt.rejected) {
      attempt.decoded.complaint = gifComplaint(file->Error);
      attempt.rejected = !decoder.finishedFrame();
    }
    return attempt;
  }
};

}  // namespace

const Codec& codecGif() {
  static const GifCodec codec;
  return codec;
}

}  // namespace rs
