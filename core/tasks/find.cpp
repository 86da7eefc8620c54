#include "core/tasks/find.h"

namespace rs {

Result<FindOutcome> runFind(const FindRequest& request, const TaskContext& context) {
  auto data = selectRecords(request.data, {.needsReadings = false}, context);
  if (!data) return fail(data);
  auto order = request.sort ? sortRecords(*data->dataset, *request.sort, data->records, {context.scanning("Sorting")})
                            : std::vector<std::uint64_t>();
  if (!order) return fail(order, Remedy::MendSortKey);
  return FindOutcome{std::move(data->records), std::move(*order)};
}

}  // namespace rs
