#include <absl/strings/ascii.h>

#include "app/cli/check_options.h"
#include "app/cli/commands.h"
#include "app/cli/interruption.h"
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
  std::optional<std::string> function;
  std::optional<std::string> python;
  std::uint64_t batch = 0;
  std::uint64_t timeout = 0;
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

/// Null without --run.
Result<std::shared_ptr<UserFunction>> functionOf(const CheckCommand& options) {
  if (!options.function && (options.python || options.batch > 0 || options.timeout > 0))
    return fail("--python, --batch and --timeout go with --run");
  if (!options.function) return nullptr;
  auto choice = FunctionChoice::parse(*options.function);
  if (!choice) return fail("--run: {}", choice.error().message);
  if (options.python) choice->python = *options.python;
  if (options.timeout > 0) choice->timeout = std::chrono::seconds(std::min<std::uint64_t>(options.timeout, INT32_MAX));
  return std::make_shared<UserFunction>(*choice);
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

Result<Exit> checkAsAsked(CheckCommand& options) {
  auto request = options.check.request();
  if (!request) return fail(request);
  const auto model = options.model.openIfNamed();
  if (!model) return fail(model);
  const auto function = functionOf(options);
  if (!function) return fail(function);
  if (options.onlySpec && !options.spec && !*model && !*function)
    return fail("--only-spec needs --spec, --model or --run");
  const auto spec = options.spec ? readSpec(*options.spec) : ParseSpec();
  const std::string advice = options.spec && !*function ? runAdvice(*options.spec) : "";
  if (!spec) return advice.empty() ? fail(spec) : fail("{}. {}", spec.error().message, advice);
  const auto data = options.inputs.request();
  if (!data) return fail(data);
  request->data = *data;
  request->runsRules = !options.onlySpec;
  request->model = *model;
  request->function = *function;
  request->batch = options.batch;
  if (options.spec) request->spec = *spec;
  // Python has files to remove.
  const auto interruption = *function ? std::make_unique<Interruption>() : nullptr;
  return runWholeCheck(*request, terminalContext(interruption ? interruption->token() : std::stop_token()))
      .map([&](const CheckOutcome& outcome) {
        if (outcome.functionRun) printFunctionRun(*outcome.functionRun, options.inputs.json);
        if (outcome.specRun && !outcome.specRun->unjudged.empty() && !advice.empty()) printNote(advice);
        for (const std::optional<DryRun>* run : {&outcome.specRun, &outcome.modelRun}) {
          if (*run && !options.inputs.json) printSpecRows(**run);
        }
        return options.check.tell(outcome.analysis.findings, outcome.silenced, outcome.data.records.size(),
                                  options.inputs);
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
  command.option("--run", "FILE.py:FUNCTION", options->function,
                 "Import this file, and map its function over the records");
  command.option("--python", "PATH", options->python, "The Python with TensorFlow to run it in; by default python3");
  command.option("--batch", "N", options->batch, "Also check that its results stack into batches");
  command.option("--timeout", "SECONDS", options->timeout,
                 "Stop it if it finishes no record for this long; by default 60");
  command.flag("--only-spec", options->onlySpec, "Check only the files, and the spec, the model or the function");
  options->check.addLabelsTo(command);
  options->check.addSilencesTo(command);
  options->check.addFailingTo(command);
  command.onRun([options] { return checkAsAsked(*options); });
}

}  // namespace rs
