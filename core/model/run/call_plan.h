// How a plan's bindings become the tensors of a call. Stateless.
#pragma once

#include "core/model/feed/run_plan.h"
#include "core/model/run/batch_runner.h"

namespace rs {

/// The plan must be ready.
CallPlan planCalls(const RunPlan& plan);

/// One value for each binding to a feature, in their order. A failure is the record's error.
Result<std::vector<Array>> featureValues(const RunPlan& plan, const Example& example);

}  // namespace rs
