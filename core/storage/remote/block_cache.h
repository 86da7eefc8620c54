// Pieces of remote files, kept on disk by the files' versions. Usable on any thread, and by many processes at once.
#pragma once

#include "core/base/files.h"

namespace rs {

struct CacheUsage {
  Path folder;
  std::uint64_t bytes = 0;
  std::uint64_t capacity = 0;
};

/// It covers the copies that `stageFiles` makes too.
CacheUsage downloadCacheUsage();
std::uint64_t downloadCacheCapacity();
Status clearDownloadCache();

}  // namespace rs
