#include "core/storage/remote/streamed_file.h"

#include <condition_variable>
#include <thread>

namespace rs {
namespace {

constexpr std::uint64_t kStreamLead = 8 << 20;

class StreamedFile final : public RandomAccessFile {
 public:
  explicit StreamedFile(ObjectPtr object)
      : object_(std::move(object)), copy_(object_->info.copy), copied_(copy_ ? object_->info.size : 0) {}

  [[nodiscard]] const FileVersion& version() const override { return object_->version; }
  [[nodiscard]] bool isRemote() const override { return true; }

  Status read(std::uint64_t offset, std::span<char> into, const std::stop_token& stop) const override {
    if (into.empty()) return {};
    const std::uint64_t end = offset + into.size();
    if (end > size()) return fail("cannot read {}: it has only {} bytes", object_->address(), size());
    std::unique_lock lock(mutex_);
    if (!copy_) {
      auto copy = UnnamedFile::create();
      if (!copy) return fail(copy, Remedy::TryAgain);
      copy_ = *std::move(copy);
    }
    if (copied_ < end) {
      wanted_ = std::max(wanted_, end);
      if (!copying_) {
        copying_ = true;
        copier_ = std::jthread([this](const std::stop_token& ending) { copyRest(ending); });
      }
      changed_.notify_all();
      if (!changed_.wait(lock, stop, [&] { return copied_ >= end || !copying_; })) return stoppedReading(*object_);
      if (copied_ < end) return fail(outcome_, Remedy::TryAgain);
    }
    lock.unlock();
    return copy_->read(offset, into);
  }

 private:
  void copyRest(const std::stop_token& ending) const {
    std::stop_source stop;
    const std::stop_callback relay(ending, [&stop] { stop.request_stop(); });
    Status written;
    const auto take = [&](Bytes piece) {
      if (written) written = copy_->write(copied_, piece);
      if (!written) {
        stop.request_stop();
        return;
      }
      std::unique_lock lock(mutex_);
      copied_ += piece.size();
      changed_.notify_all();
      changed_.wait(lock, ending, [this] { return copied_ < wanted_ + kStreamLead || copied_ == size(); });
    };
    const Status fetched = object_->store->fetch(object_->info, {copied_, size()}, take, stop.get_token());
    const std::scoped_lock lock(mutex_);
    outcome_ = written ? fetched : written;
    copying_ = false;
    changed_.notify_all();
  }

  ObjectPtr object_;
  mutable std::mutex mutex_;
  mutable std::condition_variable_any changed_;
  mutable std::shared_ptr<UnnamedFile> copy_;
  /// Only the copier changes it.
  mutable std::uint64_t copied_;
  mutable std::uint64_t wanted_ = 0;
  mutable bool copying_ = false;
  mutable Status outcome_;
  mutable std::jthread copier_;
};

}  // namespace

FilePtr makeStreamedFile(ObjectPtr object) {
  return std::make_shared<const StreamedFile>(std::move(object));
}

}  // namespace rs
