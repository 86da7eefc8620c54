// While one lives, Ctrl+C and SIGTERM request a stop in place of ending the program, so that it can tidy up.
// Make it on the main thread, while there is no other.
#pragma once

#include <csignal>
#include <stop_token>
#include <thread>

namespace rs {

class Interruption {
 public:
  Interruption();
  Interruption(const Interruption&) = delete;
  Interruption& operator=(const Interruption&) = delete;
  ~Interruption();

  [[nodiscard]] std::stop_token token() const { return stop_.get_token(); }

 private:
  sigset_t before_{};
  std::stop_source stop_;
  std::thread waiter_;
};

}  // namespace rs
