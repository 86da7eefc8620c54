// A model, and how a task is to feed it.
#pragma once

#include "core/model/feed/run_plan.h"
#include "core/tasks/selection.h"

namespace rs {

struct ModelRequest {
  Model model;
  RunChoices choices;
  /// Made from the choices if null.
  std::shared_ptr<const RunPlan> plan;

  [[nodiscard]] Result<RunPlan> planFor(const Selection& data) const {
    return plan ? *plan : planRun(model, choices, *data.dataset, data.readings);
  }
};

}  // namespace rs
