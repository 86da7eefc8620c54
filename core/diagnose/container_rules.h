// What is wrong with a dataset's files, apart from what their records say. Reads only the index; any thread.
#pragma once

#include <string>
#include <vector>

#include "core/base/finding.h"
#include "core/dataset/dataset.h"

namespace rs {

/// In the order of the files.
std::vector<Finding> containerFindings(const Dataset& dataset);

struct ShardHealth {
  Severity severity = Severity::Note;
  /// A few words: "sound", "truncated", "2 damaged places".
  std::string text;
};

ShardHealth healthOf(const Shard& shard);

}  // namespace rs
