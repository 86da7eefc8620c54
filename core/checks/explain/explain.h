// From a pasted TensorFlow error to its cause in the data, or in the code that reads it.
// Blocks its caller; usable on any thread.
#pragma once

#include "core/checks/analysis/analysis.h"
#include "core/model/feed/run_plan.h"

namespace rs {

struct Explanation {
  /// Those that cause the error, likeliest first.
  Findings findings;
  /// With no findings, why there are none. Printable.
  std::string conclusion;
};

struct ExplainOptions {
  ScanOptions scan;
  Readings readings;
  /// A complete analysis of all records, if there is one already.
  std::optional<Analysis> analysis;
  /// The model that gave the error, and how it is run.
  std::optional<Model> model;
  std::optional<RunPlan> plan;
};

inline constexpr std::size_t kMaxErrorLength = 16 << 20;

Result<Explanation> explainError(const Dataset& dataset, std::string_view pasted, const ExplainOptions& options);

}  // namespace rs
