#include "tests/support/waiting.h"

#include <chrono>
#include <filesystem>
#include <thread>

#include <gtest/gtest.h>
#include <linux/sockios.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <unistd.h>

namespace rs::test {

void waitUntil(const std::function<bool()>& condition) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(1);
  while (!condition()) {
    ASSERT_TRUE(std::chrono::steady_clock::now() < deadline) << "the condition never held";
    std::this_thread::yield();
  }
}

bool workerHasUnreadRequest() {
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd")) {
    const int descriptor = std::stoi(entry.path().filename());
    // A socket pair names its maker as the peer, which tells a worker's socket from the display's.
    ucred peer{};
    socklen_t size = sizeof peer;
    if (getsockopt(descriptor, SOL_SOCKET, SO_PEERCRED, &peer, &size) != 0 || peer.pid != getpid()) continue;
    if (int unread = 0; ioctl(descriptor, SIOCOUTQ, &unread) == 0 && unread > 0) return true;
  }
  return false;
}

}  // namespace rs::test
