// Waits that a stop token ends at once. Usable on any thread.
#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <stop_token>

namespace rs {

/// Waits for bytes or their end. False after a stop, or when `limit` has passed; a negative one never does.
bool awaitReadable(int descriptor, const std::stop_token& stop,
                   std::chrono::milliseconds limit = std::chrono::milliseconds(-1));

void sleepUnlessStopped(std::chrono::milliseconds time, const std::stop_token& stop);

/// A mutex for work that takes long.
class Turns {
 public:
  /// False after a stop. Otherwise `leave` must follow.
  [[nodiscard]] bool enter(const std::stop_token& stop);
  void leave();

 private:
  std::mutex mutex_;
  std::condition_variable_any left_;
  bool taken_ = false;
};

}  // namespace rs
