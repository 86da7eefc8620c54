#include "app/cli/interruption.h"

namespace rs {

namespace {

constexpr int kWakeSignal = SIGUSR2;

}  // namespace

Interruption::Interruption() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, kWakeSignal);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    // A signal that is ignored, as under nohup, would be delivered again once it is blocked.
    struct sigaction action{};
    if (sigaction(signal, nullptr, &action) == 0 && action.sa_handler != SIG_IGN) sigaddset(&signals, signal);
  }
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
  pthread_kill(waiter_.native_handle(), kWakeSignal);
  waiter_.join();
  pthread_sigmask(SIG_SETMASK, &before_, nullptr);
}

}  // namespace rs
