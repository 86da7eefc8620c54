// Runs models on records, and keeps the last one loaded. Usable on any thread: a mutex serialises the runs.
#pragma once

#include <functional>
#include <mutex>
#include <stop_token>
#include <vector>

#include "core/base/record_set.h"
#include "core/model/feed/run_plan.h"
#include "core/model/run/prediction.h"
#include "core/model/run/worker.h"
#include "core/query/expression.h"

namespace rs {

class Dataset;

struct PredictionRequest {
  Model model;
  /// Numbers past the dataset's end are left out.
  RecordSet records;
  RunPlan plan;
  /// What to copy into each prediction as its label.
  std::optional<Expression> label;
};

/// Gets each batch in record order, one call at a time, on any thread, and never after `run` has returned.
using PredictionSink = std::function<void(std::vector<Prediction>)>;

class Predictor {
 public:
  /// Loads the model if need be, and blocks until every record has a prediction. A record that is damaged, or that
  /// the model rejects, gets its own error. The run itself fails if the model writes files unasked, TensorFlow is
  /// missing, the model does not load, the worker dies, or a stop is requested; what was delivered by then stands,
  /// unless the remedy is to run records alone.
  /// A stop kills the worker even if it hangs.
  Status run(const Dataset& dataset, const PredictionRequest& request, const PredictionSink& sink,
             const std::stop_token& stop = {});

  /// The same for one payload, such as an edited record or typed text. The prediction's record is 0.
  Result<Prediction> runOne(const Model& model, const RunPlan& plan, Bytes payload, const std::stop_token& stop = {});

  /// Loads the model ahead of a run, which runs its code. Fails as a run would.
  Status load(const Model& model, const std::stop_token& stop = {});
  /// Gives back the memory of the loaded model.
  void unload(const std::stop_token& stop);

  /// Of the live worker, if there is one. Waits for a run to end.
  [[nodiscard]] std::optional<int> workerProcessId();

  /// How often a model has been called. Waits for a run to end.
  [[nodiscard]] std::uint64_t calls();

 private:
  std::mutex mutex_;
  Worker worker_;
};

}  // namespace rs
