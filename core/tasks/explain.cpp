#include "core/tasks/explain.h"

namespace rs {

Result<Explanation> runExplain(const ExplainRequest& request, const TaskContext& context) {
  const auto data = selectRecords(request.data, {.verifyAgain = true, .judgesFiles = true}, context);
  if (!data) return fail(data);
  ExplainOptions options{context.scanning("Checking"), data->readings, request.analysis};
  if (request.model) {
    options.model = request.model->model;
    auto plan = request.model->planFor(*data);
    // That a model has no signature may be the very cause.
    if (!plan && !options.model->signatures.empty()) return fail(plan);
    if (plan) options.plan = std::move(*plan);
  }
  auto explanation = explainError(*data->dataset, request.error, options);
  return data->sampled().and_then([&] { return std::move(explanation); });
}

}  // namespace rs
