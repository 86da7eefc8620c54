#include "app/cli/check_options.h"
#include "app/cli/commands.h"
#include "app/cli/model_options.h"
#include "app/cli/terminal.h"
#include "core/base/text.h"
#include "core/spec/read/spec_reader.h"

namespace rs {
namespace {

struct CheckCommand {
  Inputs inputs;
  CheckOptions check;
  std::optional<std::string> spec;
  ModelOptions model;
  bool onlySpec = false;
};

void printSpecRows(const DryRun& run) {
  std::array<std::size_t, 2> widths{3, 6};
  for (const SpecRow& row : run.rows)
    widths = {std::max(widths[0], std::min<std::size_t>(row.key.size(), 40)), std::max(widths[1], row.wanted.size())};
  const auto printRow = [&](std::string_view mark, std::string_view key, std::string_view wanted,
                            std::string_view found) {
    print(fmt::format("{} {:<{}}  {:<{}}  {}\n", mark, key, widths[0], wanted, widths[1], found));
  };
  printRow(" ", "KEY", "WANTED", "FOUND");
  for (const SpecRow& row : run.rows)
    printRow(row.count > 0 ? "!" : " ", printable(row.key), row.wanted.empty() ? "-" : row.wanted, row.found);
  print(dryRunSummary(run, "TensorFlow") + "\n\n");
}

Result<Exit> checkAsAsked(CheckCommand& options) {
  auto request = options.check.request();
  if (!request) return fail(request);
  const auto model = options.model.openIfNamed();
  if (!model) return fail(model);
  if (options.onlySpec && !options.spec && !*model) return fail("--only-spec needs --spec or --model");
  const auto spec = options.spec ? readSpec(*options.spec) : ParseSpec();
  if (!spec) return fail(spec);
  const auto data = options.inputs.request();
  if (!data) return fail(data);
  request->data = *data;
  request->runsRules = !options.onlySpec;
  request->model = *model;
  if (options.spec) request->spec = *spec;
  return runCheck(*request, terminalContext()).map([&](const CheckOutcome& outcome) {
    for (const std::optional<DryRun>* run : {&outcome.specRun, &outcome.modelRun}) {
      if (*run && !options.inputs.json) printSpecRows(**run);
    }
    return options.check.tell(outcome.analysis.findings, outcome.silenced, outcome.data.records.size(),
                              options.inputs.json);
  });
}

}  // namespace

void addCheck(Command& program) {
  Command command = program.subcommand("check", "Find what is wrong with a dataset");
  const auto options = std::make_shared<CheckCommand>();
  options->inputs.addAllTo(command);
  command.option("--spec", "FILE", options->spec,
                 "Try a parse spec: a Python feature dict, a schema.pbtxt or a features.json");
  options->model.addTo(command, Need::Optional);
  command.flag("--only-spec", options->onlySpec, "Check only the files, and the spec or the model");
  options->check.addLabelsTo(command);
  options->check.addSilencesTo(command);
  options->check.addFailingTo(command);
  command.onRun([options] { return checkAsAsked(*options); });
}

}  // namespace rs
