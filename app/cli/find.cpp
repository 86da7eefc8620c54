#include "app/cli/commands.h"
#include "app/cli/inputs.h"
#include "app/cli/terminal.h"

namespace rs {
namespace {

Result<Exit> runFind(const Inputs& inputs) {
  if (!inputs.where) return fail("find needs --where, such as --where 'label == 7'");
  const auto chosen = inputs.openChosen();
  if (!chosen) return fail(chosen);
  JsonWriter json;
  if (inputs.json) json.beginObject().field("count", chosen->records.size()).key("records").beginList();
  for (const Range& range : chosen->records.ranges()) {
    for (std::uint64_t record = range.begin; record < range.end; ++record) {
      json.value(record);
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
  const auto inputs = std::make_shared<Inputs>();
  inputs->addTo(command);
  inputs->addSelectionTo(command);
  command.onRun([inputs] { return runFind(*inputs); });
}

}  // namespace rs
