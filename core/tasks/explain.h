// Finds the cause and the records behind a pasted TensorFlow error.
#pragma once

#include "core/checks/explain/explain.h"
#include "core/tasks/model_request.h"

namespace rs {

struct ExplainRequest {
  /// All of its records are looked at.
  DataRequest data;
  std::string error;
  /// The one that gave the error.
  std::optional<ModelRequest> model;
  /// A complete one of all records, if there is one already.
  std::optional<Analysis> analysis;
};

Result<Explanation> runExplain(const ExplainRequest& request, const TaskContext& context);

}  // namespace rs
