// How one or two models do on each group of records. Blocks its caller; usable on any thread.
#pragma once

#include "core/model/metrics/model_results.h"
#include "core/query/groups.h"

namespace rs {

/// An accuracy, or a mean absolute error, with its 95% interval.
struct SliceFigure {
  std::uint64_t records = 0;
  double value = 0;
  double low = 0;
  double high = 0;
};

struct Slices {
  Task task = Task::Classes;
  /// Only those with a scored record.
  Groups groups;
  /// One for each group; the second is empty with one model.
  std::array<std::vector<SliceFigure>, 2> figures;

  /// Lower is worse. It is the best that a group's interval allows, so that a few records are not the worst by chance.
  [[nodiscard]] std::pair<double, double> merit(std::size_t group) const;
  /// Places of groups.
  [[nodiscard]] std::vector<std::size_t> worstFirst() const;
};

/// `by` must have been checked, and the columns of `options` must include those of the results. `other` may be null.
Result<Slices> sliceResults(const Dataset& dataset, const RecordSet& records, std::vector<Expression> by,
                            const ModelResults& results, const ModelResults* other, const QueryOptions& options);

}  // namespace rs
