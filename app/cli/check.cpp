#include <algorithm>

#include "app/cli/commands.h"
#include "app/cli/inputs.h"
#include "app/cli/terminal.h"
#include "core/base/text.h"
#include "core/diagnose/container_rules.h"

namespace rs {
namespace {

Result<Exit> runCheck(const Inputs& inputs) {
  const auto dataset = inputs.openToCheck();
  if (!dataset) return fail(dataset);
  const std::vector<Finding> findings = containerFindings(**dataset);
  if (inputs.json) {
    JsonWriter json;
    writeFindings(json.beginObject().field("records", (*dataset)->recordCount()).key("findings"), findings);
    printJson(json.endObject());
  } else {
    printFindings(findings);
    print(fmt::format("{}, {}\n", counted((*dataset)->recordCount(), "record"), counted(findings.size(), "finding")));
  }
  const bool faulty =
      std::ranges::any_of(findings, [](const Finding& each) { return each.severity != Severity::Note; });
  return faulty ? Exit::Faults : Exit::Fine;
}

}  // namespace

void addCheck(Command& program) {
  Command command = program.subcommand("check", "Find what is wrong with a dataset");
  const auto inputs = std::make_shared<Inputs>();
  inputs->addTo(command);
  command.onRun([inputs] { return runCheck(*inputs); });
}

}  // namespace rs
