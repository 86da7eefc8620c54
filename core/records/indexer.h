// Builds a file's index, verifying every checksum. Blocks its caller; usable on any thread.
#pragma once

#include <functional>
#include <stop_token>

#include "core/base/parallel.h"
#include "core/records/file_index.h"
#include "core/records/record_batch.h"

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
  /// Gets every sound record as it is indexed, on several threads at once. What it returns runs in file order.
  std::function<Delivery(const RecordBatch&)> onBatch;
  /// Indexing ends as soon as it has this many.
  std::uint64_t maxRecords = UINT64_MAX;
};

/// After a stop, the index holds what was read and is not `complete`. Fails if a read does.
Result<FileIndex> indexFile(const RandomAccessFile& file, const IndexOptions& options);

/// Indexes only the records that start in the first `bytes`, uncompressed.
Result<FileIndex> indexFileStart(const RandomAccessFile& file, std::uint64_t bytes, const std::stop_token& stop);

/// Goes on with an index that is not complete, or an empty one, until it has exactly `records` or the file ends.
Result<FileIndex> indexUpTo(FileIndex index, const RandomAccessFile& file, std::uint64_t records,
                            const std::stop_token& stop);

/// As `FileIndex::edgeHash`.
Result<std::uint64_t> edgeHashOf(const RandomAccessFile& file, const std::stop_token& stop);

/// Whether `file` is the indexed one with more bytes at its end.
bool hasOnlyGrown(const FileIndex& index, const RandomAccessFile& file);

/// Reads only what was added to a file that `hasOnlyGrown`.
Result<FileIndex> extendIndex(FileIndex index, const RandomAccessFile& file, const IndexOptions& options);

}  // namespace rs
