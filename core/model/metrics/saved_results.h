// A model's results in the cache, so that they outlive the window. These block their caller; usable on any thread.
#pragma once

#include "core/dataset/dataset.h"
#include "core/model/feed/run_plan.h"
#include "core/model/metrics/model_results.h"

namespace rs {

/// Differs if the data, the model, its feeding or the label does.
std::uint64_t stampOf(const Dataset& dataset, const Model& model, const RunChoices& choices, const RunPlan& plan,
                      const ScoringChoice& scoring);

/// Replaces what was saved for the dataset. The results must have all their outputs.
Status saveResults(const Dataset& dataset, std::uint64_t stamp, const ModelResults& results);
/// Null unless they were saved with this stamp.
ModelResultsPtr loadResults(const Dataset& dataset, std::uint64_t stamp, const ScoringChoice& scoring);

}  // namespace rs
