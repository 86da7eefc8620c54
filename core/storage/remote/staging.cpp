#include "core/storage/remote/staging.h"

#include <map>
#include <mutex>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/output.h"
#include "core/storage/remote/block_cache.h"

namespace rs {
namespace {

/// Makes the folder, and keeps the cache from removing it until this process ends.
Status holdStagedFolder(const Path& folder) {
  static std::mutex mutex;
  static std::map<Path, int> held;
  const std::scoped_lock lock(mutex);
  int& descriptor = held.try_emplace(folder, -1).first->second;
  // Another process may remove it before it is locked.
  for (struct stat status{}; descriptor < 0 || fstat(descriptor, &status) != 0 || status.st_nlink == 0;) {
    if (descriptor >= 0) close(descriptor);
    mkdir(folder.c_str(), 0700);
    descriptor = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0) return fail("cannot make {}: {}", folder.string(), lastSystemError());
    flock(descriptor, LOCK_SH);
  }
  futimens(descriptor, nullptr);
  return {};
}

Status copyToStage(const FileSystem& fileSystem, const Path& from, const Path& to, const std::stop_token& stop,
                   const std::function<void(std::uint64_t)>& onCopied) {
  const auto file = fileSystem.open(from);
  if (!file) return fail(file);
  std::error_code ignored;
  std::filesystem::create_directories(to.parent_path(), ignored);
  // Synced, since nothing but its size is checked when it is used again.
  const auto output = OutputFile::create(to, Durability::Synced);
  if (!output) return fail(output);
  std::string buffer;
  for (std::uint64_t offset = 0; offset < (*file)->size(); offset += buffer.size()) {
    if (stop.stop_requested()) return fail("copying {} was stopped", from.string());
    buffer.resize(std::min<std::uint64_t>(1 << 20, (*file)->size() - offset));
    if (Status copied = (*file)->read(offset, buffer, stop).and_then([&] { return (*output)->write(buffer); }); !copied)
      return copied;
    onCopied(buffer.size());
  }
  return (*output)->commit();
}

struct StagedFile {
  Path source;
  FileVersion version;
};

}  // namespace

Result<Path> stageFiles(const FileSystem& fileSystem, const Path& folder, std::span<const Path> files,
                        const std::stop_token& stop, const std::function<void(double)>& onProgress) {
  std::map<Path, StagedFile> byName;
  for (const Path& file : files) {
    const Path name = file.lexically_relative(folder);
    if (name.empty() || name == "." || std::ranges::count(name, Path("..")) > 0)
      return fail("{} is not in {}", file.string(), folder.string());
    const auto status = fileSystem.stat(file, stop);
    if (!status) return fail(status);
    byName[name] = {file, status->version};
  }
  std::string identity;
  for (const auto& [name, file] : byName) {
    identity += fmt::format("{} {} {} {} {}", file.version.device, file.version.inode, file.version.size,
                            file.version.modifiedNs, name.string()) +
                '\0';
  }
  const auto shelf = makeCacheShelf("staged");
  if (!shelf) return shelf;
  const Path stage = *shelf / cacheNameFor(identity);
  if (const Status held = holdStagedFolder(stage); !held) return fail(held);

  // Each file appears whole or not at all, so an earlier try may have left some.
  std::erase_if(byName, [&](const auto& entry) {
    std::error_code missing;
    return std::filesystem::file_size(stage / entry.first, missing) == entry.second.version.size;
  });
  std::vector<PlannedRead> reads;
  std::uint64_t total = 0;
  for (const auto& [name, file] : byName) {
    reads.push_back({file.source, {0, file.version.size}});
    total += file.version.size;
  }
  if (total > 0) makeRoomInCache(total);
  const auto fetching = fileSystem.readAhead(reads);
  std::uint64_t done = 0;
  const auto onCopied = [&](std::uint64_t bytes) {
    done += bytes;
    if (onProgress) onProgress(static_cast<double>(done) / static_cast<double>(total));
  };
  for (const auto& [name, file] : byName)
    if (const Status copied = copyToStage(fileSystem, file.source, stage / name, stop, onCopied); !copied)
      return fail(copied);
  if (onProgress && total == 0) onProgress(1);
  return stage;
}

}  // namespace rs
