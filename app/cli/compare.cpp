
#include "core/tasks/compare.h"

#include "app/cli/check_options.h"
#include "app/cli/commands.h"
#include "app/cli/inputs.h"
#include "app/cli/terminal.h"

namespace rs {
namespace {

struct CompareOptions {
  Inputs inputs;
  CheckOptions check;
};

Result<Exit> compareAsAsked(CompareOptions& options) {
  auto check = options.check.request();
  if (!check) return fail(check);
  const std::vector<std::string>& paths = options.inputs.paths;
  if (paths.size() != 2) return fail("compare takes two paths, not {}; put a glob in quotes", paths.size());
  if (const Status added = options.inputs.addTo(*check); !added) return fail(added);
  CompareRequest request{{check->data, check->data}, check->silences};
  for (const std::size_t side : {0, 1}) request.sides[side].names = {paths[side]};
  // A key that the second has lost is a finding.
  request.sides[1].checksKeys = false;
  return runCompare(request, terminalContext()).map([&](const CompareOutcome& outcome) {
    for (const Selection& side : outcome.sides) options.inputs.adopt(side);
    return options.check.tell(outcome.comparison.findings, outcome.silenced, outcome.sides[1].count(), options.inputs);
  });
}

}  // namespace

void addCompare(Command& program) {
  Command command = program.subcommand("compare", "Find leaks and drift between two datasets");
  const auto options = std::make_shared<CompareOptions>();
  command.positionals("PATH", options->inputs.paths,
                      "The first dataset, then the second, whose records the findings name", Need::Required);
  command.flag("--json", options->inputs.json, "Print JSON");
  options->inputs.addHeadTo(command);
  options->inputs.addViewsTo(command);
  options->check.addSilencesTo(command);
  options->check.addFailingTo(command);
  command.onRun([options] { return compareAsAsked(*options); });
}

}  // namespace rs
