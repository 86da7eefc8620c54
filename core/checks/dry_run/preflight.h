// What a model would make of each record, told with no TensorFlow. One thread at a time.
#pragma once

#include "core/checks/dry_run/dry_run.h"
#include "core/checks/dry_run/model_findings.h"
#include "core/model/feed/run_plan.h"

namespace rs {

class FeedAccumulator;

class Preflight {
 public:
  /// Reads the dataset's first records.
  Preflight(const Dataset& dataset, RunPlan plan);

  /// To be given to a scan.
  [[nodiscard]] AccumulatorPtr accumulator() const;
  /// A dry run of what the model parses, with a row more for each tensor input. Its findings also tell of records that
  /// are silently misread, and include the `modelFindings`.
  [[nodiscard]] DryRun finish(const Dataset& dataset, const RecordSet& records, const std::stop_token& stop) const;

 private:
  std::shared_ptr<const RunPlan> plan_;
  /// Set if the model parses records.
  std::optional<DryRunner> parsing_;
  std::shared_ptr<FeedAccumulator> feeding_;
};

}  // namespace rs
