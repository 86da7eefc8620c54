// The options of a survey, and running it with progress, shared by the subcommands. Main thread only.
#pragma once

#include "app/cli/verdict.h"
#include "core/checks/analysis.h"

namespace rs {

class Surveying {
 public:
  /// Declares --labels and --ignore.
  void addTo(Command& command);
  /// Call it before any long work.
  Status readOptions();
  /// Fails if `output` is one of the dataset's files, or the label file.
  [[nodiscard]] Status refuseOutput(const Dataset& dataset, const Path& output) const;
  /// Findings then list as many of their records as memory allows.
  void listAllRecords() { options_.listed = UINT64_MAX; }
  Result<Analysis> run(const Dataset& dataset, const RecordSet& records);

  /// Those that `run` inferred.
  [[nodiscard]] const Readings& readings() const { return options_.readings; }

  Verdict verdict;

 private:
  std::optional<std::string> labels_;
  AnalysisOptions options_;
};

}  // namespace rs
