// The options that say what to group by, and the keys of groups as they are printed. Main thread only.
#pragma once

#include "app/cli/command.h"
#include "core/base/json_writer.h"
#include "core/tasks/group.h"

namespace rs {

struct GroupOptions {
  std::vector<std::string> by;
  std::uint64_t bins = 0;

  void addTo(Command& command, const std::string& help);
  [[nodiscard]] std::vector<GroupKey> keys() const;
};

/// Opens a group's object, with its `key`.
JsonWriter& beginGroup(JsonWriter& json, const Group& group);
/// The first cells of a row; with no group, those of the titles.
std::vector<std::string> keyCells(const Groups& groups, const Group* group);

}  // namespace rs
