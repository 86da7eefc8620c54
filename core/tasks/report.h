// Checks a dataset, and writes the result as one HTML page.
#pragma once

#include "core/tasks/check.h"

namespace rs {

Result<CheckOutcome> runReport(CheckRequest request, const Path& output, const TaskContext& context);

}  // namespace rs
