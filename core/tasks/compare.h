// Finds leaks and drift between two datasets, or two parts of one.
#pragma once

#include <array>

#include "core/checks/compare/compare.h"
#include "core/checks/silence.h"
#include "core/tasks/selection.h"

namespace rs {

struct CompareRequest {
  std::array<DataRequest, 2> sides;
  std::vector<Silence> silences;
};

struct CompareOutcome {
  std::array<Selection, 2> sides;
  Comparison comparison;
  std::size_t silenced = 0;
};

Result<CompareOutcome> runCompare(const CompareRequest& request, const TaskContext& context);

}  // namespace rs
