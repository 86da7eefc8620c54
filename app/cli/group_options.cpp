#include "app/cli/group_options.h"

#include "core/base/text.h"

namespace rs {

void GroupOptions::addTo(Command& command, const std::string& help) {
  command.option("--by", "EXPR", by, help + "; may be repeated");
  command.option("--bins", "N", bins, "Put the numbers of each --by into about N bins; or write 'bin(X, WIDTH)'");
}

std::vector<GroupKey> GroupOptions::keys() const {
  std::vector<GroupKey> all;
  all.reserve(by.size());
  for (const std::string& text : by) all.push_back({text, bins});
  return all;
}

JsonWriter& beginGroup(JsonWriter& json, const Group& group) {
  json.beginObject().key("key").beginList();
  for (const OwnedScalar& value : group.key) writeScalar(json, viewOf(value));
  return json.endList();
}

std::vector<std::string> keyCells(const Groups& groups, const Group* group) {
  std::vector<std::string> cells(groups.grouping.by.size());
  for (std::size_t key = 0; key < cells.size(); ++key)
    cells[key] = printable(group != nullptr ? groups.titleOf(*group, key) : groups.grouping.by[key].title(), 60);
  return cells;
}

}  // namespace rs
