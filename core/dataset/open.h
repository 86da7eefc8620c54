// Opens a dataset, and follows its files as they change. These block their caller; usable on any thread.
#pragma once

#include <functional>
#include <span>
#include <stop_token>
#include <string>

#include "core/dataset/dataset.h"
#include "core/records/indexer.h"

namespace rs {

struct OpenOptions {
  /// After a stop, the result holds what was indexed and is not complete.
  std::stop_token stop;
  /// Gets the dataset so far: as soon as it has records, then about ten times a second. One call at a time, on any
  /// thread.
  std::function<void(const DatasetPtr&)> onProgress;
  /// Reads every byte again, whatever the cache says.
  bool verifyAgain = false;
  /// Saves mapping every page twice, but keeps even a deleted file on disk for as long as the dataset lives.
  bool scanFollows = false;
  /// As `listFiles` takes it.
  const FileSystem* fileSystem = nullptr;
};

/// Fails if a name matches nothing, or a request fails. Files that are unreadable, foreign or damaged are shards that
/// say so.
Result<DatasetPtr> openDataset(std::span<const std::string> names, const OpenOptions& options = {});

/// Lets a caller see every record as it is indexed. No file's index then comes from the cache.
struct FileVisitor {
  /// As `IndexOptions::onBatch`.
  std::function<Delivery(const RecordBatch&)> onBatch;
  /// Called in the order of the files, for each that was read to its end.
  Delivery onFinished;
};

/// `visitorOf(file)`, if given, is called before each file is read, on any thread.
Result<DatasetPtr> openDataset(FileList list, const OpenOptions& options,
                               const std::function<FileVisitor(std::size_t)>& visitorOf = {});

/// A checkpoint takes about 55 kB, so they are spread to keep those of a whole dataset under 60 MB.
std::uint64_t checkpointSpacingFor(std::uint64_t datasetBytes);

/// Fails, naming a file and the cause, if not one file could be read as records.
Status requireRecordFiles(const Dataset& dataset);

/// The same dataset if its files are as they were, or a longer one if some have grown.
/// Fails, naming the file, if one has shrunk, been rewritten, been replaced or gone.
Result<DatasetPtr> followFiles(const DatasetPtr& dataset, const std::stop_token& stop = {});

}  // namespace rs
