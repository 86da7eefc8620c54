// Lists the records that match, in any order.
#pragma once

#include "core/query/sort.h"
#include "core/tasks/selection.h"

namespace rs {

struct FindRequest {
  DataRequest data;
  std::optional<SortKey> sort;
};

struct FindOutcome {
  RecordSet records;
  /// The same records, if they were to be sorted.
  std::vector<std::uint64_t> order;
};

Result<FindOutcome> runFind(const FindRequest& request, const TaskContext& context);

}  // namespace rs
