#include "core/storage/waiting.h"

#include <array>

#include <absl/cleanup/cleanup.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

namespace rs {

bool awaitReadable(int descriptor, const std::stop_token& stop, std::chrono::milliseconds limit) {
  const int alarm = eventfd(0, EFD_CLOEXEC);
  const absl::Cleanup closer = [alarm] { close(alarm); };
  const std::stop_callback ring(stop, [alarm] { eventfd_write(alarm, 1); });
  std::array<pollfd, 2> watched{{{.fd = descriptor, .events = POLLIN}, {.fd = alarm, .events = POLLIN}}};
  while (poll(watched.data(), watched.size(), static_cast<int>(limit.count())) < 0 && errno == EINTR) {
  }
  return watched[0].revents != 0 && !stop.stop_requested();
}

void sleepUnlessStopped(std::chrono::milliseconds time, const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait_for(lock, stop, time, [] { return false; });
}

bool Turns::enter(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  if (!left_.wait(lock, stop, [this] { return !taken_; })) return false;
  taken_ = true;
  return true;
}

void Turns::leave() {
  const std::scoped_lock lock(mutex_);
  taken_ = false;
  left_.notify_all();
}

}  // namespace rs
