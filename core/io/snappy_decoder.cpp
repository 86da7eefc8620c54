#include <algorithm>
#include <utility>

#include <snappy.h>

#include "core/io/decoder.h"

namespace rs {
namespace {

// TensorFlow's framing: a big-endian 32-bit size, then one raw Snappy block.
constexpr std::size_t kSizeBytes = 4;

/// The block's compressed bytes; nothing if the input ends first.
std::optional<Bytes> snappyBlock(Bytes input) {
  if (input.size() < kSizeBytes) return std::nullopt;
  const std::size_t size = __builtin_bswap32(load<std::uint32_t>(input.data()));
  return size <= input.size() - kSizeBytes ? std::optional(input.substr(kSizeBytes, size)) : std::nullopt;
}

/// Nothing if the block claims more than its bytes could give: three of them copy at most 64.
std::optional<std::size_t> unpackedSize(Bytes block) {
  std::size_t size = 0;
  const bool possible = snappy::GetUncompressedLength(block.data(), block.size(), &size) && size <= block.size() * 22;
  return possible ? std::optional(size) : std::nullopt;
}

class SnappyDecoder final : public Decoder {
 public:
  explicit SnappyDecoder(Bytes input) : input_(input) {}

  [[nodiscard]] std::size_t nextBlockSize() const override {
    const auto block = snappyBlock(input_.substr(position_));
    return block ? unpackedSize(*block).value_or(0) : 0;
  }

  DecodedBlock decode(char* out) override {
    const auto block = snappyBlock(input_.substr(position_));
    const auto size = block ? unpackedSize(*block) : std::nullopt;
    if (size && snappy::RawUncompress(block->data(), block->size(), out)) {
      position_ += kSizeBytes + block->size();
      return {.size = *size, .last = position_ == input_.size()};
    }
    const std::uint64_t start = std::exchange(position_, nextSoundBlock());
    const bool last = position_ == input_.size();
    const auto kind = !block && last ? StreamFault::Kind::CutShort : StreamFault::Kind::BadData;
    return {.fault = StreamFault{.kind = kind, .compressedOffset = start, .skipped = position_ - start}, .last = last};
  }

  [[nodiscard]] std::uint64_t compressedOffset() const override { return position_; }
  [[nodiscard]] std::string saveState() const override { return {}; }
  void restore(std::uint64_t compressedOffset, Bytes /*state*/) override {
    position_ = std::min<std::uint64_t>(compressedOffset, input_.size());
  }

 private:
  [[nodiscard]] std::uint64_t nextSoundBlock() const {
    // Trying only blocks of the usual size bounds the work at each place.
    constexpr std::size_t kUsualSize = 1 << 20;
    for (std::uint64_t at = position_ + 1; at < input_.size(); ++at) {
      if (input_[at] == 0 && startsLikeSnappy(input_.substr(at, kUsualSize))) return at;
    }
    return input_.size();
  }

  Bytes input_;
  std::uint64_t position_ = 0;
};

}  // namespace

std::unique_ptr<Decoder> makeSnappyDecoder(Bytes input) {
  return std::make_unique<SnappyDecoder>(input);
}

bool startsLikeSnappy(Bytes input) {
  const auto block = snappyBlock(input);
  return block && unpackedSize(*block).value_or(0) > 0 && snappy::IsValidCompressedBuffer(block->data(), block->size());
}

}  // namespace rs
