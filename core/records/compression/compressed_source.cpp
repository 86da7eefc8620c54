#include "core/records/compression/compressed_source.h"

#include <algorithm>
#include <cstdlib>

namespace rs {

CompressedSource::CompressedSource(FileAccess& file, std::uint64_t length, Compression compression, StreamMap known,
                                   std::uint64_t spacing)
    : input_(file, length, 256 << 10),
      decoder_(formatOf(compression).makeDecoder(input_)),
      map_(std::move(known)),
      spacing_(spacing),
      stop_(file.stop()) {}

CompressedSource::~CompressedSource() {
  std::free(window_);
}

Bytes CompressedSource::view(std::uint64_t offset, std::size_t wanted) {
  if (offset < begin_ || offset > end_) seekNear(offset);
  while (end_ < offset + wanted && !ended_ && !stop_.stop_requested()) decodeBlock(offset);
  return offset < end_ ? Bytes(window_ + (offset - begin_), end_ - offset) : Bytes();
}

void CompressedSource::seekNear(std::uint64_t offset) {
  const auto after = std::ranges::upper_bound(map_.checkpoints, offset, {}, &Checkpoint::offset);
  const Checkpoint nearest = after == map_.checkpoints.begin() ? Checkpoint{} : *std::prev(after);
  if (offset >= begin_ && nearest.offset <= end_) return;
  decoder_->restore(nearest.compressedOffset, nearest.state ? Bytes(*nearest.state) : Bytes());
  begin_ = end_ = nearest.offset;
  ended_ = false;
}

void CompressedSource::reserve(std::uint64_t keepFrom, std::size_t more) {
  if (window_ != nullptr && end_ - begin_ + more <= capacity_) return;
  keepFrom = std::min(keepFrom, end_);
  const std::size_t kept = end_ - keepFrom;
  if (kept > 0 && keepFrom > begin_) std::memmove(window_, window_ + (keepFrom - begin_), kept);
  begin_ = keepFrom;
  // Half is left free, so that moving the kept bytes costs a constant for each new one.
  if (const std::size_t needed = 2 * kept + more + 1; needed > capacity_) {
    // realloc moves large blocks without copying them, and pages that are never written cost nothing.
    void* grown = std::realloc(window_, needed + more);
    if (grown == nullptr) throw std::bad_alloc();
    window_ = static_cast<char*>(grown);
    capacity_ = needed + more;
  }
}

void CompressedSource::decodeBlock(std::uint64_t keepFrom) {
  reserve(keepFrom, decoder_->nextBlockSize());
  const DecodedBlock block = decoder_->decode(window_ + (end_ - begin_));
  end_ += block.size;
  ended_ = block.last;
  if (ended_) size_ = end_;
  if (spacing_ != kNoCheckpoints) learn(block);
}

void CompressedSource::learn(const DecodedBlock& block) {
  if (block.fault) {
    StreamFault fault = *block.fault;
    fault.offset = end_;
    StreamFault* last = map_.faults.empty() ? nullptr : &map_.faults.back();
    if (last == nullptr || (fault.compressedOffset > last->compressedOffset && fault.offset > last->offset)) {
      map_.faults.push_back(fault);
    } else if (fault.offset == last->offset) {
      // A false start inside damage only lengthens it.
      last->skipped = std::max(last->skipped, fault.compressedOffset + fault.skipped - last->compressedOffset);
    }
  }
  const Checkpoint start;
  const Checkpoint& previous = map_.checkpoints.empty() ? start : map_.checkpoints.back();
  if (!ended_ && block.resumable && end_ >= previous.offset + kCheckpointDistance &&
      compressedOffset() >= previous.compressedOffset + spacing_) {
    map_.checkpoints.push_back({end_, compressedOffset(), std::make_shared<const std::string>(decoder_->saveState())});
  }
}

}  // namespace rs
