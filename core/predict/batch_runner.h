// Turns calls to a model into one prediction for each record. Borrows its worker and belongs to one thread.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <stop_token>
#include <vector>

#include "core/predict/prediction.h"
#include "core/predict/worker.h"

namespace rs {

/// Records on their way through a model. The lists run in parallel.
struct Batch {
  std::vector<std::string> payloads;
  /// What each record's features were turned into.
  std::vector<std::vector<Array>> values;
  std::vector<Prediction> predictions;
};

/// How records become a model's inputs, and which tensors are wanted back.
struct CallPlan {
  /// Makes the feeds for some of a batch's records, given by their positions in it. Nothing if they differ in shape.
  using Feeder = std::function<std::optional<std::vector<protocol::Feed>>(const Batch& batch,
                                                                          std::span<const std::size_t> positions)>;

  /// One way to feed the model.
  struct Form {
    /// Whether the feeds have a batch dimension, so that the outputs should too.
    bool hasRows = false;
    /// Whether that dimension may be above 1.
    bool batches = false;
    /// Of a model whose batch size is fixed: each call has that many copies of one record.
    std::size_t copies = 1;
    Feeder feeds;
  };

  /// Tried in turn until one has worked.
  std::vector<Form> forms;
  std::vector<Port> outputs;
};

/// Rows are shared out only while the model has given exactly one row of every output for each record, first for
/// several records run alone, then for each batch. Otherwise each record runs alone and gets its call's whole outputs.
class BatchRunner {
 public:
  BatchRunner(Worker& worker, CallPlan plan, std::stop_token stop);

  /// Fills in, in order, each prediction that has no error yet. A failure is not a record's rejection, and ends that.
  Status run(Batch& batch);

 private:
  Status runSome(Batch& batch, std::span<const std::size_t> positions);
  Status runAlone(Batch& batch, std::size_t position);
  Status runTogether(Batch& batch, std::span<const std::size_t> positions);
  /// Positions in a batch, for each of the calls that go side by side.
  using Parts = std::span<const std::span<const std::size_t>>;
  Result<protocol::Reply> call(const CallPlan::Form& form, const Batch& batch, Parts parts);

  Worker& worker_;
  CallPlan plan_;
  std::stop_token stop_;
  std::size_t successes_ = 0;
  bool oneRowEach_ = true;
};

}  // namespace rs
