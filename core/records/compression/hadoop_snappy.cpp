// Hadoop's framing of Snappy, as Spark writes it. A block is its uncompressed size and then chunks, each a size and raw
// Snappy. Sizes are big-endian and 32 bits.
#include <snappy.h>

#include "core/records/compression/compression.h"

namespace rs {
namespace {

constexpr std::size_t kHadoopSizeBytes = 4;
/// Hadoop's buffer is 256 KiB by default, and is seldom raised far.
constexpr std::uint32_t kMaxHadoopChunk = 64 << 20;

std::uint32_t bigEndianAt(Bytes bytes) {
  return bytes.size() < kHadoopSizeBytes ? 0 : __builtin_bswap32(load<std::uint32_t>(bytes.data()));
}

struct HadoopChunk {
  /// Nothing unless its sizes agree with each other, and with the `left` bytes of its block.
  static std::optional<HadoopChunk> startOf(Bytes bytes, std::uint64_t left) {
    HadoopChunk chunk{bigEndianAt(bytes)};
    const Bytes content = bytes.substr(std::min(bytes.size(), kHadoopSizeBytes), chunk.size);
    if (!snappy::GetUncompressedLength(content.data(), content.size(), &chunk.unpacked)) return std::nullopt;
    const bool fits = chunk.unpacked > 0 && chunk.unpacked <= std::min<std::uint64_t>(left, kMaxHadoopChunk) &&
                      chunk.unpacked <= 22 * chunk.size && chunk.size <= snappy::MaxCompressedLength(chunk.unpacked);
    return fits ? std::optional(chunk) : std::nullopt;
  }

  static std::optional<HadoopChunk> firstOfBlock(Bytes block) {
    return startOf(block.substr(std::min(block.size(), kHadoopSizeBytes)), bigEndianAt(block));
  }

  std::size_t size = 0;
  std::size_t unpacked = 0;
};

class HadoopSnappyDecoder final : public Decoder {
 public:
  explicit HadoopSnappyDecoder(FileSource& input) : input_(input) {}

  /// Keeps the chunk, so that `decode` unpacks the very bytes that gave this size.
  std::size_t nextBlockSize() override {
    // Closing a stream may leave an empty block.
    while (state_.left == 0 && position_ + kHadoopSizeBytes <= input_.length()) {
      state_.left = bigEndianAt(input_.slice(position_, kHadoopSizeBytes));
      position_ += kHadoopSizeBytes;
    }
    chunk_ = HadoopChunk::startOf(input_.slice(position_, kHeadSize), state_.left);
    content_ = chunk_ ? input_.slice(position_ + kHadoopSizeBytes, chunk_->size) : Bytes();
    std::size_t stated = 0;
    if (snappy::GetUncompressedLength(content_.data(), content_.size(), &stated) && stated == chunk_->unpacked)
      return stated;
    content_.clear();
    return 0;
  }

  DecodedBlock decode(char* out) override {
    const std::uint64_t start = position_;
    if (start == input_.length() && state_.left == 0) return {.last = true};
    const bool whole = chunk_ && content_.size() == chunk_->size;
    if (whole && snappy::RawUncompress(content_.data(), content_.size(), out)) {
      position_ += kHadoopSizeBytes + chunk_->size;
      state_.left -= chunk_->unpacked;
      return {.size = chunk_->unpacked, .last = position_ == input_.length() && state_.left == 0};
    }
    state_.left = 0;
    position_ = nextSoundBlock(start + 1);
    const bool last = position_ == input_.length();
    const bool cut = last && !whole && (chunk_ || input_.length() - start < kHeadSize);
    return {.fault = StreamFault{.kind = cut ? StreamFault::Kind::CutShort : StreamFault::Kind::BadData,
                                 .compressedOffset = start,
                                 .skipped = position_ - start},
            .last = last};
  }

  [[nodiscard]] std::uint64_t compressedOffset() const override { return position_; }

  [[nodiscard]] std::string saveState() const override {
    std::string saved;
    appendRaw(saved, state_);
    return saved;
  }

  void restore(std::uint64_t compressedOffset, Bytes state) override {
    state_ = state.size() == sizeof state_ ? load<State>(state.data()) : State();
    position_ = std::min(compressedOffset, input_.length());
  }

 private:
  /// Two sizes and a varint.
  static constexpr std::size_t kHeadSize = 2 * kHadoopSizeBytes + 5;

  struct State {
    /// Uncompressed bytes that the current block still has.
    std::uint64_t left = 0;
    /// Bytes spent on trying places after damage.
    std::uint64_t tried = 0;
  };

  /// The file's end if there is none.
  std::uint64_t nextSoundBlock(std::uint64_t from) {
    for (std::uint64_t at = from; at + kHeadSize < input_.length(); ++at) {
      const auto chunk = HadoopChunk::firstOfBlock(input_.slice(at, kHeadSize));
      // Trials are rationed, so that the time stays linear whatever the file holds.
      if (!chunk || state_.tried > 32 * at + kMaxHadoopChunk) continue;
      state_.tried += chunk->size;
      const Bytes content = input_.slice(at + 2 * kHadoopSizeBytes, chunk->size);
      if (snappy::IsValidCompressedBuffer(content.data(), content.size())) return at;
    }
    return input_.length();
  }

  FileSource& input_;
  std::uint64_t position_ = 0;
  State state_;
  std::optional<HadoopChunk> chunk_;
  std::string content_;
};

class HadoopSnappy final : public CompressionFormat {
  [[nodiscard]] std::string_view name() const override { return "hadoop-snappy"; }
  [[nodiscard]] std::string_view foreignTitle() const override {
    return "Snappy in Hadoop's framing, as Spark writes it";
  }

  [[nodiscard]] std::unique_ptr<Decoder> makeDecoder(FileSource& input) const override {
    return std::make_unique<HadoopSnappyDecoder>(input);
  }

  /// It has no magic number, but three sizes that agree are as good.
  [[nodiscard]] Match match(Bytes head) const override {
    return bigEndianAt(head) <= 4 * kMaxHadoopChunk && HadoopChunk::firstOfBlock(head) ? Match::Certain : Match::No;
  }
};

}  // namespace

const CompressionFormat& formatHadoopSnappy() {
  static const HadoopSnappy format;
  return format;
}

}  // namespace rs
