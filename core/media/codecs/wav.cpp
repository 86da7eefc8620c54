#include "core/media/codecs/codec.h"

namespace rs {
namespace {

std::optional<DType> sampleDType(std::uint16_t encoding, std::uint16_t bits) {
  constexpr std::uint16_t kIntegers = 1;
  constexpr std::uint16_t kFloats = 3;
  if (encoding == kFloats && (bits == 32 || bits == 64)) return bits == 32 ? DType::Float32 : DType::Float64;
  if (encoding == kIntegers && (bits == 8 || bits == 16)) return bits == 8 ? DType::UInt8 : DType::Int16;
  if (encoding == kIntegers && (bits == 24 || bits == 32)) return DType::Int32;
  return std::nullopt;
}

void widenSamples(Bytes packed, std::size_t count, Array& array) {
  array.data.reserve(count * 4);
  for (std::size_t i = 0; i < count; ++i) {
    const std::int32_t high = load<std::int8_t>(&packed[i * 3 + 2]);
    appendRaw(array.data, high * 65536 + load<std::uint16_t>(&packed[i * 3]));
  }
}

class WavCodec final : public Codec {
  [[nodiscard]] MediaFormat format() const override {
    return {.name = "wav", .title = "WAV", .medium = Medium::Sound, .magic = "RIFF", .tensorFlowOps = {"decode_wav"}};
  }

  [[nodiscard]] bool sniff(Bytes bytes) const override { return bytes.size() >= 12 && bytes.substr(8, 4) == "WAVE"; }

  void probe(Bytes bytes, Header& header) const override {
    constexpr std::uint16_t kExtensible = 0xFFFE;
    Bytes layout;
    std::size_t length = 0;
    for (std::size_t at = 12; at + 8 <= bytes.size() && header.content.data() == nullptr;
         at += 8 + length + length % 2) {
      length = load<std::uint32_t>(&bytes[at + 4]);
      if (bytes.substr(at, 4) == "fmt ") layout = bytes.substr(at + 8, length);
      if (bytes.substr(at, 4) == "data") header.content = bytes.substr(at + 8, length);
    }
    if (layout.size() < 16 || header.content.data() == nullptr) return;
    auto encoding = load<std::uint16_t>(layout.data());
    if (encoding == kExtensible && layout.size() >= 26) encoding = load<std::uint16_t>(&layout[24]);
    const auto channels = load<std::uint16_t>(&layout[2]);
    const auto bits = load<std::uint16_t>(&layout[14]);
    const auto dtype = sampleDType(encoding, bits);
    header.sampleRate = load<std::uint32_t>(&layout[4]);
    if (channels == 0 || header.sampleRate == 0) return;
    if (!dtype) {
      header.fault = "its samples are compressed, and only PCM is read";
      header.unsupported = true;
      return;
    }
    header.dtype = *dtype;
    header.sampleBits = bits;
    setShape(header, {static_cast<std::int64_t>(header.content.size() / (bits / 8) / channels), channels});
    header.fault = header.content.size() < length ? "it has fewer samples than its header states" : "";
  }

  [[nodiscard]] Result<Decoded> decode(Bytes /*bytes*/, const Header& header,
                                       const DecodeOptions& /*options*/) const override {
    Array array = emptyArray(header);
    const std::size_t count = *elementCount(array.shape);
    if (header.sampleBits == 24) {
      widenSamples(header.content, count, array);
    } else {
      array.data = header.content.substr(0, count * dtypeSize(array.dtype));
    }
    return Decoded{.array = std::move(array), .complaint = std::string(header.fault), .sampleRate = header.sampleRate};
  }
};

}  // namespace

const Codec& codecWav() {
  static const WavCodec codec;
  return codec;
}

}  // namespace rs
