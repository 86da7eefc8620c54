// What a model would make of each record, told with no TensorFlow. Blocks its caller; usable on any thread.
#pragma once

#include "core/checks/dry_run/dry_run.h"
#include "core/checks/dry_run/model_findings.h"
#include "core/model/feed/run_plan.h"

namespace rs {

/// A dry run of what the model parses, with a row more for each tensor input. Its findings also tell of records that
/// are silently misread, and include the `modelFindings`.
Result<DryRun> preflight(const Dataset& dataset, const RecordSet& records, const RunPlan& plan,
                         const ScanOptions& options = {});

}  // namespace rs
