#include <algorithm>
#include <utility>

#include <snappy-sinksource.h>
#include <snappy.h>

#include "core/io/decoder.h"

namespace rs {
namespace {

// TensorFlow's framing: a big-endian 32-bit size, then one raw Snappy block.
constexpr std::size_t kSizeBytes = 4;
// Three bytes copy at most 64.
constexpr std::size_t kMostGrowth = 22;

/// The block's compressed bytes; nothing if the input ends first.
std::optional<Bytes> snappyBlock(Bytes input) {
  if (input.size() < kSizeBytes) return std::nullopt;
  const std::size_t size = __builtin_bswap32(load<std::uint32_t>(input.data()));
  return size <= input.size() - kSizeBytes ? std::optional(input.substr(kSizeBytes, size)) : std::nullopt;
}

/// As much of the block as the input has.
Bytes presentPart(Bytes input) {
  return snappyBlock(input).value_or(input.substr(std::min(input.size(), kSizeBytes)));
}

/// Nothing if the block claims more than its bytes could give.
std::optional<std::size_t> unpackedSize(Bytes block) {
  std::size_t size = 0;
  const bool possible =
      snappy::GetUncompressedLength(block.data(), block.size(), &size) && size <= block.size() * kMostGrowth;
  return possible ? std::optional(size) : std::nullopt;
}

/// Hands out a little at a time, so that what is left shows how far Snappy read.
class SippedSource final : public snappy::ByteArraySource {
 public:
  explicit SippedSource(Bytes bytes) : ByteArraySource(bytes.data(), bytes.size()) {}

  const char* Peek(std::size_t* size) override {
    const char* bytes = ByteArraySource::Peek(size);
    *size = std::min<std::size_t>(*size, 64);
    return bytes;
  }
};

class SnappyDecoder final : public Decoder {
 public:
  explicit SnappyDecoder(Bytes input) : input_(input) {}

  [[nodiscard]] std::size_t nextBlockSize() const override {
    const Bytes block = presentPart(input_.substr(position_));
    std::size_t claimed = 0;
    return snappy::GetUncompressedLength(block.data(), block.size(), &claimed)
               ? std::min(claimed, block.size() * kMostGrowth)
               : 0;
  }

  DecodedBlock decode(char* out) override {
    const auto block = snappyBlock(input_.substr(position_));
    const auto size = block ? unpackedSize(*block) : std::nullopt;
    if (size && snappy::RawUncompress(block->data(), block->size(), out)) {
      return finishBlock(*block, *size);
    }
    const std::uint64_t start = std::exchange(position_, nextSoundBlock(position_ + 1, input_.size()));
    // What comes before the damage in a block is still good.
    const Bytes part = presentPart(input_.substr(start, position_ - start));
    snappy::ByteArraySource source(part.data(), part.size());
    snappy::UncheckedByteArraySink sink(out);
    snappy::UncompressAsMuchAsPossible(&source, &sink);
    const bool last = position_ == input_.size();
    const auto kind = !block && last ? StreamFault::Kind::CutShort : StreamFault::Kind::BadData;
    return {.size = static_cast<std::size_t>(sink.CurrentDestination() - out),
            .fault = StreamFault{.kind = kind, .compressedOffset = start, .skipped = position_ - start},
            .last = last};
  }

  [[nodiscard]] std::uint64_t compressedOffset() const override { return position_; }
  [[nodiscard]] std::string saveState() const override {
    std::string saved;
    appendRaw(saved, tried_);
    return saved;
  }
  void restore(std::uint64_t compressedOffset, Bytes state) override {
    tried_ = state.size() == sizeof tried_ ? load<std::uint64_t>(state.data()) : 0;
    position_ = std::min<std::uint64_t>(compressedOffset, input_.size());
  }

 private:
  DecodedBlock finishBlock(Bytes block, std::size_t size) {
    const std::uint64_t start = std::exchange(position_, position_ + kSizeBytes + block.size());
    DecodedBlock done{.size = size};
    if (size > kLargestSnappyBlock)
      done.fault = StreamFault{.kind = StreamFault::Kind::OversizedBlock, .compressedOffset = start};
    if (position_ < input_.size() && !endOfBlockAt(position_)) {
      // Blocks have no checksum, so one that has lost bytes may decode, and take in the start of the next.
      const std::uint64_t inside = nextSoundBlock(start + 1, position_);
      std::optional<std::uint64_t> reached = inside;
      while (reached && *reached < position_) reached = endOfBlockAt(*reached);
      if (inside < position_ && reached) {
        done.fault = StreamFault{.kind = StreamFault::Kind::BadData, .compressedOffset = inside};
        position_ = inside;
      }
    }
    done.last = position_ == input_.size();
    return done;
  }

  /// Judged by the block's sizes alone.
  [[nodiscard]] std::optional<std::uint64_t> endOfBlockAt(std::uint64_t offset) const {
    const auto block = snappyBlock(input_.substr(offset));
    return block && unpackedSize(*block) ? std::optional(offset + kSizeBytes + block->size()) : std::nullopt;
  }

  /// `limit` if there is none before it.
  std::uint64_t nextSoundBlock(std::uint64_t from, std::uint64_t limit) {
    // Shorter runs of bytes are valid blocks by chance.
    constexpr std::size_t kSmallestTrusted = 16;
    constexpr std::size_t kLargestTried = 1 << 20;
    for (std::uint64_t at = from; at < limit; ++at) {
      // Trials are rationed, so that the time stays linear whatever the file holds.
      if (input_[at] != 0 || tried_ > 32 * at + 8 * kLargestTried) continue;
      const auto block = snappyBlock(input_.substr(at, kLargestTried));
      if (!block || block->size() < kSmallestTrusted || unpackedSize(*block).value_or(0) == 0) continue;
      SippedSource source(*block);
      if (snappy::IsValidCompressed(&source)) return at;
      tried_ += block->size() - source.Available();
    }
    return limit;
  }

  Bytes input_;
  std::uint64_t position_ = 0;
  /// Bytes read in trying places that were no block.
  std::uint64_t tried_ = 0;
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
