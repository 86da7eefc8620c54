// Runs a model on records, or on typed text.
#pragma once

#include "core/model/run/predictor.h"
#include "core/tasks/model_request.h"

namespace rs {

struct PredictRequest {
  DataRequest data;
  ModelRequest model;
  /// One that keeps the model loaded from run to run. With null, the task has its own.
  Predictor* predictor = nullptr;
  /// The key or the expression to copy into each prediction as its label.
  std::optional<std::string> label;
  /// A .jsonl or .csv file to write them to.
  std::optional<Path> output;
  /// What that file has beside the outputs. Each is `[NAME=]EXPR`.
  std::vector<std::string> columns;

  /// These may be unset, and are called on any thread. The first comes before any record is run.
  std::function<void(const RunPlan&, std::uint64_t records)> onPlanned;
  /// Gets the predictions in record order. Its failure ends the run.
  std::function<Status(std::vector<Prediction>)> onBatch;
  /// If every record has a prediction already: gives it, so that the model need not run.
  std::function<Prediction(std::uint64_t record)> known;
};

struct PredictOutcome {
  std::uint64_t records = 0;
  /// Those with an error in place of outputs.
  std::uint64_t rejected = 0;
  /// Whether records that were asked for are lost in a gap or a cut. They have no number, so no prediction tells of
  /// them.
  bool lostRecords = false;
};

Result<PredictOutcome> runPredict(const PredictRequest& request, const TaskContext& context);

Result<Prediction> runPredictText(const ModelRequest& model, std::string_view text, const TaskContext& context);

/// As `PredictOutcome::lostRecords`.
bool losesRecords(const DataRequest& request, const Dataset& dataset);

/// The plan, unless the user must first allow writes or choose inputs. A model that does not even load says that first.
Result<RunPlan> readyPlan(const ModelRequest& model, const Selection& data);

}  // namespace rs
