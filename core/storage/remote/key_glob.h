// The shell's patterns, over the keys of a bucket. Blocks its caller; usable on any thread.
#pragma once

#include "core/storage/remote/catalog.h"

namespace rs {

/// Each listing asks only for the names that start as the pattern does.
Answer<GlobMatches> globKeys(Catalog& catalog, const std::string& pattern, const std::stop_token& stop);

}  // namespace rs
