#include <algorithm>
#include <array>
#include <cstddef>

#include <isa-l.h>

#include "core/records/compression/decoder.h"
#include "core/records/compression/deflate.h"

namespace rs {
namespace {

/// A crash can leave a file's last disk blocks as zeros. Those inflate, into endless copies of what came before.
std::uint64_t startOfZeroTail(FileSource& input) {
  constexpr std::size_t kLongerThanAnyTrailer = 64;
  constexpr std::uint64_t kStep = 64 << 10;
  std::uint64_t start = input.length();
  for (bool allZeros = true; allZeros && start > 0;) {
    const std::uint64_t from = start - std::min(start, kStep);
    start = from + input.slice(from, start - from).find_last_not_of('\0') + 1;
    allZeros = start == from;
  }
  return input.length() - start >= kLongerThanAnyTrailer ? start : input.length();
}

/// Follows TensorFlow's reader from one gzip member to the next. Whenever inflating gives it no bytes, it tops up its
/// input buffer, and if the file has nothing left for that it ends, with whatever the buffer still holds.
struct TensorFlowBuffer {
  static constexpr std::uint64_t kSize = 256 << 10;

  /// Whether it ends after the member that ends at `end`.
  bool endsAfter(std::uint64_t end, bool emptyMember, std::uint64_t fileSize) {
    bool onlyTrailerLeft = false;
    for (; filled < end; filled += kSize) onlyTrailerLeft = end - filled <= trailerSize(DeflateWrapper::Gzip);
    if (!emptyMember && !onlyTrailerLeft) return false;
    if (filled >= fileSize) return true;
    filled = end + kSize;
    return false;
  }

  /// How far into the file it has read.
  std::uint64_t filled = kSize;
};

class DeflateDecoder final : public Decoder {
 public:
  DeflateDecoder(FileSource& input, DeflateWrapper wrapper)
      : input_(input), wrapper_(wrapper), dataEnd_(startOfZeroTail(input)) {
    startMember(0);
  }

  std::size_t nextBlockSize() override { return kBlockSize; }
  [[nodiscard]] std::uint64_t compressedOffset() const override { return position_; }

  DecodedBlock decode(char* out) override {
    DecodedBlock block;
    if (!recovery_.lost) inflateInto(out, block);
    if (recovery_.lost) searchOn(block, *recovery_.lost);
    return block;
  }

  [[nodiscard]] std::string saveState() const override {
    std::string saved;
    appendRaw(saved, recovery_);
    // The state ends in a buffer of past output, about half of which is in use.
    const std::size_t used = offsetof(inflate_state, tmp_out_buffer) + state_.tmp_out_valid;
    saved.append(reinterpret_cast<const char*>(&state_), std::min(used, sizeof state_));
    return saved;
  }

  void restore(std::uint64_t compressedOffset, Bytes state) override {
    recovery_ = {};
    startMember(compressedOffset);
    if (state.size() < sizeof recovery_) return;
    recovery_ = load<Recovery>(state.data());
    state.copy(reinterpret_cast<char*>(&state_), sizeof state_, sizeof recovery_);
  }

 private:
  using Kind = StreamFault::Kind;

  struct Recovery {
    /// Where inflating last started.
    std::uint64_t start = 0;
    /// Bytes spent on looking back.
    std::uint64_t work = 0;
    /// Set while a place to start again is being searched for.
    std::optional<StreamFault> lost;
    TensorFlowBuffer tensorFlow;
  };

  static constexpr std::uint32_t kBlockSize = 256 << 10;

  void inflateInto(char* out, DecodedBlock& block) {
    state_.next_out = reinterpret_cast<std::uint8_t*>(out);
    state_.avail_out = kBlockSize;
    int status = ISAL_DECOMP_OK;
    do {
      // Cut by the distance from the start alone, so that every pass meets damage alike, and no header is split.
      constexpr std::uint64_t kPiece = 128 << 10;
      const Bytes piece =
          input_.slice(position_, std::min(usableBytes(), kPiece - (position_ - recovery_.start) % kPiece));
      // ISA-L wants its input writable, though it only reads.
      state_.next_in = const_cast<std::uint8_t*>(unsignedData(piece));
      state_.avail_in = piece.size();
      status = isal_inflate(&state_);
      position_ += piece.size() - std::min<std::size_t>(state_.avail_in, piece.size());
    } while (status == ISAL_DECOMP_OK && state_.block_state != ISAL_BLOCK_FINISH && state_.avail_in == 0 &&
             state_.avail_out > 0 && usableBytes() > 0);
    block.size = kBlockSize - std::min(state_.avail_out, kBlockSize);

    if (status != ISAL_DECOMP_OK && status != ISAL_INCORRECT_CHECKSUM) {
      breakOff(block, Kind::BadData);
    } else if (status == ISAL_INCORRECT_CHECKSUM || state_.block_state == ISAL_BLOCK_FINISH) {
      finishMember(block, status == ISAL_DECOMP_OK);
    } else if (usableBytes() == 0 && block.size < kBlockSize) {
      breakOff(block, position_ == input_.length() ? Kind::CutShort : Kind::BadData);
    }
  }

  [[nodiscard]] std::uint64_t usableBytes() const {
    // A trailer may well end in zeros.
    const std::uint64_t end = state_.block_state == ISAL_CHECKSUM_CHECK ? input_.length() : dataEnd_;
    return end - std::min(position_, end);
  }

  void startMember(std::uint64_t offset) {
    recovery_.start = position_ = std::min<std::uint64_t>(offset, input_.length());
    isal_inflate_init(&state_);
    state_.crc_flag = wrapper_ == DeflateWrapper::Gzip ? ISAL_GZIP : ISAL_ZLIB;
  }

  /// What the block copies from lost bytes comes out as zeros. The records' own checksums tell which are whole.
  void startBlock(const DeflateStart& start) {
    static std::array<std::uint8_t, ISAL_DEF_HIST_SIZE> zeros;
    startMember(start.offset);
    state_.crc_flag = ISAL_DEFLATE;
    isal_inflate_set_dict(&state_, zeros.data(), zeros.size());
    state_.read_in = start.bits;
    state_.read_in_length = start.bitCount;
  }

  void finishMember(DecodedBlock& block, bool checksumHolds) {
    // Whole bytes still in the bit buffer belong to what follows.
    position_ -= std::min<std::uint64_t>(std::max(state_.read_in_length, 0) / 8, position_ - recovery_.start);
    const bool startedInside = state_.crc_flag == ISAL_DEFLATE;
    if (startedInside) position_ = std::min(position_ + trailerSize(wrapper_), input_.length());
    if (!isStreamBoundary(input_.view(position_, 16), wrapper_)) {
      if (!checksumHolds || startedInside) return breakOff(block, Kind::BadData);
      return breakOff(block, wrapper_ == DeflateWrapper::Gzip ? Kind::TrailingBytes : Kind::IgnoredBytes);
    }
    // Codes fall back into step by themselves, so a cut member may even end where a later one does.
    if (!checksumHolds && returnToOverrunMember(block)) return;
    block.last = position_ == input_.length();
    if (!checksumHolds) {
      block.fault = StreamFault{.kind = Kind::BadChecksum, .compressedOffset = position_};
    } else if (wrapper_ == DeflateWrapper::Zlib && !block.last) {
      block.fault = StreamFault{.kind = Kind::SecondZlibStream, .compressedOffset = position_};
    } else if (!block.last && recovery_.tensorFlow.endsAfter(position_, state_.total_out == 0, input_.length())) {
      block.fault = StreamFault{.kind = Kind::FalseEnd, .compressedOffset = position_};
    }
    startMember(position_);
  }

  void breakOff(DecodedBlock& block, Kind kind) {
    if (kind != Kind::TrailingBytes && returnToOverrunMember(block)) return;
    recovery_.lost = StreamFault{.kind = kind, .compressedOffset = position_};
    position_ = std::min(std::max(position_, recovery_.start + 1), input_.length());
  }

  /// Where a member was cut and another joined on, the decoder reads on for a while before it notices.
  bool returnToOverrunMember(DecodedBlock& block) {
    constexpr std::uint64_t kLookedBack = 256 << 10;
    if (wrapper_ != DeflateWrapper::Gzip) return false;
    const std::uint64_t from = std::max(recovery_.start + 1, position_ - std::min(position_, kLookedBack));
    // Rationed, so that the time stays linear whatever the file holds.
    const auto member = findOverrunMember(input_, from, position_, recovery_.work, 4 * (position_ + kLookedBack));
    if (!member) return false;
    block.fault = StreamFault{.kind = Kind::BadData, .compressedOffset = *member};
    startMember(*member);
    return true;
  }

  /// A piece at a time, so that the caller can give up.
  void searchOn(DecodedBlock& block, StreamFault fault) {
    const std::uint64_t limit = position_ + kBlockSize < dataEnd_ ? position_ + kBlockSize : input_.length();
    const auto start = findDeflateStart(input_, wrapper_, position_, std::min(limit, dataEnd_));
    position_ = limit;
    if (!start && limit < input_.length()) return;
    if (!start) {
      block.last = true;
    } else if (start->isMember) {
      startMember(start->offset);
    } else {
      fault.kind = Kind::BadData;
      startBlock(*start);
    }
    fault.skipped = position_ - fault.compressedOffset;
    block.fault = fault;
    recovery_.lost.reset();
  }

  FileSource& input_;
  DeflateWrapper wrapper_;
  std::uint64_t dataEnd_;
  std::uint64_t position_ = 0;
  inflate_state state_{};
  Recovery recovery_;
};

}  // namespace

std::unique_ptr<Decoder> makeDeflateDecoder(FileSource& input, DeflateWrapper wrapper) {
  return std::make_unique<DeflateDecoder>(input, wrapper);
}

std::uint64_t decoderStateVersion() {
  return std::uint64_t{ISAL_VERSION} << 32 | sizeof(DeflateDecoder);
}

}  // namespace rs
