#include "core/storage/remote/block_cache.h"

#include <algorithm>
#include <vector>

#include <absl/cleanup/cleanup.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#include "core/storage/remote/settings.h"

namespace rs {
namespace {

/// Bounds the number of entries, and so the time that it takes to look at them all.
constexpr std::uint64_t kLeastCharge = 64 << 10;

struct CacheEntry {
  Path path;
  std::uint64_t bytes = 0;
  std::pair<std::int64_t, std::int64_t> lastUse;
};

/// Other processes add and remove files meanwhile, so errors only end the list.
std::vector<Path> pathsInside(const Path& folder) {
  std::vector<Path> paths;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error))
    paths.push_back(entry->path());
  return paths;
}

CacheEntry measureEntry(const Path& path) {
  struct stat status{};
  if (lstat(path.c_str(), &status) != 0) return {path};
  CacheEntry entry{
      path, static_cast<std::uint64_t>(status.st_blocks) * 512, {status.st_mtim.tv_sec, status.st_mtim.tv_nsec}};
  if (S_ISDIR(status.st_mode))
    for (const Path& inner : pathsInside(path)) entry.bytes += measureEntry(inner).bytes;
  return entry;
}

std::vector<CacheEntry> cacheEntries() {
  std::vector<CacheEntry> entries;
  for (const Path& shelf : pathsInside(downloadCacheFolder()))
    for (const Path& path : pathsInside(shelf)) entries.push_back(measureEntry(path));
  return entries;
}

CacheUsage usageOf(const std::vector<CacheEntry>& entries) {
  CacheUsage usage{.folder = downloadCacheFolder(), .capacity = downloadCacheLimit()};
  for (const CacheEntry& entry : entries) usage.bytes += entry.bytes;
  for (Path folder = usage.folder; folder.has_relative_path(); folder = folder.parent_path()) {
    std::error_code error;
    const std::uint64_t available = std::filesystem::space(folder, error).available;
    if (error) continue;
    usage.capacity = std::min(usage.capacity, (available + usage.bytes) / 4);
    break;
  }
  return usage;
}

/// False if it is in use.
Result<bool> removeEntry(const Path& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
  const absl::Cleanup closer = [descriptor] {
    if (descriptor >= 0) close(descriptor);
  };
  if (descriptor >= 0 && flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) return false;
  std::error_code error;
  std::filesystem::remove_all(path, error);
  if (error && error != std::errc::no_such_file_or_directory)
    return fail("cannot remove {}: {}", path.string(), error.message());
  return true;
}

}  // namespace

Path downloadCacheFolder() {
  return cacheFolder() / "downloads";
}

CacheUsage downloadCacheUsage() {
  return usageOf(cacheEntries());
}

std::uint64_t downloadCacheCapacity() {
  return downloadCacheUsage().capacity;
}

std::uint64_t downloadCacheLimit() {
  return std::min<std::uint64_t>(wholeNumber(variable({"RECORDSCOPE_CACHE_MB"})).value_or(4096), 1U << 30) << 20;
}

Status clearDownloadCache() {
  for (const CacheEntry& entry : cacheEntries())
    if (const auto removed = removeEntry(entry.path); !removed) return fail(removed);
  return {};
}

Result<Path> makeCacheShelf(std::string_view name) {
  std::error_code ignored;
  std::filesystem::create_directories(cacheFolder(), ignored);
  const Path shelf = downloadCacheFolder() / name;
  for (const Path& folder : {downloadCacheFolder(), shelf}) {
    if (mkdir(folder.c_str(), 0700) != 0 && (errno != EEXIST || chmod(folder.c_str(), 0700) != 0))
      return fail("cannot make {}: {}; set XDG_CACHE_HOME to another folder", folder.string(), lastSystemError());
  }
  return shelf;
}

std::uint64_t makeRoomInCache(std::uint64_t bytes) {
  std::vector<CacheEntry> entries = cacheEntries();
  const std::uint64_t capacity = usageOf(entries).capacity;
  for (const CacheEntry& entry : entries) bytes += std::max(entry.bytes, kLeastCharge);
  std::ranges::sort(entries, {}, &CacheEntry::lastUse);
  for (const CacheEntry& entry : entries) {
    if (bytes <= capacity) break;
    if (removeEntry(entry.path).value_or(false)) bytes -= std::max(entry.bytes, kLeastCharge);
  }
  return capacity;
}

std::string cacheNameFor(std::string_view identity) {
  const XXH128_hash_t hash = XXH3_128bits(identity.data(), identity.size());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

}  // namespace rs
