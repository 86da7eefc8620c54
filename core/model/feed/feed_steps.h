// How a plan converts the first records, by which to tell whether two plans feed a model alike. Stateless.
#pragma once

#include <string>
#include <vector>

#include "core/dataset/dataset.h"
#include "core/model/feed/run_plan.h"

namespace rs {

/// For each input, the steps for the first record that can be fed to it. `dataset` may be null.
std::vector<std::string> firstSteps(const RunPlan& plan, const DatasetPtr& dataset);

}  // namespace rs
