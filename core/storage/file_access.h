// One job's reads of a file, which must outlive it. Usable on any thread.
#pragma once

#include <algorithm>
#include <atomic>
#include <functional>
#include <mutex>
#include <stop_token>

#include "core/storage/file_system.h"

namespace rs {

/// Decoders and walkers have no way to fail. So a failed read gives them zeros and requests a stop, and the job must
/// ask for the `status` before it believes what they found.
class FileAccess {
 public:
  explicit FileAccess(const RandomAccessFile& file, const std::stop_token& stop = {})
      : file_(file), relay_(stop, [this] { stop_.request_stop(); }) {}

  [[nodiscard]] const RandomAccessFile& file() const { return file_; }
  [[nodiscard]] std::uint64_t size() const { return file_.size(); }
  /// Requested by the caller, or by a failure.
  [[nodiscard]] std::stop_token stop() const { return stop_.get_token(); }

  void read(std::uint64_t offset, std::span<char> into) {
    if (!failed_) {
      Status read = file_.read(offset, into, stop());
      if (read) return;
      std::call_once(failing_, [&] { failure_ = std::move(read); });
      failed_ = true;
      stop_.request_stop();
    }
    std::ranges::fill(into, '\0');
  }

  /// The first failure.
  [[nodiscard]] Status status() const { return failed_ ? failure_ : file_.mappingStatus(); }

 private:
  const RandomAccessFile& file_;
  std::stop_source stop_;
  std::stop_callback<std::function<void()>> relay_;
  std::once_flag failing_;
  std::atomic<bool> failed_ = false;
  Status failure_;
};

}  // namespace rs
