#include "core/model/run/predictor.h"

#include <future>
#include <thread>
#include <utility>

#include "core/base/text.h"
#include "core/dataset/peek.h"
#include "core/dataset/record_reader.h"
#include "core/model/run/batch_runner.h"
#include "core/query/interpreter.h"

namespace rs {
namespace {

/// Batches start small, so that the first results come soon. Their sizes never depend on timing, because the last
/// digits of a float may depend on the size of its batch.
constexpr std::size_t kFirstBatchRecords = 16;
constexpr std::size_t kUsualBatchRecords = 1024;
constexpr std::size_t kUsualBatchBytes = 1 << 20;
/// A core idles at the end of each batch. While records and outputs are small and none is rejected, batches grow to
/// several usual ones.
constexpr std::size_t kRecordsForEachMore = 8 * kUsualBatchRecords;
constexpr std::size_t kMaxUsualBatches = 4;

bool isLight(const Prediction& prediction) {
  std::size_t bytes = 0;
  for (const NamedArray& output : prediction.outputs) {
    bytes += output.value.data.size();
    for (const std::string& text : output.value.strings) bytes += text.size();
  }
  return !prediction.error && bytes <= kUsualBatchBytes / kUsualBatchRecords;
}

/// One value for each binding to a feature, in their order. A failure is the record's error.
Result<std::vector<Array>> featureValues(const RunPlan& plan, const Example& example) {
  std::vector<Array> values;
  for (const Binding& binding : plan.bindings) {
    if (binding.source != Binding::Source::Feature) continue;
    auto fed = feedOf(binding, example, plan.readings);
    if (!fed) {
      return fail("{} cannot be fed to input {}: {}", quoteName(binding.from), quoteName(binding.input.name),
                  fed.error().message);
    }
    values.push_back(std::move(fed->value));
  }
  return values;
}

/// Equal for records whose fed `values` have the same shapes, and whose features of these `keys` the same lengths.
Shape batchKeyOf(const Example& example, std::span<const std::string> keys, std::span<const Array> values) {
  Shape sizes;
  for (const std::string& key : keys) {
    const Feature* feature = example.find(key);
    sizes.push_back(feature != nullptr ? feature->count : 0);
    const FeatureList* list = example.findList(key);
    sizes.push_back(list != nullptr ? std::ssize(list->steps) : 0);
    if (list == nullptr) continue;
    for (const Feature& step : list->steps) sizes.push_back(step.count);
  }
  for (const Array& value : values) {
    sizes.push_back(std::ssize(value.shape));
    sizes.insert(sizes.end(), value.shape.begin(), value.shape.end());
  }
  return sizes;
}

/// Adds records to batches, with their features turned into the plan's tensors.
class BatchFiller {
 public:
  using LabelReader = std::function<std::optional<Array>(const Record&)>;

  BatchFiller(const RunPlan& plan, LabelReader label)
      : plan_(plan),
        label_(std::move(label)),
        takesRecords_(has(Binding::Source::Record)),
        takesFeatures_(has(Binding::Source::Feature)) {}

  /// Gives the bytes that the batch grew by.
  std::size_t add(Batch& batch, const Record& record) {
    Prediction& prediction = batch.predictions.emplace_back(Prediction{.record = record.number});
    std::vector<Array>& values = batch.values.emplace_back();
    std::string& payload = batch.payloads.emplace_back();
    Shape& key = batch.keys.emplace_back();
    if (record.damage != nullptr) {
      prediction.error = "the record " + damageText(*record.damage);
      return 0;
    }
    if (takesRecords_) payload = record.stored();
    if (takesFeatures_ || !plan_.safety.equalLengths.empty()) example_.parse(record.payload);
    if (label_) prediction.label = label_(record);
    if (auto made = featureValues(plan_, example_)) {
      values = std::move(*made);
    } else {
      prediction.error = made.error().message;
    }
    key = batchKeyOf(example_, plan_.safety.equalLengths, values);
    std::size_t bytes = record.payload.size();
    for (const Array& value : values) bytes += value.data.size();
    return bytes;
  }

 private:
  [[nodiscard]] bool has(Binding::Source source) const {
    return std::ranges::count(plan_.bindings, source, &Binding::source) > 0;
  }

  const RunPlan& plan_;
  LabelReader label_;
  bool takesRecords_;
  bool takesFeatures_;
  Example example_;
};

/// While its caller reads one batch, the model runs the one before, and the sink takes the one before that.
class PredictionPipeline {
 public:
  PredictionPipeline(BatchFiller filler, BatchRunner runner, std::size_t forcedBatch, const PredictionSink& sink)
      : filler_(std::move(filler)),
        runner_(std::move(runner)),
        multiple_(std::max<std::size_t>(forcedBatch, 1)),
        sink_(sink) {}

  /// False once the run has failed.
  bool add(const Record& record) {
    bytes_ += filler_.add(filling_, record);
    const std::size_t records = filling_.payloads.size();
    if ((records >= recordLimit_ * scale() || bytes_ >= kUsualBatchBytes * scale()) && records % multiple_ == 0)
      submit();
    return status_.has_value();
  }

  Status finish() {
    submit();
    awaitRun();
    if (delivering_.valid()) delivering_.get();
    return status_;
  }

 private:
  [[nodiscard]] std::size_t scale() const {
    return std::min(1 + smallRecords_ / kRecordsForEachMore, kMaxUsualBatches);
  }

  void awaitRun() {
    if (running_.valid()) status_ = running_.get();
  }

  void submit() {
    awaitRun();
    if (!status_ || filling_.payloads.empty()) return;
    const std::size_t records = filling_.payloads.size();
    smallRecords_ = ranLightly_ && records == recordLimit_ * scale() ? smallRecords_ + records : 0;
    running_ = std::async(std::launch::async, &PredictionPipeline::runAndDeliver, this, std::exchange(filling_, {}));
    recordLimit_ = std::min(2 * recordLimit_, kUsualBatchRecords);
    bytes_ = 0;
  }

  Status runAndDeliver(Batch batch) {
    Status ran = runner_.run(batch);
    std::vector<Prediction>& done = batch.predictions;
    const auto unfinished = [](const Prediction& each) { return !each.error && each.outputs.empty(); };
    done.erase(std::ranges::find_if(done, unfinished), done.end());
    ranLightly_ = std::ranges::all_of(done, isLight);
    if (delivering_.valid()) delivering_.get();
    if (!done.empty()) delivering_ = std::async(std::launch::async, std::cref(sink_), std::move(done));
    return ran;
  }

  BatchFiller filler_;
  BatchRunner runner_;
  std::size_t multiple_;
  const PredictionSink& sink_;
  Batch filling_;
  std::size_t bytes_ = 0;
  std::size_t recordLimit_ = kFirstBatchRecords;
  std::size_t smallRecords_ = 0;
  /// Of the last batch; read only once its run has been awaited.
  bool ranLightly_ = true;
  Status status_;
  // Last, and in this order: destroying each waits for a thread that uses the members above it.
  std::future<void> delivering_;
  std::future<Status> running_;
};

Status mayRun(const Model& model, const RunPlan& plan) {
  if (Status ready = plan.ready(); !ready) return ready;
  return model.permits(plan.signature.effects.writes).and_then([&] { return plan.pixelsSettled(); });
}

/// Holds nothing after a stop.
std::unique_lock<std::mutex> lockUnlessStopped(std::mutex& mutex, const std::stop_token& stop) {
  std::unique_lock lock(mutex, std::defer_lock);
  while (!stop.stop_requested() && !lock.try_lock()) std::this_thread::sleep_for(std::chrono::milliseconds(5));
  return lock;
}

}  // namespace

Status Predictor::run(const Dataset& dataset, const PredictionRequest& request, const PredictionSink& sink,
                      const std::stop_token& stop) {
  const RunPlan& plan = request.plan;
  if (Status ready = mayRun(request.model, plan); !ready) return ready;
  const auto lock = lockUnlessStopped(mutex_, stop);
  if (!lock) return fail("cancelled");
  if (Status loaded = worker_.load(request.model, stop); !loaded) return loaded;

  const auto fetching = announceReads(dataset, request.records);
  if (!fetching) return fail(fetching);
  Interpreter labels({request.label ? &*request.label : nullptr, request.label ? 1U : 0U}, dataset, plan.readings,
                     recordColumns());
  const auto labelOf = [&](const Record& record) {
    labels.moveTo(record);
    return request.label ? arrayOf(labels.valuesOf()) : std::nullopt;
  };
  PredictionPipeline pipeline(BatchFiller(plan, labelOf), BatchRunner(worker_, planCalls(plan), stop), plan.batch,
                              sink);
  const Status read = RecordReader(dataset, stop)
                          .forEach(request.records.within({0, dataset.recordCount()}), [&](const Record& record) {
                            return !stop.stop_requested() && pipeline.add(record);
                          });
  const Status ran = pipeline.finish();
  if (stop.stop_requested()) return fail("cancelled");
  return ran ? read : ran;
}

Result<Prediction> Predictor::runOne(const Model& model, const RunPlan& plan, Bytes payload,
                                     const std::stop_token& stop) {
  if (const Status ready = mayRun(model, plan); !ready) return fail(ready);
  Batch batch;
  BatchFiller(plan, {}).add(batch, {.payload = payload});
  const auto lock = lockUnlessStopped(mutex_, stop);
  if (!lock) return fail("cancelled");
  return worker_.load(model, stop)
      .and_then([&] { return BatchRunner(worker_, planCalls(plan), stop).run(batch); })
      .map([&] { return std::move(batch.predictions.front()); });
}

Status Predictor::load(const Model& model, const std::stop_token& stop) {
  const auto lock = lockUnlessStopped(mutex_, stop);
  if (!lock) return fail("cancelled");
  return worker_.load(model, stop);
}

void Predictor::unload(const std::stop_token& stop) {
  if (const auto lock = lockUnlessStopped(mutex_, stop)) worker_.unload();
}

std::uint64_t Predictor::calls() {
  const std::scoped_lock lock(mutex_);
  return worker_.calls();
}

std::optional<int> Predictor::workerProcessId() {
  const std::scoped_lock lock(mutex_);
  return worker_.processId();
}

}  // namespace rs
