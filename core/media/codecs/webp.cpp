#include <memory>

#include <webp/decode.h>
#include <webp/demux.h>

#include "core/media/codecs/codec.h"

namespace rs {
namespace {

void decodeStillWebP(Bytes bytes, Attempt& attempt) {
  const Geometry geometry = *attempt.decoded.geometry();
  std::string& data = attempt.decoded.array.data;
  // The incremental decoder gives the rows before a cut, where the plain one gives nothing.
  const std::unique_ptr<WebPIDecoder, decltype(&WebPIDelete)> decoder(
      WebPINewRGB(geometry.channels == 4 ? MODE_RGBA : MODE_RGB, reinterpret_cast<std::uint8_t*>(data.data()),
                  data.size(), static_cast<int>(geometry.width * geometry.channels)),
      WebPIDelete);
  const VP8StatusCode status = WebPIUpdate(decoder.get(), unsignedData(bytes), bytes.size());
  int rows = 0;
  WebPIDecGetRGB(decoder.get(), &rows, nullptr, nullptr, nullptr);
  attempt.nothing = status != VP8_STATUS_OK && rows <= 0;
  if (status == VP8_STATUS_OK) return;
  attempt.decoded.complaint = status == VP8_STATUS_SUSPENDED ? "it ends too soon" : "its data is damaged";
}

void decodeAnimatedWebP(Bytes bytes, Attempt& attempt) {
  const Geometry geometry = *attempt.decoded.geometry();
  const WebPData data{unsignedData(bytes), bytes.size()};
  const std::unique_ptr<WebPAnimDecoder, decltype(&WebPAnimDecoderDelete)> decoder(WebPAnimDecoderNew(&data, nullptr),
                                                                                   WebPAnimDecoderDelete);
  const std::size_t frameSize = geometry.height * geometry.width * 4;
  for (std::size_t frame = 0; frame < geometry.frames; ++frame) {
    std::uint8_t* pixels = nullptr;
    int time = 0;
    if (!decoder || WebPAnimDecoderGetNext(decoder.get(), &pixels, &time) == 0) {
      attempt.decoded.complaint = fmt::format("frame {} is damaged or cut off", frame);
      return;
    }
    std::memcpy(attempt.decoded.array.data.data() + frame * frameSize, pixels, frameSize);
    attempt.nothing = false;
  }
}

class WebPCodec final : public PictureCodec {
  [[nodiscard]] MediaFormat format() const override {
    return {.name = "webp", .title = "WebP", .medium = Medium::Picture, .magic = "RIFF", .unboundedRatio = true};
  }

  [[nodiscard]] bool sniff(Bytes bytes) const override { return bytes.size() >= 12 && bytes.substr(8, 4) == "WEBP"; }

  void probe(Bytes bytes, Header& header) const override {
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

  [[nodiscard]] Attempt decodePicture(Bytes bytes, const Header& header, const DecodeOptions& options) const override {
    Attempt attempt{.decoded = {.array = blankPicture(header, options)}};
    WebPBitstreamFeatures features{};
    WebPGetFeatures(unsignedData(bytes), bytes.size(), &features);
    if (features.has_animation != 0) {
      decodeAnimatedWebP(bytes, attempt);
    } else {
      decodeStillWebP(bytes, attempt);
    }
    attempt.rejected = !attempt.decoded.complaint.empty();
    return attempt;
  }
};

}  // namespace

const Codec& codecWebP() {
  static const WebPCodec codec;
  return codec;
}

}  // namespace rs
