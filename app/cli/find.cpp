#include "core/tasks/find.h"

#include "app/cli/commands.h"
#include "app/cli/inputs.h"
#include "app/cli/terminal.h"

namespace rs {
namespace {

struct FindCommand {
  Inputs inputs;
  std::optional<std::string> sort;
  bool descending = false;
};

Result<std::optional<SortKey>> sortKeyOf(const FindCommand& command) {
  if (!command.sort && command.descending) return fail("--descending needs --sort");
  if (!command.sort) return std::nullopt;
  auto key = SortKey::parse(*command.sort);
  if (!key) return fail("--sort: {}", key.error().pointingInto(*command.sort).message);
  key->descending = command.descending;
  return *key;
}

Result<Exit> findAsAsked(const FindCommand& command) {
  const Inputs& inputs = command.inputs;
  const auto key = sortKeyOf(command);
  if (!key) return fail(key);
  if (!inputs.where && !command.sort) return fail("find needs --where or --sort, such as --where 'label == 7'");
  const auto chosen =
      inputs.request().and_then([&](const DataRequest& data) { return runFind({data, *key}, terminalContext()); });
  if (!chosen) return fail(chosen);

  JsonWriter json;
  if (inputs.json) inputs.begin(json).field("count", chosen->records.size()).key("records").beginList();
  std::size_t row = 0;
  for (const Range& range : chosen->records.ranges()) {
    for (std::uint64_t record = range.begin; record < range.end; ++record) {
      json.value(*key ? chosen->order[row++] : record);
      if (!inputs.json) json.endLine();
      print(json.take());
    }
  }
  if (inputs.json) printJson(json.endList().endObject());
  return Exit::Fine;
}

}  // namespace

void addFind(Command& program) {
  Command command = program.subcommand("find", "List the numbers of the records that match a filter");
  const auto find = std::make_shared<FindCommand>();
  find->inputs.addAllTo(command);
  command.option("--sort", "BY", find->sort, "Order them by a key or an expression, such as 'sum(mask)'");
  command.flag("--descending", find->descending, "With --sort, put the largest first");
  command.onRun([find] { return findAsAsked(*find); });
}

}  // namespace rs
