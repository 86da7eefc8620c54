#include "core/checks/compare/compare.h"

#include "app/cli/commands.h"
#include "app/cli/inputs.h"
#include "app/cli/terminal.h"
#include "app/cli/verdict.h"
#include "core/media/infer/sampling.h"

namespace rs {
namespace {

struct CompareOptions {
  Inputs inputs;
  Verdict verdict;
};

Result<Exit> runCompare(CompareOptions& options) {
  if (const Status sound = options.verdict.readOptions(); !sound) return fail(sound);
  const std::vector<std::string>& paths = options.inputs.paths;
  if (paths.size() != 2) return fail("compare takes two paths, not {}; put a glob in quotes", paths.size());
  std::vector<Chosen> sides;
  for (const std::string& path : paths) {
    auto chosen = Inputs{.paths = {path}}.openChosen();
    if (!chosen) return fail(chosen);
    sides.push_back(std::move(*chosen));
  }
  const auto sideOf = [](const Chosen& chosen) {
    return ComparedSide{*chosen.dataset, chosen.records, inferReadings(*chosen.dataset)};
  };
  auto comparison = compareDatasets(sideOf(sides[0]), sideOf(sides[1]), ProgressLine("Comparing").scanOptions());
  if (!comparison) return fail(comparison);
  return options.verdict.tell(std::move(comparison->findings), sides[1].records.size(), options.inputs.json);
}

}  // namespace

void addCompare(Command& program) {
  Command command = program.subcommand("compare", "Find leaks and drift between two datasets");
  const auto options = std::make_shared<CompareOptions>();
  command.positionals("PATH", options->inputs.paths,
                      "The first dataset, then the second, whose records the findings name", Need::Required);
  command.flag("--json", options->inputs.json, "Print JSON");
  options->verdict.addTo(command);
  options->verdict.addFailingTo(command);
  command.onRun([options] { return runCompare(*options); });
}

}  // namespace rs
