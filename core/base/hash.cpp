#include "core/base/hash.h"

#ifdef __x86_64__
// Picks AVX2 or AVX-512 at run time.
#include <xxh_x86dispatch.h>
#else
#include <xxhash.h>
#endif

namespace rs {

std::uint64_t hashOfLong(Bytes bytes) {
  return XXH3_64bits(bytes.data(), bytes.size());
}

}  // namespace rs
