// `group`: counts and means by the values of keys or expressions.
#include "app/cli/commands.h"
#include "app/cli/group_options.h"
#include "app/cli/inputs.h"
#include "app/cli/terminal.h"
#include "core/base/text.h"

namespace rs {
namespace {

struct GroupCommand {
  Inputs inputs;
  GroupOptions grouping;
  std::string of;
  bool quartiles = false;
};

constexpr std::array kQuartiles{0.25, 0.5, 0.75};

void printGroupsAsJson(const Groups& all, const Inputs& inputs) {
  JsonWriter json;
  inputs.begin(json).field("records", all.records).field("counts", all.ofValues ? "values" : "records");
  json.field("left_out", all.pastLimit + all.tooLong).field("no_value", all.failures).key("by").beginList();
  for (const Expression& by : all.grouping.by) json.value(by.text());
  json.endList().key("groups").beginList();
  for (const Group& group : all.groups) {
    beginGroup(json, group).field("count", group.count);
    for (const NumberTally& of : group.of) {
      json.field("numbers", of.count());
      for (const auto& [name, figure] :
           {std::pair("sum", of.sum()), {"mean", of.mean()}, {"min", of.min()}, {"max", of.max()}})
        writeScalar(json.key(name), figure);
      if (!all.grouping.quantiles || of.count() == 0) continue;
      json.key("quartiles").beginList();
      for (const double share : kQuartiles) json.value(of.quantile(share));
      json.endList();
    }
    json.endObject();
  }
  printJson(json.endList().endObject());
}

void printGroups(const Groups& all) {
  std::vector rows(1, keyCells(all, nullptr));
  rows[0].emplace_back(all.ofValues ? "values" : "records");
  if (!all.grouping.of.empty()) rows[0].insert(rows[0].end(), {"numbers", "mean", "min", "max", "sum"});
  if (!all.grouping.of.empty() && all.grouping.quantiles) rows[0].insert(rows[0].end(), {"~25%", "~median", "~75%"});
  for (const Group& group : all.groups) {
    std::vector<std::string>& row = rows.emplace_back(keyCells(all, &group));
    row.push_back(grouped(group.count));
    for (const NumberTally& of : group.of) {
      row.insert(row.end(), {grouped(of.count()), roughText(of.mean()), roughText(of.min()), roughText(of.max()),
                             roughText(of.sum())});
      for (const double share : kQuartiles) {
        if (all.grouping.quantiles && of.count() > 0) row.push_back(roughNumber(of.quantile(share)));
      }
    }
  }
  printTable(rows, all.grouping.by.size());
}

Result<Exit> groupAsAsked(const GroupCommand& command) {
  if (command.grouping.by.empty() && command.of.empty()) return fail("group needs --by or --of, such as --by label");
  const auto groups = command.inputs.request().and_then([&](const DataRequest& data) {
    return runGroup({data, command.grouping.keys(), command.of, command.quartiles}, terminalContext());
  });
  if (!groups) return fail(groups);
  for (const std::string& caveat : groups->caveats()) printWarning(caveat);
  command.inputs.json ? printGroupsAsJson(*groups, command.inputs) : printGroups(*groups);
  return Exit::Fine;
}

}  // namespace

void addGroup(Command& program) {
  Command command = program.subcommand("group", "Count records, and take means, by the values of keys or expressions");
  const auto options = std::make_shared<GroupCommand>();
  options->inputs.addAllTo(command);
  options->grouping.addTo(command, "What to group by");
  command.option("--of", "EXPR", options->of, "The numbers to sum up in each group");
  command.flag("--quartiles", options->quartiles, "Also estimate their quartiles");
  command.onRun([options] { return groupAsAsked(*options); });
}

}  // namespace rs
