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
/// Staged copies that a running process uses are kept.
Status clearDownloadCache();

Path downloadCacheFolder();
/// Makes a private folder for one kind of entry. An entry is a file or a folder in it, and is not removed while it is
/// locked with `flock`.
Result<Path> makeCacheShelf(std::string_view name);
/// Removes the entries that were used longest ago, until `bytes` more would fit. Returns the capacity.
std::uint64_t makeRoomInCache(std::uint64_t bytes);
/// What the user allows, whatever room the disk has.
std::uint64_t downloadCacheLimit();
/// A file name that tells nothing of `identity`.
std::string cacheNameFor(std::string_view identity);

}  // namespace rs
