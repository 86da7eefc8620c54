// Keeps the indexes of large files between runs. Usable on any thread, and by many processes at once.
// A cache that is missing, unwritable or corrupt only costs time, so nothing here reports failure.
#pragma once

#include <cstdint>
#include <optional>

#include "core/records/file_index.h"

namespace rs {

class IndexCache {
 public:
  static constexpr std::uint64_t kDefaultCapacity = std::uint64_t{1} << 30;

  explicit IndexCache(Path folder = cacheFolder() / "index", std::uint64_t capacity = kDefaultCapacity);

  /// Whether a file that is about to be indexed may be stored afterwards: it is large enough to be worth it, and
  /// has been left alone long enough that any further write would show in its times.
  static bool admits(const FileVersion& version);

  /// Only an index of the file exactly as it is now. Checkpoints closer than `checkpointSpacing` are left out.
  [[nodiscard]] std::optional<FileIndex> load(const FileVersion& version, std::uint64_t checkpointSpacing) const;
  void store(const FileIndex& index) const;
  /// For a file that turned out not to be as its entry says.
  void forget(const FileVersion& version) const;
  /// Removes the entries that were used longest ago until the rest fit, and what killed writers left.
  void trim() const;

 private:
  [[nodiscard]] Path entryPath(const FileVersion& version) const;

  Path folder_;
  std::uint64_t capacity_;
};

}  // namespace rs
