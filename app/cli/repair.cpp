// `repair`: writes a mended copy of a dataset.
#include "core/tasks/repair.h"

#include "app/cli/check_options.h"
#include "app/cli/commands.h"
#include "app/cli/inputs.h"
#include "app/cli/interruption.h"
#include "app/cli/terminal.h"
#include "core/base/text.h"

namespace rs {
namespace {

struct RepairCommand {
  Inputs inputs;
  CheckOptions check;
  /// By the kind of step.
  std::array<std::vector<std::string>, kRepairOptions.size()> steps;
  std::optional<std::string> output;
  bool dryRun = false;
  bool noCheck = false;
};

void printRepairAsJson(const RepairOutcome& outcome, const Inputs& inputs) {
  const Copied& copied = outcome.copied;
  JsonWriter json;
  inputs.begin(json).field("records", copied.records).field("changed", copied.changed).field("dropped", copied.dropped);
  json.key("warnings").list(outcome.warnings).key("steps").beginList();
  for (std::size_t place = 0; const StepEffect& effect : copied.effects) {
    json.beginObject().field("step", outcome.plan->steps[place++].step.title()).field("changed", effect.changed);
    json.field("dropped", effect.dropped)
        .field("no_value", effect.skipped)
        .key("records")
        .list(effect.records.first(kListedRecords))
        .endObject();
  }
  json.endList();
  if (outcome.left) writeFindings(json.key("findings"), *outcome.left);
  printJson(json.endObject());
}

void printRepair(const RepairOutcome& outcome, const std::optional<Path>& output) {
  const Copied& copied = outcome.copied;
  for (std::size_t place = 0; const RepairPlan::Step& step : outcome.plan->steps) {
    const StepEffect& effect = copied.effects[place++];
    print(fmt::format(
        "{}{}{}{}\n", step.step.title(), step.start ? ": " : "", effectText(step, effect),
        effect.records.empty() ? "" : " (" + recordsText(effect.records, effect.changed + effect.dropped) + ")"));
  }
  print(fmt::format("{} {} in {}{}: {} changed, {} dropped\n", output ? "Wrote" : "Would write",
                    counted(copied.records, "record"), counted(copied.splits.size(), "split"),
                    output ? " to " + printable(output->native()) : "", grouped(copied.changed),
                    grouped(copied.dropped)));
  if (!outcome.left) return;
  print(outcome.left->empty() ? "A check of the copy finds nothing.\n" : "\nA check of the copy finds:\n\n");
  printFindings(*outcome.left);
}

Result<Exit> repairAsAsked(RepairCommand& command) {
  if (!command.output && !command.dryRun) return fail("repair needs -o FOLDER, or --dry-run");
  auto check = command.check.request();
  if (!check) return fail(check);
  if (const Status added = command.inputs.addTo(*check); !added) return fail(added);
  RepairRequest request{.check = *check, .checksCopy = !command.noCheck};
  if (const auto where = std::exchange(request.check.data.where, std::nullopt)) command.steps[0] = {where->text()};
  for (std::size_t kind = 0; kind < command.steps.size(); ++kind) {
    for (const std::string& text : command.steps.at(kind))
      request.steps.push_back({static_cast<RepairStep::Kind>(kind), text});
  }
  if (!command.dryRun) request.output = command.output;
  const Interruption interruption;
  return runRepair(request, terminalContext(interruption.token())).map([&](const RepairOutcome& outcome) {
    for (const RepairPlan::Step& step : outcome.plan->steps) {
      if (!step.remark.empty()) printNote(step.step.title() + ". " + step.remark);
    }
    for (const std::string& warning : outcome.warnings) printWarning(warning);
    command.inputs.json ? printRepairAsJson(outcome, command.inputs) : printRepair(outcome, request.output);
    return Exit::Fine;
  });
}

}  // namespace

void addRepair(Command& program) {
  Command command = program.subcommand("repair", "Write a mended, shuffled or resharded copy of a dataset");
  const auto options = std::make_shared<RepairCommand>();
  options->inputs.addAllTo(command);
  command.option("-o,--output", "FOLDER", options->output, "A new or empty folder");
  // The first is --where.
  for (std::size_t kind = 1; kind < kRepairOptions.size(); ++kind) {
    const auto& [name, value, help] = kRepairOptions.at(kind);
    command.option(name, value, options->steps.at(kind), help);
  }
  command.flag("--dry-run", options->dryRun, "Only count what each step would do");
  command.flag("--no-check", options->noCheck, "Do not check the copy afterwards");
  options->check.addLabelsTo(command);
  options->check.addSilencesTo(command);
  command.onRun([options] { return repairAsAsked(*options); });
}

}  // namespace rs
