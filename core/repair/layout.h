// Which files a copy of a dataset has. Plain values, usable on any thread.
#pragma once

#include "core/dataset/dataset.h"

namespace rs {

struct CopiedFile {
  /// Within the copy's folder.
  Path name;
  Compression compression = Compression::None;
  std::uint64_t records = 0;
  std::uint64_t payloadBytes = 0;
};

/// Files whose names differ only in their shard number.
struct CopiedSplit {
  /// Among the dataset's.
  std::vector<std::size_t> shards;
  std::vector<CopiedFile> files;
};

/// The deepest folder that holds every file.
Path commonFolderOf(const Dataset& dataset);
/// Files keep their names if `shards` is 0. Those that hold no records and could not are left out.
std::vector<CopiedSplit> layOutCopy(const Dataset& dataset, std::size_t shards);

}  // namespace rs
