// Finds the range of pixels that a model was trained on, by how well it does. Blocks its caller; usable on any thread.
#pragma once

#include "core/model/metrics/evaluation.h"
#include "core/model/run/predictor.h"

namespace rs {

struct PixelTrial {
  PixelRange best;
  /// "the best on 300 records: 0 to 255 gives 50.00%, 0 to 1 gives 100.00%, …".
  std::string evidence;
};

/// "0 to 255".
std::string pixelRangeText(const PixelRange& range);

/// The plan, with this range for each input that needs one.
RunPlan withPixelRange(RunPlan plan, const PixelRange& range);

/// Tries the usual ranges on records from all over the dataset, whichever are chosen: a slice of one class would
/// favour any range that makes the model always name it.
Result<PixelTrial> tryPixelRanges(Predictor& predictor, const Dataset& dataset, const Model& model, const RunPlan& plan,
                                  const ScoringChoice& scoringChoice, const std::stop_token& stop = {});

}  // namespace rs
