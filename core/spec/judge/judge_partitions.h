// What TensorFlow makes of the partitions of a RaggedFeature, and the indices of a SparseFeature. Stateless.
#pragma once

#include <absl/functional/function_ref.h>

#include "core/spec/fault.h"
#include "core/spec/spec.h"

namespace rs {

/// The values of an int feature in each step of a list. Outside a list there is one step.
using IntSteps = std::vector<std::vector<std::int64_t>>;

/// `counts` are the feature's own values in each step. `batched` is as in `ParseSpec`.
ValueVerdict judgePartitions(const FeatureSpec& feature, bool batched, std::vector<std::int64_t> counts,
                             absl::FunctionRef<IntSteps(const std::string& key)> stepsOf);

}  // namespace rs
