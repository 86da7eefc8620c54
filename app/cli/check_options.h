// The options that say what is checked, and how findings make the exit status. Main thread only.
#pragma once

#include "app/cli/command.h"
#include "app/cli/inputs.h"
#include "core/tasks/check.h"

namespace rs {

class CheckOptions {
 public:
  /// These declare --labels, --ignore and --fail-on.
  void addLabelsTo(Command& command);
  void addSilencesTo(Command& command);
  void addFailingTo(Command& command);

  /// With no data. Call it before any long work, so that a slip in these options is told at once.
  Result<CheckRequest> request();

  [[nodiscard]] Exit exitFor(const Findings& findings) const;
  /// `records` is how many were looked at.
  [[nodiscard]] Exit tell(const Findings& findings, std::size_t silenced, std::uint64_t records, const Inputs& inputs,
                          std::size_t accepted = 0) const;

 private:
  std::optional<std::string> labels_;
  std::vector<std::string> ignored_;
  std::string failOn_ = "warning";
  std::optional<Severity> leastFailing_;
};

}  // namespace rs
