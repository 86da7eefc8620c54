#include <absl/strings/ascii.h>

#include "app/cli/check_options.h"
#include "app/cli/commands.h"
#include "app/cli/interruption.h"
#include "app/cli/terminal.h"
#include "app/cli/trial_options.h"
#include "core/base/text.h"
#include "core/scans/scan_file.h"
#include "core/spec/read/spec_reader.h"

namespace rs {
namespace {

struct CheckCommand {
  Inputs inputs;
  CheckOptions check;
  TrialOptions trials;
  bool onlySpec = false;
  bool accept = false;
  bool nearCopies = false;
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

void printFunctionRun(const FunctionRun& run, bool json) {
  if (!run.printed.empty())
    printNote("your code printed:\n" + std::string(absl::StripTrailingAsciiWhitespace(run.printed)));
  if (!json) print(run.summary + "\n\n");
}

/// For a spec in Python that was not evaluated in full.
std::string runAdvice(const std::string& spec) {
  const auto functions = functionsIn(spec);
  if (!functions || functions->empty()) return {};
  return fmt::format("For TensorFlow's own verdict on that code, use --run {}:{}", spec, functions->front());
}

/// The project also gets the options that the findings were made with, so that a later check needs only the project.
Result<Exit> acceptFindings(const CheckRequest& request, const std::optional<std::string>& spec, const Inputs& inputs,
                            const std::stop_token& stop) {
  const auto keepOptions = [&](ProjectEditor& editor) {
    if (request.data.project->data.empty()) editor.setData(inputs.paths);
    if (spec) editor.setFile("spec", spec);
    if (inputs.vocabulary) editor.setFile("vocab", inputs.vocabulary);
    if (inputs.proto) editor.setFile("proto", inputs.proto);
    if (inputs.message) editor.setMessage(*inputs.message);
    if (request.labels) editor.setFile("labels", request.labels->path.native());
    for (const Silence& silence : request.silences) editor.setSilenced(silence, true);
    for (const auto& [key, view] : request.data.views) editor.setView(key, view);
  };
  return runAccept(request, keepOptions, terminalContext(stop)).map([&](std::size_t count) {
    JsonWriter json;
    inputs.json
        ? printJson(inputs.begin(json).field("accepted", count).key("findings").beginList().endList().endObject())
        : print(fmt::format("Accepted {} in {}\n", counted(count, "finding"), printable(inputs.project.value_or(""))));
    return Exit::Fine;
  });
}

Result<Exit> checkAsAsked(CheckCommand& options) {
  auto request = options.check.request();
  if (!request) return fail(request);
  if (const Status added = options.trials.addTo(*request); !added) return fail(added);
  if (options.accept && !options.inputs.project) return fail("--accept needs --project, to keep what is accepted in");
  options.inputs.writesProject = options.accept;
  if (const Status added = options.inputs.addTo(*request); !added) return fail(added);
  std::optional<std::string> specFile = options.trials.spec;
  if (!specFile && request->data.project && std::ranges::none_of(options.inputs.paths, isScan))
    specFile = request->data.project->localFile("spec");
  if (options.onlySpec && !specFile && !request->model && !request->function)
    return fail("--only-spec needs --spec, --model or --run");
  const auto spec = specFile ? readSpec(*specFile) : ParseSpec();
  const std::string advice = specFile && !request->function ? runAdvice(*specFile) : "";
  if (!spec) return advice.empty() ? fail(spec) : fail("{}. {}", spec.error().message, advice);
  request->runsRules = !options.onlySpec;
  request->nearCopies = options.nearCopies;
  if (specFile) request->spec = *spec;
  // Python has files to remove.
  const auto interruption = request->function ? std::make_unique<Interruption>() : nullptr;
  if (options.accept)
    return acceptFindings(*request, specFile, options.inputs, interruption ? interruption->token() : std::stop_token());
  return runWholeCheck(*request, terminalContext(interruption ? interruption->token() : std::stop_token()))
      .map([&](const CheckOutcome& outcome) {
        options.inputs.adopt(outcome.data);
        if (outcome.functionRun) printFunctionRun(*outcome.functionRun, options.inputs.json);
        if (outcome.specRun && !outcome.specRun->unjudged.empty() && !advice.empty()) printNote(advice);
        for (const std::optional<DryRun>* run : {&outcome.specRun, &outcome.modelRun}) {
          if (*run && !options.inputs.json) printSpecRows(**run);
        }
        return options.check.tell(outcome.analysis.findings, outcome.silenced, outcome.data.count(), options.inputs,
                                  outcome.accepted);
      });
}

}  // namespace

void addCheck(Command& program) {
  Command command = program.subcommand("check", "Find what is wrong with a dataset");
  const auto options = std::make_shared<CheckCommand>();
  options->inputs.addAllTo(command);
  options->trials.addTo(command);
  command.flag("--only-spec", options->onlySpec, "Check only the files, and the spec, the model or the function");
  command.flag("--near-copies", options->nearCopies,
               "Also find pictures that are near copies, within and between splits");
  command.flag("--accept", options->accept, "Accept today's findings in the project, so that only new ones are told");
  options->check.addLabelsTo(command);
  options->check.addSilencesTo(command);
  options->check.addFailingTo(command);
  command.onRun([options] { return checkAsAsked(*options); });
}

}  // namespace rs
