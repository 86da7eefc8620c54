#include "core/tasks/group.h"

namespace rs {

Result<std::vector<Expression>> resolveGroupKeys(const Selection& data, std::span<const GroupKey> keys,
                                                 const TaskContext& context) {
  const QueryOptions options = data.querying(context.scanning("Choosing bins"));
  std::vector<Expression> expressions;
  for (const GroupKey& key : keys) {
    auto expression = resolveExpression(*data.dataset, key.text, options);
    if (expression && key.bins > 0 && !expression->isTest())
      expression = binned(*data.dataset, data.records, *expression, key.bins, options);
    if (!expression) return fail(expression);
    expressions.push_back(*expression);
  }
  return expressions;
}

Result<Groups> runGroup(const GroupRequest& request, const TaskContext& context) {
  SelectOptions selecting{.needsReadings = false, .expressions = {request.of, request.of + " + 0"}};
  for (const GroupKey& key : request.by) selecting.expressions.push_back(key.text);
  const auto data = selectRecords(request.data, selecting, context);
  const auto by = data.and_then([&](const Selection& chosen) { return resolveGroupKeys(chosen, request.by, context); });
  if (!by) return fail(by);
  const QueryOptions options = data->querying(context.scanning("Grouping"));
  Grouping grouping{.by = *by, .quantiles = request.quantiles};
  if (!request.of.empty()) {
    const auto of = resolveExpression(*data->dataset, request.of, options).and_then([&](const Expression& typed) {
      return checkedAsNumber(*data->dataset, typed, options);
    });
    if (!of) return fail(of);
    grouping.of = {*of};
  }
  return groupRecords(*data->dataset, data->records, grouping, options);
}

}  // namespace rs
