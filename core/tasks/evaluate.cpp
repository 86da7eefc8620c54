#include "core/tasks/evaluate.h"

#include "core/base/text.h"

namespace rs {

Result<EvaluateOutcome> runEvaluate(const EvaluateRequest& request, const TaskContext& context) {
  PredictRequest run = request.run;
  const ScoringChoice& scoring = request.scoring;
  const auto data = selectRecords(run.data, {}, context);
  auto plan = data.and_then([&](const Selection& chosen) { return readyPlan(run.model, chosen); });
  if (!plan) return fail(plan);
  if (data->records.empty()) return fail("there are no records to evaluate");
  if (const std::vector<Port>& outputs = plan->signature.outputs;
      !scoring.output.empty() && std::ranges::count(outputs, scoring.output, &Port::name) == 0)
    return fail("the model has no output {}; it has {}", quoteName(scoring.output), portNames(outputs));

  Predictor own;
  if (run.predictor == nullptr) run.predictor = &own;
  if (!plan->pixelsSettled()) {
    const auto trial = tryPixelRanges(*run.predictor, *data->dataset, run.model.model, *plan, scoring, context.stop);
    if (!trial) return fail(trial);
    *plan = withPixelRange(std::move(*plan), trial->best);
    if (request.onPixelTrial) request.onPixelTrial(*trial);
  }

  Evaluation evaluation(scoring);
  run.data = data->request();
  run.model.plan = std::make_shared<const RunPlan>(*plan);
  run.label = scoring.label;
  run.onBatch = [&](const std::vector<Prediction>& batch) {
    for (const Prediction& prediction : batch) evaluation.add(prediction);
    return evaluation.refuted() ? evaluation.valid() : Status();
  };
  auto ran = runPredict(run, context);
  if (!ran) return fail(ran);
  if (const Status valid = evaluation.valid(); !valid) return fail(valid);
  ran->lostRecords = losesRecords(request.run.data, *data->dataset);
  const auto mapped =
      std::ranges::find_if(plan->bindings, [](const Binding& each) { return each.pixelRange.has_value(); });
  return EvaluateOutcome{*ran, *evaluation.evaluator(),
                         mapped == plan->bindings.end() ? std::nullopt : mapped->pixelRange};
}

}  // namespace rs
