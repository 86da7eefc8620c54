#include "core/storage/page_guard.h"

#include <array>
#include <atomic>
#include <csignal>
#include <mutex>

#include <sys/mman.h>
#include <unistd.h>

namespace rs {
namespace {

// A signal handler may take no lock, so this is a fixed table of atomics. Each reader maps one file at a time.
struct Guard {
  std::atomic<bool> taken;
  std::atomic<bool> hit;
  std::atomic<const char*> begin;
  std::atomic<std::size_t> size;
};
std::array<Guard, 2048> guards;
std::size_t pageSize;
struct sigaction formerAction;

void onBusError(int /*signal*/, siginfo_t* info, void* /*context*/) {
  for (Guard& guard : guards) {
    const std::size_t size = guard.size;
    const char* begin = guard.begin;
    const auto offset = reinterpret_cast<std::uintptr_t>(info->si_addr) - reinterpret_cast<std::uintptr_t>(begin);
    if (offset >= size) continue;
    guard.hit = true;
    const std::size_t kept = offset - offset % pageSize;
    void* lost = const_cast<char*>(begin + kept);
    if (mmap(lost, size - kept, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) != MAP_FAILED) return;
  }
  sigaction(SIGBUS, &formerAction, nullptr);
  raise(SIGBUS);
}

void installHandler() {
  pageSize = sysconf(_SC_PAGESIZE);
  struct sigaction action{};
  action.sa_sigaction = onBusError;
  action.sa_flags = SA_SIGINFO;
  sigaction(SIGBUS, &action, &formerAction);
}

}  // namespace

std::optional<std::size_t> guardPages(Bytes mapping) {
  static std::once_flag installed;
  std::call_once(installed, installHandler);
  for (std::size_t number = 0; number < guards.size(); ++number) {
    Guard& guard = guards[number];
    if (guard.taken.exchange(true)) continue;
    guard.hit = false;
    guard.begin = mapping.data();
    guard.size = mapping.size();
    return number;
  }
  return std::nullopt;
}

void unguardPages(std::size_t guard) {
  guards[guard].size = 0;
  guards[guard].taken = false;
}

bool guardWasHit(std::size_t guard) {
  return guards[guard].hit;
}

}  // namespace rs
