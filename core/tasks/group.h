// Counts records, and sums up numbers, by the values of keys or expressions.
#pragma once

#include "core/query/groups.h"
#include "core/tasks/selection.h"

namespace rs {

struct GroupKey {
  std::string text;
  /// If not 0, numbers are put into about this many bins.
  std::size_t bins = 0;

  bool operator==(const GroupKey&) const = default;
};

struct GroupRequest {
  DataRequest data;
  std::vector<GroupKey> by;
  /// Empty if records are only counted.
  std::string of;
  bool quantiles = false;
};

Result<Groups> runGroup(const GroupRequest& request, const TaskContext& context);

/// Checks them against the data, and bins those that ask for it.
Result<std::vector<Expression>> resolveGroupKeys(const Selection& data, std::span<const GroupKey> keys,
                                                 const TaskContext& context);

}  // namespace rs
