// The options that name a dataset, choose records from it and say how to read them. Main thread only.
#pragma once

#include "app/cli/command.h"
#include "core/base/json_writer.h"
#include "core/tasks/check.h"
#include "core/tasks/selection.h"

namespace rs {

struct Inputs {
  std::vector<std::string> paths;
  bool json = false;
  std::vector<std::string> views;
  std::optional<std::string> records;
  std::optional<std::string> where;
  std::uint64_t head = UINT64_MAX;
  std::optional<std::string> project;
  bool writesProject = false;
  std::optional<std::string> vocabulary;
  std::optional<std::string> proto;
  std::optional<std::string> message;

  /// These declare PATH… and --json with the next; --head and --project; --as; and all of those with --records and
  /// --where.
  void addPathsTo(Command& command, Need need = Need::Required);
  void addHeadTo(Command& command);
  void addViewsTo(Command& command);
  void addAllTo(Command& command, Need need = Need::Required);

  /// With --head, it tells the user that the result will be partial.
  [[nodiscard]] Result<DataRequest> request() const;
  /// Sets the data of a check, and adds the project's silences, and its label file unless the check has one.
  Status addTo(CheckRequest& check) const;
  /// If the outcome is from a saved scan, tells how that chose its records, and takes on its --head.
  void adopt(const Selection& data);
  [[nodiscard]] bool isPartial() const { return head != UINT64_MAX; }
  /// Begins the object of a result, and marks it if it is partial.
  JsonWriter& begin(JsonWriter& result) const;
};

}  // namespace rs
