#include "core/tasks/find.h"

namespace rs {

Result<FindOutcome> runFind(const FindRequest& request, const TaskContext& context) {
  auto data = selectRecords(
      request.data, {.needsReadings = false, .expressions = {request.sort ? request.sort->text() : ""}}, context);
  if (!data) return fail(data);
  const auto tell = [&](std::uint64_t failures) {
    if (context.onNote) context.onNote(noValueText(failures, "the order"));
  };
  auto order = request.sort ? sortRecords(*data->dataset, *request.sort, data->records,
                                          {.scan = context.scanning("Sorting"),
                                           .columns = data->columns,
                                           .readings = data->readings,
                                           .onFailures = tell})
                            : std::vector<std::uint64_t>();
  if (!order) return fail(order, Remedy::MendSortKey);
  return FindOutcome{std::move(data->records), std::move(*order)};
}

}  // namespace rs
