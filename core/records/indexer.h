// Builds a file's index, verifying every checksum. Blocks its caller; usable on any thread.
#pragma once

#include <functional>
#include <stop_token>

#include "core/records/file_index.h"

namespace rs {

struct IndexOptions {
  std::size_t threads = 1;
  /// The least distance between checkpoints, in compressed bytes.
  std::uint64_t checkpointSpacing = 0;
  std::stop_token stop;
  /// Called with the index so far, one call at a time, on any thread.
  std::function<void(const FileIndex&)> onProgress;
  /// Leaves a plain file's pages mapped, for whoever reads it next.
  bool keepPages = false;
};

/// After a stop, the index holds what was read and is not `complete`.
FileIndex indexFile(const MappedFile& file, const IndexOptions& options);

/// Whether `file` is the indexed one with more bytes at its end.
bool hasOnlyGrown(const FileIndex& index, const MappedFile& file);

/// After reading a mapping of the indexed file: false if that was cut or rewritten meanwhile. A mapping keeps the
/// content of a file that is deleted or replaced.
bool stillHolds(const FileIndex& index, const Path& path);
/// Reads only what was added to a file that `hasOnlyGrown`.
FileIndex extendIndex(FileIndex index, const MappedFile& file, const IndexOptions& options);

}  // namespace rs
