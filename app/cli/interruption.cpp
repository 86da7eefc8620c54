#include "app/cli/interruption.h"

namespace rs {

Interruption::Interruption() {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) sigaddset(&signals, signal);
  pthread_sigmask(SIG_BLOCK, &signals, &before_);
  // Past a limit on file size, a write then fails as it does on a full disk.
  std::signal(SIGXFSZ, SIG_IGN);
  waiter_ = std::thread([this, signals] {
    int signal = 0;
    sigwait(&signals, &signal);
    stop_.request_stop();
  });
}

Interruption::~Interruption() {
  pthread_kill(waiter_.native_handle(), SIGHUP);
  waiter_.join();
  pthread_sigmask(SIG_SETMASK, &before_, nullptr);
}

}  // namespace rs
