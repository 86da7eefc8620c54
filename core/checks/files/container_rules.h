// What is wrong with a dataset's files, apart from what their records say. Reads only the index; any thread.
#pragma once

#include <string>
#include <vector>

#include "core/checks/finding.h"
#include "core/dataset/dataset.h"

namespace rs {

/// About one file.
std::vector<Finding> shardFindings(const Dataset& dataset, std::size_t number);
/// About the files as a set: missing shards and mixed compression.
std::vector<Finding> fileSetFindings(const Dataset& dataset);
/// Those of each file in order, then those of the set.
std::vector<Finding> containerFindings(const Dataset& dataset);

/// What of the files could not be read, in a few words each: "2 missing shards". Empty if all of them could. Damaged
/// records are left out if the caller has told of just that many.
std::vector<std::string> lossesOf(const Dataset& dataset, std::uint64_t toldRecords);

struct ShardHealth {
  Severity severity = Severity::Note;
  /// A few words: "sound", "truncated", "2 damaged places".
  std::string text;
};

ShardHealth healthOf(const Shard& shard);

}  // namespace rs
