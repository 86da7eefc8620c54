// What is wrong with a model whatever the data, told without running or loading it. Usable on any thread.
#pragma once

#include "core/checks/finding.h"
#include "core/model/feed/run_plan.h"

namespace rs {

/// `writes-files`, `missing-op` and `unbatchable-model`. Asks TensorFlow for its ops, which takes a moment; without it,
/// an op that is not standard is `not-judged`.
std::vector<Finding> modelFindings(const RunPlan& plan, const std::stop_token& stop = {});

/// `unbatchable-model`, with a corrected serving function, if the signature parses one record a call.
std::optional<Finding> unbatchableFinding(const Signature& signature);

}  // namespace rs
