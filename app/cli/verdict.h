// How a subcommand's findings are silenced, printed, and made its exit status. Main thread only.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/cli/command.h"
#include "core/checks/silence.h"

namespace rs {

class Verdict {
 public:
  /// These declare --ignore, and --fail-on.
  void addTo(Command& command);
  void addFailingTo(Command& command);
  /// Call it before any long work, so that a slip in those options is told at once.
  Status readOptions();

  /// Gives how many there were.
  std::size_t dropSilenced(std::vector<Finding>& findings) const;
  [[nodiscard]] Exit exitFor(std::span<const Finding> findings) const;
  /// `records` is how many were looked at.
  [[nodiscard]] Exit tell(std::vector<Finding> findings, std::uint64_t records, bool json) const;

 private:
  std::vector<std::string> ignored_;
  std::string failOn_ = "warning";
  std::vector<Silence> silences_;
  std::optional<Severity> leastFailing_;
};

}  // namespace rs
