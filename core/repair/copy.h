// Applies a plan to a dataset, and writes the result. These block their caller; usable on any thread.
#pragma once

#include "core/base/output.h"
#include "core/repair/layout.h"
#include "core/repair/plan.h"

namespace rs {

struct Copied {
  /// Those that are written; those of them that differ; and those that are not, the damaged ones too.
  std::uint64_t records = 0;
  std::uint64_t changed = 0;
  std::uint64_t dropped = 0;
  std::uint64_t damaged = 0;
  /// One for each of the plan's steps.
  std::vector<StepEffect> effects;
  std::vector<CopiedSplit> splits;
};

/// With no folder, it only counts. The folder is not committed.
Result<Copied> writeCopy(const RepairPlan& plan, const RecordSet& records, const OutputFolder* folder,
                         const ScanOptions& options);

/// Copies the files that describe the dataset, with the new counts in a TFDS dataset_info.json. Gives a sentence for
/// each that was left behind.
Result<std::vector<std::string>> carrySidecars(const Dataset& dataset, std::span<const CopiedSplit> splits,
                                               const OutputFolder& folder, const Path& except,
                                               const std::stop_token& stop);

}  // namespace rs
