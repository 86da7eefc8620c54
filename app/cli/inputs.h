// The options that name a dataset, choose records from it and say how to read them. Main thread only.
#pragma once

#include "app/cli/command.h"
#include "core/tasks/selection.h"

namespace rs {

struct Inputs {
  std::vector<std::string> paths;
  bool json = false;
  std::vector<std::string> views;
  std::optional<std::string> records;
  std::optional<std::string> where;

  /// These declare PATH… and --json; --as; and all of those with --records and --where.
  void addPathsTo(Command& command, Need need = Need::Required);
  void addViewsTo(Command& command);
  void addAllTo(Command& command, Need need = Need::Required);

  [[nodiscard]] Result<DataRequest> request() const;
};

}  // namespace rs
