// The options that try a spec, a model or the user's function on the records. Main thread only.
#pragma once

#include "app/cli/model_options.h"
#include "core/tasks/check.h"

namespace rs {

struct TrialOptions {
  std::optional<std::string> spec;
  ModelOptions model;
  std::optional<std::string> function;
  std::optional<std::string> python;
  std::uint64_t batch = 0;
  std::uint64_t timeout = 0;

  void addTo(Command& command);
  /// Gives `request` the model and the function.
  Status addTo(CheckRequest& request) const;
};

}  // namespace rs
