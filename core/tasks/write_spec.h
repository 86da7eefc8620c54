// Infers the parse spec that reads a dataset.
#pragma once

#include "core/spec/write/infer.h"
#include "core/tasks/check.h"

namespace rs {

struct SpecRequest {
  DataRequest data;
  /// A complete one of the same records, if there is one already.
  std::optional<Analysis> analysis;
};

struct SpecOutcome {
  DatasetPtr dataset;
  InferredSpec inferred;
  /// Whether there are more keys than a profile takes.
  bool featuresLeftOut = false;
};

Result<SpecOutcome> runWriteSpec(const SpecRequest& request, const TaskContext& context);

}  // namespace rs
