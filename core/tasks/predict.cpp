#include "core/tasks/predict.h"

#include "core/base/output.h"
#include "core/checks/files/container_rules.h"
#include "core/model/run/library.h"
#include "core/model/run/prediction_file.h"

namespace rs {
namespace {

Status requireReady(const Model& model, const RunPlan& plan) {
  if (const Status allowed = model.permits(plan.signature.effects.writes); !allowed)
    return fail(allowed, Remedy::AllowWrites);
  const Status ready = plan.ready();
  if (ready) return {};
  if (Status loaded = findTensorFlow() ? Predictor().load(model) : Status(); !loaded) return loaded;
  return fail(ready, plan.signature.outputs.empty() ? Remedy::ChooseOutputs : Remedy::ChooseInputs);
}

Status replay(const PredictRequest& request, const RecordSet& records, const PredictionSink& sink,
              const std::stop_token& stop) {
  constexpr std::size_t kBatch = 256;
  std::vector<Prediction> batch;
  for (const Range range : records.ranges()) {
    for (std::uint64_t record = range.begin; record < range.end; ++record) {
      if (stop.stop_requested()) return fail("cancelled");
      batch.push_back(request.known(record));
      if (batch.size() == kBatch) sink(std::exchange(batch, {}));
    }
  }
  sink(std::move(batch));
  return {};
}

Result<std::optional<PredictionFile>> createOutput(const PredictRequest& request, const Dataset& dataset,
                                                   const RunPlan& plan, std::span<const OutputColumn> columns) {
  if (!request.output) return std::nullopt;
  return refuseInput(dataset, *request.output)
      .and_then([&] { return refuseOverwrite(request.model.model.files(), *request.output); })
      .and_then([&] { return PredictionFile::create(*request.output, plan.signature.outputs, columns); });
}

}  // namespace

bool losesRecords(const DataRequest& request, const Dataset& dataset) {
  const auto isError = [](const Finding& finding) {
    return finding.severity == Severity::Error && finding.rule != Rule::ForeignCompression;
  };
  return !request.records && std::ranges::any_of(containerFindings(dataset), isError);
}

Result<RunPlan> readyPlan(const ModelRequest& model, const Selection& data) {
  auto made = model.planFor(data);
  if (const Status sampled = data.sampled(); !sampled) return fail(sampled);
  return std::move(made).and_then(
      [&](RunPlan plan) { return requireReady(model.model, plan).map([&] { return std::move(plan); }); });
}

Result<PredictOutcome> runPredict(const PredictRequest& request, const TaskContext& context) {
  const auto data =
      selectRecords(request.data, {.needsReadings = !request.model.plan, .expressions = request.columns}, context);
  const auto plan = data.and_then([&](const Selection& chosen) { return readyPlan(request.model, chosen); });
  if (!plan) return fail(plan);
  const QueryOptions querying = data->querying({context.stop});
  std::optional<Expression> label;
  if (request.label) {
    const auto resolved = resolveExpression(*data->dataset, *request.label, {{context.stop}, plan->readings});
    if (!resolved) return fail("the label: {}", resolved.error().message);
    label = *resolved;
  }
  const auto columns = resolveColumns(*data->dataset, request.columns, querying);
  if (!columns) return fail(columns);
  auto file = createOutput(request, *data->dataset, *plan, *columns);
  if (!file) return fail(file);
  if (const Status settled = plan->pixelsSettled(); !settled) return fail(settled, Remedy::ChoosePixelRange);
  if (request.onPlanned) request.onPlanned(*plan, data->records.size());

  std::stop_source end;
  const std::stop_callback relay(context.stop, [&] { end.request_stop(); });
  PredictOutcome outcome;
  Status taken;
  RecordReader records(*data->dataset, context.stop);
  ColumnReader cells(*data->dataset, *columns, querying);
  const auto sink = [&](std::vector<Prediction> batch) {
    outcome.records += batch.size();
    outcome.rejected += std::ranges::count_if(batch, [](const Prediction& each) { return each.error.has_value(); });
    if (taken && *file) taken = (*file)->write(batch, records, cells);
    if (taken && request.onBatch) taken = request.onBatch(std::move(batch));
    if (!taken) end.request_stop();
    context.progress("Predicting",
                     static_cast<double>(outcome.records) / static_cast<double>(std::max(data->records.size(), 1UL)));
  };
  Predictor own;
  Predictor& predictor = request.predictor != nullptr ? *request.predictor : own;
  const Status ran = request.known ? replay(request, data->records, sink, end.get_token())
                                   : predictor.run(*data->dataset, {request.model.model, data->records, *plan, label},
                                                   sink, end.get_token());
  if (!taken || !ran) return fail(taken ? ran : taken);
  if (cells.failures() > 0 && context.onNote) context.onNote(noValueText(cells.failures(), "a column"));
  outcome.lostRecords = losesRecords(request.data, *data->dataset);
  return (*file ? (*file)->commit() : Status()).map([&] { return outcome; });
}

Result<Prediction> runPredictText(const ModelRequest& model, std::string_view text, const TaskContext& context) {
  return planTextRun(model.model, model.choices, text).and_then([&](const TextRun& run) {
    return requireReady(model.model, run.plan).and_then([&] {
      return Predictor().runOne(model.model, run.plan, run.payload, context.stop);
    });
  });
}

}  // namespace rs
