// Turns calls to a model into one prediction for each record. Borrows its worker and belongs to one thread.
#pragma once

#include <cstddef>
#include <functional>
#include <random>
#include <span>
#include <stop_token>
#include <vector>

#include "core/model/feed/run_plan.h"
#include "core/model/run/known_rejections.h"
#include "core/model/run/prediction.h"
#include "core/model/run/worker.h"

namespace rs {

/// Records on their way through a model. The lists run in parallel.
struct Batch {
  std::vector<std::string> payloads;
  /// What each record's features were turned into.
  std::vector<std::vector<Array>> values;
  /// Only records with equal keys share a call.
  std::vector<Shape> keys;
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
  /// Whether the graph is known to keep the records of a batch apart.
  bool safe = false;
  /// If not 0, the size of batches that are made even if it is not.
  std::size_t forcedBatch = 0;
  /// Whether the model is reset before each call.
  bool changesState = false;
  /// What the model parses, if it is fed whole records.
  ParseSpec spec;
};

/// Turns the bindings of a plan, which must be ready, into the tensors of a call.
CallPlan planCalls(const RunPlan& plan);

/// Records share a call only if the plan is safe, each gets exactly one row of every output, and spot checks against
/// running alone agree. Otherwise each record runs alone and gets its call's whole outputs.
class BatchRunner {
 public:
  BatchRunner(Worker& worker, CallPlan plan, std::stop_token stop);

  /// Fills in each prediction that has no error yet. A failure is not a record's rejection, and ends that.
  Status run(Batch& batch);

 private:
  [[nodiscard]] bool mayShareCalls() const;
  Status runSome(Batch& batch, std::span<const std::size_t> positions);
  Status runAlone(Batch& batch, std::size_t position);
  Status runTogether(Batch& batch, std::span<const std::size_t> positions);
  /// Runs some of these records again alone. If one differs, they all are, and so is every later record; but if
  /// an earlier batch was accepted, its outputs are unreliable and the run fails.
  Status spotCheck(Batch& batch, std::span<const std::size_t> positions);
  /// Positions in a batch, for each of the calls that run concurrently.
  using Parts = std::span<const std::span<const std::size_t>>;
  Result<protocol::Reply> call(const CallPlan::Form& form, const Batch& batch, Parts parts);

  Worker& worker_;
  CallPlan plan_;
  std::stop_token stop_;
  KnownRejections rejections_{plan_.spec};
  std::size_t successes_ = 0;
  /// Cleared by the first sign that outputs do not split by record.
  bool splits_ = true;
  bool acceptedBatch_ = false;
  std::size_t spotChecks_ = 0;
  std::size_t uncheckedRecords_ = 0;
  std::minstd_rand random_;
};

/// Floats may differ in their last digits, which depend on the order of summing and so on the size of the batch.
bool sameOutputs(std::span<const NamedArray> one, std::span<const NamedArray> other);

}  // namespace rs
