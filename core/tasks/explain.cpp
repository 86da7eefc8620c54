#include "core/tasks/explain.h"

namespace rs {

Result<Explanation> runExplain(const ExplainRequest& request, const TaskContext& context) {
  const auto data = selectRecords(request.data, {.verifyAgain = true, .judgesFiles = true}, context);
  if (!data) return fail(data);
  ExplainOptions options{context.scanning("Checking"), data->readings, request.analysis};
  if (request.model) {
    auto plan = request.model->planFor(*data);
    if (!plan) return fail(plan);
    options.model = request.model->model;
    options.plan = std::move(*plan);
  }
  return explainError(*data->dataset, request.error, options);
}

}  // namespace rs
