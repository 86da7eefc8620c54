#include "core/tasks/evaluate.h"

#include "core/base/text.h"

namespace rs {
namespace {

/// `kept` may be null.
Result<EvaluateOutcome> evaluateOne(const EvaluateRequest& request, const ModelRequest& model,
                                    const ScoringChoice& scoring, const Selection& data, ModelResults* kept,
                                    const TaskContext& context) {
  auto plan = readyPlan(model, data);
  if (!plan) return fail(plan);
  if (data.records.empty()) return fail("there are no records to evaluate");
  if (const std::vector<Port>& outputs = plan->signature.outputs;
      !scoring.output.empty() && std::ranges::count(outputs, scoring.output, &Port::name) == 0)
    return fail("the model has no output {}; it has {}", quoteName(scoring.output), portNames(outputs));
  Predictor own;
  PredictRequest run = request.run;
  if (run.predictor == nullptr) run.predictor = &own;
  if (!plan->pixelsSettled()) {
    const auto trial = tryPixelRanges(*run.predictor, *data.dataset, model.model, *plan, scoring, context.stop);
    if (!trial) return fail(trial);
    *plan = withPixelRange(std::move(*plan), trial->best);
    if (request.onPixelTrial) request.onPixelTrial(*trial);
  }
  Evaluation evaluation(scoring);
  run.data = data.request();
  run.model = {model.model, model.choices, std::make_shared<const RunPlan>(*plan)};
  run.label = scoring.label;
  run.onBatch = [&](std::vector<Prediction> batch) {
    for (const Prediction& prediction : batch) evaluation.add(prediction);
    if (kept != nullptr) kept->add(std::move(batch));
    return evaluation.refuted() ? evaluation.valid() : Status();
  };
  auto ran = runPredict(run, context);
  if (!ran) return fail(ran);
  if (const Status valid = evaluation.valid(); !valid) return fail(valid);
  if (scoring.threshold && evaluation.evaluator()->curve().empty())
    return fail("a threshold needs scores for two classes, which output {} does not give",
                quoteName(evaluation.evaluator()->scoring().output));
  ran->lostRecords = losesRecords(request.run.data, *data.dataset);
  const auto mapped =
      std::ranges::find_if(plan->bindings, [](const Binding& each) { return each.pixelRange.has_value(); });
  return EvaluateOutcome{*ran, *evaluation.evaluator(),
                         mapped == plan->bindings.end() ? std::nullopt : mapped->pixelRange};
}

}  // namespace

Result<EvaluateOutcome> runEvaluate(const EvaluateRequest& request, const TaskContext& context) {
  auto data = selectRecords(request.run.data, {}, context);
  if (!data) return fail(data);
  // A slip should not wait for the model. Those that name its outputs must.
  for (const GroupKey& key : request.by) {
    if (key.text.find('@') != std::string::npos) continue;
    if (const auto known = resolveExpression(*data->dataset, key.text, data->querying({context.stop})); !known)
      return fail(known);
  }
  const auto results = std::make_shared<ModelResults>(request.scoring, 0);
  const bool keeps = request.against || !request.by.empty();
  auto outcome =
      evaluateOne(request, request.run.model, request.scoring, *data, keeps ? results.get() : nullptr, context);
  if (!outcome || !keeps) return outcome;
  std::ranges::copy(columnsOf(results), std::back_inserter(data->columns));
  std::shared_ptr<ModelResults> other;
  if (request.against) {
    ScoringChoice scoring = request.scoring;
    const auto signature = request.against->model.signature(request.against->choices.signature);
    if (signature && std::ranges::count(signature->outputs, scoring.output, &Port::name) == 0) scoring.output.clear();
    other = std::make_shared<ModelResults>(scoring, 0);
    const auto second = evaluateOne(request, *request.against, scoring, *data, other.get(), context);
    if (!second) return tl::unexpected(Error{"the other model: " + second.error().message, second.error().remedy});
    if (second->evaluator.scoring().task() != outcome->evaluator.scoring().task())
      return fail("one model gives classes and the other a value, so they cannot be compared; state the task");
    outcome->against = second->evaluator;
    outcome->disagreements = disagreements(*results, *other, data->records);
    std::ranges::copy(columnsOf(other, kOtherModel), std::back_inserter(data->columns));
  }
  if (request.by.empty()) return outcome;
  auto slices = resolveGroupKeys(*data, request.by, context).and_then([&](const std::vector<Expression>& by) {
    return sliceResults(*data->dataset, data->records, by, *results, other.get(),
                        data->querying(context.scanning("Slicing")));
  });
  if (!slices) return fail(slices);
  outcome->slices = std::move(*slices);
  return outcome;
}

}  // namespace rs
