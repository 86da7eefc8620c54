// Compares a model's predictions with the records' labels.
#pragma once

#include "core/model/metrics/evaluation.h"
#include "core/model/metrics/pixel_trial.h"
#include "core/model/metrics/slices.h"
#include "core/tasks/group.h"
#include "core/tasks/predict.h"

namespace rs {

struct EvaluateRequest {
  /// Its `label` and `onBatch` are not used.
  PredictRequest run;
  ScoringChoice scoring;
  /// Told if the pixel range was open, and has been chosen by trial.
  std::function<void(const PixelTrial&)> onPixelTrial;
  /// With either of these, each record's result is kept until the end.
  std::vector<GroupKey> by;
  std::optional<ModelRequest> against;
};

struct EvaluateOutcome {
  PredictOutcome run;
  Evaluator evaluator;
  /// The one that pixels were mapped to, if any.
  std::optional<PixelRange> pixelRange;
  std::optional<Slices> slices;
  std::optional<Evaluator> against;
  RecordSet disagreements;
};

Result<EvaluateOutcome> runEvaluate(const EvaluateRequest& request, const TaskContext& context);

}  // namespace rs
