#include <algorithm>

#include <isa-l.h>

#include "core/io/decoder.h"

namespace rs {
namespace {

constexpr Bytes kGzipMagic = "\x1f\x8b\x08";

class DeflateDecoder final : public Decoder {
 public:
  DeflateDecoder(Bytes input, Compression wrapper) : input_(input), wrapper_(wrapper) { startMember(0); }

  [[nodiscard]] std::size_t nextBlockSize() const override { return kBlockSize; }
  [[nodiscard]] std::uint64_t compressedOffset() const override { return position_; }

  DecodedBlock decode(char* out) override {
    state_.next_out = reinterpret_cast<std::uint8_t*>(out);
    state_.avail_out = kBlockSize;
    const std::uint64_t before = position_;
    // ISA-L counts its input in 32 bits, and wants it writable though it only reads.
    const Bytes piece = input_.substr(position_, std::size_t{1} << 30);
    state_.next_in = const_cast<std::uint8_t*>(unsignedData(piece));
    state_.avail_in = piece.size();
    const int status = isal_inflate(&state_);
    position_ += piece.size() - std::min<std::size_t>(state_.avail_in, piece.size());

    DecodedBlock block{.size = kBlockSize - state_.avail_out};
    if (status == ISAL_INCORRECT_CHECKSUM) {
      skipToNextMember(block, StreamFault::Kind::BadChecksum, position_);
    } else if (status != ISAL_DECOMP_OK) {
      // The decoder may have read on into the next member before it noticed.
      skipToNextMember(block, StreamFault::Kind::BadData, before + 1);
    } else if (state_.block_state == ISAL_BLOCK_FINISH) {
      finishMember(block);
    } else if (position_ == input_.size() && block.size < kBlockSize) {
      block.fault = StreamFault{.kind = StreamFault::Kind::CutShort, .compressedOffset = position_};
      block.last = true;
    }
    return block;
  }

  [[nodiscard]] std::string saveState() const override {
    std::string saved;
    if (state_.wrapper_flag != 0) appendRaw(saved, state_);
    return saved;
  }

  void restore(std::uint64_t compressedOffset, Bytes state) override {
    startMember(compressedOffset);
    if (state.size() == sizeof state_) std::memcpy(&state_, state.data(), sizeof state_);
  }

 private:
  static constexpr std::uint32_t kBlockSize = 256 << 10;

  void startMember(std::uint64_t offset) {
    position_ = std::min<std::uint64_t>(offset, input_.size());
    isal_inflate_init(&state_);
    state_.crc_flag = wrapper_ == Compression::Gzip ? ISAL_GZIP : ISAL_ZLIB;
  }

  void finishMember(DecodedBlock& block) {
    // Whole bytes still in the bit buffer belong to what follows.
    position_ -= std::max(state_.read_in_length, 0) / 8;
    const Bytes rest = input_.substr(position_);
    if (rest.empty()) {
      block.last = true;
    } else if (wrapper_ == Compression::Gzip && kGzipMagic.starts_with(rest.substr(0, kGzipMagic.size()))) {
      startMember(position_);
    } else if (wrapper_ == Compression::Zlib && startsLikeZlib(rest)) {
      block.fault = StreamFault{.kind = StreamFault::Kind::SecondZlibStream, .compressedOffset = position_};
      startMember(position_);
    } else {
      skipToNextMember(block, StreamFault::Kind::TrailingBytes, position_);
    }
  }

  /// Deflate refers back to what it has lost, so decoding can start again only where a gzip member does.
  void skipToNextMember(DecodedBlock& block, StreamFault::Kind kind, std::uint64_t from) {
    std::size_t next = wrapper_ == Compression::Gzip ? input_.find(kGzipMagic, from) : Bytes::npos;
    while (next != Bytes::npos && !startsLikeGzip(input_.substr(next))) next = input_.find(kGzipMagic, next + 1);
    next = std::min(next, input_.size());
    const std::uint64_t at = std::min<std::uint64_t>(position_, next);
    block.fault = StreamFault{.kind = kind, .compressedOffset = at, .skipped = next - at};
    block.last = next == input_.size();
    startMember(next);
  }

  Bytes input_;
  Compression wrapper_;
  std::uint64_t position_ = 0;
  inflate_state state_{};
};

}  // namespace

std::unique_ptr<Decoder> makeDeflateDecoder(Bytes input, Compression wrapper) {
  return std::make_unique<DeflateDecoder>(input, wrapper);
}

std::uint64_t decoderStateVersion() {
  return std::uint64_t{ISAL_VERSION} << 32 | sizeof(inflate_state);
}

bool startsLikeGzip(Bytes input) {
  // The top three flag bits are reserved, and the ninth byte is 0, 2 or 4 (RFC 1952, section 2.3.1).
  const std::uint8_t* header = unsignedData(input);
  return input.starts_with(kGzipMagic) && (input.size() < 9 || (header[3] < 0x20 && header[8] <= 4));
}

bool startsLikeZlib(Bytes input) {
  // Deflate, a window of at most 32 KiB, no dictionary, and check bits that make a multiple of 31 (RFC 1950).
  const std::uint8_t* header = unsignedData(input);
  return input.size() >= 2 && (header[0] & 0x8F) == 8 && (header[1] & 0x20) == 0 &&
         (header[0] << 8 | header[1]) % 31 == 0;
}

}  // namespace rs
