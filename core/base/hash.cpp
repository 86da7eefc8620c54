#include "core/base/hash.h"

#ifdef __x86_64__
// Picks AVX2 or AVX-512 at run time.
#include <xxh_x86dispatch.h>
#else
#include <xxhash.h>
#endif

#include "core/base/processor.h"

namespace rs {

std::uint64_t hashOfLong(Bytes bytes) {
  const std::uint64_t hash = XXH3_64bits(bytes.data(), bytes.size());
  leaveAvx();
  return hash;
}

}  // namespace rs
