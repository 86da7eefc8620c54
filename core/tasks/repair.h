// Writes a mended copy of a dataset, or tells what that would do.
#pragma once

#include "core/repair/copy.h"
#include "core/tasks/check.h"

namespace rs {

struct RepairRequest {
  /// Names the data, and says how it and the copy are checked. A filter is a step, and not part of its `data`.
  CheckRequest check;
  std::vector<RepairStep> steps;
  /// Nothing for a dry run.
  std::optional<Path> output;
  bool checksCopy = true;
};

struct RepairOutcome {
  RepairPlanPtr plan;
  Copied copied;
  /// Sentences on what could not be read or carried along. Printable.
  std::vector<std::string> warnings;
  /// What is still wrong with the copy, if it was checked.
  std::optional<Findings> left;
};

Result<RepairOutcome> runRepair(const RepairRequest& request, const TaskContext& context);

/// "changes 3, drops 1"; empty for a step that only arranges the files.
std::string effectText(const RepairPlan::Step& step, const StepEffect& effect);

}  // namespace rs
