#include <algorithm>
#include <utility>

#include <snappy-sinksource.h>
#include <snappy.h>

#include "core/records/compression/compression.h"

namespace rs {
namespace {

// TensorFlow's framing: a big-endian 32-bit size, then one raw Snappy block.
constexpr std::size_t kSizeBytes = 4;
// Three bytes copy at most 64.
constexpr std::size_t kMaxGrowth = 22;

// Five bytes copy at least one.
constexpr std::size_t kMaxShrinkage = 5;

/// What the first bytes of a block say.
struct BlockHead {
  static BlockHead at(FileSource& input, std::uint64_t offset) {
    constexpr std::size_t kMaxVarintLength = 5;
    const Bytes bytes = input.slice(offset, kSizeBytes + kMaxVarintLength);
    if (bytes.size() < kSizeBytes) return {};
    const std::uint64_t stated = __builtin_bswap32(load<std::uint32_t>(bytes.data()));
    const std::uint64_t left = input.length() - offset - kSizeBytes;
    BlockHead head{.size = std::min(stated, left), .whole = stated <= left};
    const Bytes varint = bytes.substr(kSizeBytes, head.size);
    std::size_t unpacked = 0;
    if (snappy::GetUncompressedLength(varint.data(), varint.size(), &unpacked)) head.unpacked = unpacked;
    return head;
  }

  /// As many of the block's bytes as could be of use.
  [[nodiscard]] std::uint64_t usefulSize() const { return std::min(size, (unpacked.value_or(0) + 1) * kMaxShrinkage); }
  [[nodiscard]] bool plausible() const {
    return whole && unpacked && *unpacked <= size * kMaxGrowth && usefulSize() == size;
  }

  /// Of the compressed bytes that the input has, and whether that is all of them.
  std::uint64_t size = 0;
  bool whole = false;
  std::optional<std::uint64_t> unpacked;
};

/// Hands out a little at a time, so that what is left shows how far Snappy read.
class TrickledSource final : public snappy::ByteArraySource {
 public:
  explicit TrickledSource(Bytes bytes) : ByteArraySource(bytes.data(), bytes.size()) {}

  const char* Peek(std::size_t* size) override {
    const char* bytes = ByteArraySource::Peek(size);
    *size = std::min<std::size_t>(*size, 64);
    return bytes;
  }
};

class SnappyDecoder final : public Decoder {
 public:
  explicit SnappyDecoder(FileSource& input) : input_(input) {}

  /// Keeps the block, so that `decode` unpacks the very bytes that gave this size.
  std::size_t nextBlockSize() override {
    head_ = BlockHead::at(input_, position_);
    block_ = input_.slice(position_ + kSizeBytes, head_.usefulSize());
    claimed_ = 0;
    if (!snappy::GetUncompressedLength(block_.data(), block_.size(), &claimed_)) claimed_ = 0;
    return std::min(claimed_, block_.size() * kMaxGrowth);
  }

  DecodedBlock decode(char* out) override {
    if (head_.plausible() && head_.unpacked == claimed_ && snappy::RawUncompress(block_.data(), block_.size(), out))
      return finishBlock(block_, claimed_);
    const std::uint64_t start = std::exchange(position_, nextSoundBlock(position_ + 1, input_.length()));
    // What comes before the damage in a block is still good.
    const Bytes part = Bytes(block_).substr(0, position_ - std::min(position_, start + kSizeBytes));
    snappy::ByteArraySource source(part.data(), part.size());
    snappy::UncheckedByteArraySink sink(out);
    snappy::UncompressAsMuchAsPossible(&source, &sink);
    const bool last = position_ == input_.length();
    auto kind = StreamFault::Kind::BadData;
    if (!head_.whole && last)
      kind = position_ - start < kSizeBytes ? StreamFault::Kind::CutShort : StreamFault::Kind::CutBlock;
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
    position_ = std::min<std::uint64_t>(compressedOffset, input_.length());
  }

 private:
  DecodedBlock finishBlock(Bytes block, std::size_t size) {
    const std::uint64_t start = std::exchange(position_, position_ + kSizeBytes + block.size());
    DecodedBlock done{.size = size};
    if (size > kMaxSnappyBlockSize)
      done.fault = StreamFault{.kind = StreamFault::Kind::OversizedBlock, .compressedOffset = start};
    if (position_ < input_.length() && !endOfBlockAt(position_)) {
      // Blocks have no checksum, so one that has lost bytes may decode, and take in the start of the next.
      const std::uint64_t inside = nextSoundBlock(start + 1, position_);
      std::optional<std::uint64_t> reached = inside;
      while (reached && *reached < position_) reached = endOfBlockAt(*reached);
      if (inside < position_ && reached) {
        done.fault = StreamFault{.kind = StreamFault::Kind::BadData, .compressedOffset = inside};
        position_ = inside;
      }
    }
    done.last = position_ == input_.length();
    return done;
  }

  /// Judged by the block's sizes alone.
  std::optional<std::uint64_t> endOfBlockAt(std::uint64_t offset) {
    const BlockHead head = BlockHead::at(input_, offset);
    return head.plausible() ? std::optional(offset + kSizeBytes + head.size) : std::nullopt;
  }

  /// `limit` if there is none before it.
  std::uint64_t nextSoundBlock(std::uint64_t from, std::uint64_t limit) {
    // Shorter runs of bytes are valid blocks by chance.
    constexpr std::size_t kMinTrustedSize = 16;
    constexpr std::size_t kMaxTriedSize = 1 << 20;
    for (std::uint64_t at = from; at < limit; ++at) {
      // Trials are rationed, so that the time stays linear whatever the file holds.
      if (input_.view(at, 1)[0] != 0 || tried_ > 32 * at + 8 * kMaxTriedSize) continue;
      const BlockHead head = BlockHead::at(input_, at);
      if (!head.plausible() || head.size < kMinTrustedSize || head.size > kMaxTriedSize || head.unpacked == 0) continue;
      // With what follows, so that the next trials need no copy of their own.
      if (input_.view(at, 1).size() < kSizeBytes + head.size) input_.view(at, 2 * kMaxTriedSize);
      TrickledSource source(input_.slice(at + kSizeBytes, head.size));
      if (snappy::IsValidCompressed(&source)) return at;
      tried_ += head.size - source.Available();
    }
    return limit;
  }

  FileSource& input_;
  BlockHead head_;
  std::string block_;
  std::size_t claimed_ = 0;
  std::uint64_t position_ = 0;
  /// Bytes read in trying places that were no block.
  std::uint64_t tried_ = 0;
};

class Snappy final : public CompressionFormat {
  [[nodiscard]] std::string_view name() const override { return "snappy"; }

  [[nodiscard]] std::unique_ptr<Decoder> makeDecoder(FileSource& input) const override {
    return std::make_unique<SnappyDecoder>(input);
  }

  /// Snappy has no magic number.
  [[nodiscard]] Match match(Bytes /*head*/) const override { return Match::Possible; }

  /// The first block may be cut or damaged, or hold something else than records.
  [[nodiscard]] bool confirms(const DecodingTrial& trial, FileSource& input) const override {
    if (trial.startsWithRecord) return true;
    const BlockHead head = BlockHead::at(input, 0);
    if (!head.plausible() || head.unpacked == 0) return false;
    const Bytes block = input.slice(kSizeBytes, head.size);
    return snappy::IsValidCompressedBuffer(block.data(), block.size());
  }
};

}  // namespace

const CompressionFormat& formatSnappy() {
  static const Snappy format;
  return format;
}

}  // namespace rs
