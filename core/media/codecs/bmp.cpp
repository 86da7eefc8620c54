#include <algorithm>
#include <climits>
#include <memory>

#include <stb/stb_image.h>

#include "core/media/codecs/codec.h"

namespace rs {
namespace {

class BmpCodec final : public PictureCodec {
  [[nodiscard]] MediaFormat format() const override {
    return {.name = "bmp",
            .title = "BMP",
            .medium = Medium::Picture,
            .magic = "BM",
            .tensorFlowOps = {"decode_image", "decode_bmp"},
            .convertsToGrey = false};
  }

  [[nodiscard]] bool sniff(Bytes bytes) const override {
    constexpr std::array<std::uint32_t, 7> kInfoSizes{12, 40, 52, 56, 64, 108, 124};
    return std::ranges::count(kInfoSizes, numberAt(bytes, 14, 4)) != 0;
  }

  void probe(Bytes bytes, Header& header) const override {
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

  [[nodiscard]] Attempt decodePicture(Bytes bytes, const Header& header,
                                      const DecodeOptions& /*options*/) const override {
    const auto channels = static_cast<int>(header.sizes[2]);
    int width = 0;
    int height = 0;
    const std::unique_ptr<stbi_uc, decltype(&stbi_image_free)> pixels(
        stbi_load_from_memory(unsignedData(bytes), static_cast<int>(std::min<std::size_t>(bytes.size(), INT_MAX)),
                              &width, &height, nullptr, channels),
        stbi_image_free);
    if (!pixels) return {.decoded = {.complaint = "this kind of BMP is damaged or is not read"}, .rejected = true};

    Attempt attempt{.decoded = {.array = {.shape = {height, width, channels}}}, .nothing = false};
    Array& array = attempt.decoded.array;
    array.data.assign(reinterpret_cast<const char*>(pixels.get()), *elementCount(array.shape));
    // stb fills in missing rows silently, while TensorFlow wants exactly the rows and nothing else.
    const std::size_t needed = (std::size_t{header.sampleBits} * width + 31) / 32 * 4 * height;
    if (header.sampleBits != 8 && header.sampleBits != 24 && header.sampleBits != 32) {
      attempt.decoded.complaint = fmt::format("TensorFlow reads 8, 24 or 32 bits a pixel, not {}", header.sampleBits);
    } else if (header.content.size() != needed) {
      attempt.decoded.complaint = fmt::format("its rows need {} bytes, and it has {}", needed, header.content.size());
    }
    attempt.rejected = !attempt.decoded.complaint.empty();
    return attempt;
  }

  /// TensorFlow ignores the palette.
  [[nodiscard]] std::int64_t tensorFlowChannels(const Header& header) const override { return header.sampleBits / 8; }
};

}  // namespace

const Codec& codecBmp() {
  static const BmpCodec codec;
  return codec;
}

}  // namespace rs
