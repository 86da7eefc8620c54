// Time and memory, as the benchmarks measure them.
#pragma once

#include <chrono>
#include <fstream>

namespace rs {

inline double nowMs() {
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

inline double heapMb() {
  std::ifstream status("/proc/self/status");
  for (std::string word; status >> word && word != "RssAnon:";) {
  }
  double kilobytes = 0;
  status >> kilobytes;
  return kilobytes / 1000;
}

}  // namespace rs
