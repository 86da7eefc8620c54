// Hints to the processor for the loops that touch every record. They change no result. Stateless.
#pragma once

#include <algorithm>
#include <cstdint>

#include "core/base/bytes.h"

namespace rs {

/// Call it for each piece of a long run of memory. The processor's own prefetching halts at every page, and loses
/// track where parsing jumps over long values.
/// g++ 12 drops a call to a function that only prefetches, so it must be inlined first.
[[gnu::always_inline]] inline void fetchAhead(Bytes piece) {
  constexpr std::uintptr_t kDistance = 4096;
  constexpr std::uintptr_t kCacheLine = 64;
  const std::uintptr_t start = reinterpret_cast<std::uintptr_t>(piece.data()) + kDistance;
  for (std::uintptr_t at = start; at < start + std::min<std::uintptr_t>(piece.size(), kDistance); at += kCacheLine)
    __builtin_prefetch(reinterpret_cast<const void*>(at));
}

/// Keeps the compiler from folding the sum that made `pointer` into a later one, where it would wait for a load.
[[gnu::always_inline]] inline const char* computedEarly(const char* pointer) {
  asm("" : "+r"(pointer));
  return pointer;
}

/// Debian 12's xxHash and ISA-L return from AVX code without clearing the registers' upper halves. On Intel
/// processors, each change between that code and ours then stalls.
inline void leaveAvx() {
#if defined(__x86_64__) && !defined(__AVX__)
  if (__builtin_cpu_supports("avx")) asm volatile("vzeroupper");
#endif
}

}  // namespace rs
