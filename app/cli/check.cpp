#include "app/cli/commands.h"
#include "app/cli/model_options.h"
#include "app/cli/surveying.h"
#include "app/cli/terminal.h"
#include "core/base/text.h"
#include "core/checks/container_rules.h"
#include "core/checks/dry_run/preflight.h"
#include "core/spec/read/spec_reader.h"

namespace rs {
namespace {

struct CheckOptions {
  Inputs inputs;
  Surveying surveying;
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

void addDryRun(const DryRun& run, bool json, Findings& findings) {
  if (!json) printSpecRows(run);
  deferToSpec(findings, run.spec);
  findings.insert(findings.begin(), run.findings.begin(), run.findings.end());
  sortBySeverity(findings);
}

Result<Exit> runCheck(CheckOptions& options) {
  if (const Status sound = options.surveying.readOptions(); !sound) return fail(sound);
  const auto model = options.model.openIfNamed();
  if (!model) return fail(model);
  if (options.onlySpec && !options.spec && !*model) return fail("--only-spec needs --spec or --model");
  const auto spec = options.spec ? readSpec(*options.spec) : ParseSpec();
  if (!spec) return fail(spec);
  const auto dataset = options.inputs.openToCheck();
  if (!dataset) return fail(dataset);
  const auto records = options.inputs.chosenRecords(**dataset);
  if (!records) return fail(records);

  auto analysis = options.onlySpec ? Analysis{.findings = containerFindings(**dataset)}
                                   : options.surveying.run(**dataset, *records);
  if (!analysis) return fail(analysis);
  Findings& findings = analysis->findings;
  if (options.spec) {
    const auto run = dryRun(**dataset, *records, *spec, {ProgressLine("Trying the spec").scanOptions()});
    if (!run) return fail(run);
    addDryRun(*run, options.inputs.json, findings);
  }
  if (*model) {
    const auto run = options.model.plan(**model, **dataset).and_then([&](const RunPlan& plan) {
      return preflight(**dataset, *records, plan, ProgressLine("Trying the model's inputs").scanOptions());
    });
    if (!run) return fail(run);
    addDryRun(*run, options.inputs.json, findings);
  }
  return options.surveying.verdict.tell(std::move(findings), records->size(), options.inputs.json);
}

}  // namespace

void addCheck(Command& program) {
  Command command = program.subcommand("check", "Find what is wrong with a dataset");
  const auto options = std::make_shared<CheckOptions>();
  options->inputs.addTo(command);
  options->inputs.addSelectionTo(command);
  command.option("--spec", "FILE", options->spec,
                 "Try a parse spec: a Python feature dict, a schema.pbtxt or a features.json");
  options->model.addTo(command, Need::Optional);
  command.flag("--only-spec", options->onlySpec, "Check only the files, and the spec or the model");
  options->surveying.addTo(command);
  options->surveying.verdict.addFailingTo(command);
  command.onRun([options] { return runCheck(*options); });
}

}  // namespace rs
