#include "core/model/predictor.h"

#include <algorithm>
#include <future>
#include <utility>

#include "core/dataset/record_reader.h"
#include "core/model/serialized_plan.h"

namespace rs {
namespace {

/// Batches start small, so that the first results come soon. Their sizes never depend on timing, because the last
/// digits of a float may depend on the size of its batch.
constexpr std::size_t kFirstBatchRecords = 16;
constexpr std::size_t kMaxBatchRecords = 1024;
constexpr std::size_t kMaxBatchBytes = 1 << 20;

/// While its caller reads one batch, the model runs the one before, and the sink takes the one before that.
class PredictionPipeline {
 public:
  PredictionPipeline(BatchRunner runner, const PredictionSink& sink) : runner_(std::move(runner)), sink_(sink) {}

  /// False once the run has failed.
  bool add(const Record& record) {
    Prediction& prediction = filling_.predictions.emplace_back(Prediction{.record = record.number});
    if (record.damage != nullptr) prediction.error = "the record " + damageText(*record.damage);
    bytes_ += filling_.payloads.emplace_back(prediction.error ? Bytes() : record.payload).size();
    if (filling_.payloads.size() >= recordLimit_ || bytes_ >= kMaxBatchBytes) submit();
    return status_.has_value();
  }

  Status finish() {
    submit();
    awaitRun();
    if (delivering_.valid()) delivering_.get();
    return status_;
  }

 private:
  void awaitRun() {
    if (running_.valid()) status_ = running_.get();
  }

  void submit() {
    awaitRun();
    if (!status_ || filling_.payloads.empty()) return;
    running_ = std::async(std::launch::async, &PredictionPipeline::runAndDeliver, this, std::exchange(filling_, {}));
    recordLimit_ = std::min(2 * recordLimit_, kMaxBatchRecords);
    bytes_ = 0;
  }

  Status runAndDeliver(Batch batch) {
    Status ran = runner_.run(batch);
    std::vector<Prediction>& done = batch.predictions;
    const auto unfinished = [](const Prediction& each) { return !each.error && each.outputs.empty(); };
    done.erase(std::ranges::find_if(done, unfinished), done.end());
    if (delivering_.valid()) delivering_.get();
    if (!done.empty()) delivering_ = std::async(std::launch::async, std::cref(sink_), std::move(done));
    return ran;
  }

  BatchRunner runner_;
  const PredictionSink& sink_;
  Batch filling_;
  std::size_t bytes_ = 0;
  std::size_t recordLimit_ = kFirstBatchRecords;
  Status status_;
  // Last, and in this order: destroying each waits for a thread that uses the members above it.
  std::future<void> delivering_;
  std::future<Status> running_;
};

}  // namespace

Status Predictor::run(const Dataset& dataset, const PredictionRequest& request, const PredictionSink& sink,
                      const std::stop_token& stop) {
  auto plan = request.model.signature(request.signature).and_then(planSerializedCalls);
  if (!plan) return fail(plan);
  const std::scoped_lock turn(turn_);
  if (Status loaded = worker_.load(request.model, stop); !loaded) return loaded;

  PredictionPipeline pipeline(BatchRunner(worker_, std::move(*plan), stop), sink);
  const Status read = RecordReader(dataset, stop)
                          .forEach(request.records.within({0, dataset.recordCount()}), [&](const Record& record) {
                            return !stop.stop_requested() && pipeline.add(record);
                          });
  const Status ran = pipeline.finish();
  if (stop.stop_requested()) return fail("cancelled");
  return ran ? read : ran;
}

std::optional<int> Predictor::workerProcessId() {
  const std::scoped_lock turn(turn_);
  return worker_.processId();
}

}  // namespace rs
