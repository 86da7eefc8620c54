#include <array>
#include <condition_variable>
#include <mutex>
#include <thread>

#include "core/records/compression/decoder.h"

namespace rs {
namespace {

class ReadAhead final : public Decoder {
 public:
  explicit ReadAhead(std::unique_ptr<Decoder> inner) : inner_(std::move(inner)), blockSize_(inner_->nextBlockSize()) {}

  std::size_t nextBlockSize() override { return blockSize_; }
  [[nodiscard]] std::uint64_t compressedOffset() const override { return compressedOffset_; }
  [[nodiscard]] std::string saveState() const override { return state_; }

  DecodedBlock decode(char* out) override {
    if (!thread_.joinable()) thread_ = std::jthread([this](const std::stop_token& stop) { fillSlots(stop); });
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return filled_ > taken_; });
    Slot& slot = slots_[taken_ % kSlots];
    lock.unlock();
    const DecodedBlock block = slot.block;
    std::memcpy(out, slot.bytes.data(), block.size);
    compressedOffset_ = slot.compressedOffset;
    state_ = std::move(slot.state);
    lock.lock();
    if (filled_ - ++taken_ == kSlots / 2) changed_.notify_all();
    return block;
  }

  void restore(std::uint64_t compressedOffset, Bytes state) override {
    thread_ = {};
    filled_ = taken_ = 0;
    inner_->restore(compressedOffset, state);
    compressedOffset_ = inner_->compressedOffset();
  }

 private:
  struct Slot {
    std::string bytes;
    DecodedBlock block;
    std::uint64_t compressedOffset = 0;
    std::string state;
  };

  // Each side wakes the other only once half of these are ready for it, since waking costs as much as a small block.
  static constexpr std::size_t kSlots = 16;

  void fillSlots(const std::stop_token& stop) {
    std::uint64_t sinceState = 0;
    std::unique_lock lock(mutex_);
    for (bool last = false; !last;) {
      changed_.wait(lock, stop, [&] { return filled_ - taken_ < kSlots; });
      if (stop.stop_requested()) return;
      Slot& slot = slots_[filled_ % kSlots];
      lock.unlock();
      slot.bytes.resize(blockSize_);
      slot.block = inner_->decode(slot.bytes.data());
      slot.compressedOffset = inner_->compressedOffset();
      sinceState += slot.block.size;
      slot.block.resumable = sinceState >= kCheckpointDistance;
      if (slot.block.resumable) {
        slot.state = inner_->saveState();
        sinceState = 0;
      }
      last = slot.block.last;
      lock.lock();
      if (++filled_ - taken_ == kSlots / 2 || last) changed_.notify_all();
    }
  }

  const std::unique_ptr<Decoder> inner_;
  const std::size_t blockSize_;
  std::uint64_t compressedOffset_ = 0;
  std::string state_;
  std::array<Slot, kSlots> slots_;
  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::uint64_t filled_ = 0;
  std::uint64_t taken_ = 0;
  std::jthread thread_;
};

}  // namespace

std::unique_ptr<Decoder> readingAhead(std::unique_ptr<Decoder> inner) {
  return std::make_unique<ReadAhead>(std::move(inner));
}

}  // namespace rs
