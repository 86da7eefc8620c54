
#include "core/tasks/explain.h"

#include <iostream>

#include "app/cli/commands.h"
#include "app/cli/model_options.h"
#include "app/cli/terminal.h"

namespace rs {
namespace {

struct ExplainCommand {
  Inputs inputs;
  ModelOptions model;
  std::string error;
};

/// One byte past the limit is enough to refuse it.
std::string standardInput() {
  std::string text(kMaxErrorLength + 1, '\0');
  text.resize(std::cin.read(text.data(), std::ssize(text)).gcount());
  return text;
}

Result<Exit> explainAsAsked(const ExplainCommand& options) {
  if (options.error == "-" && std::ranges::count(options.inputs.paths, "-") > 0)
    return fail("standard input cannot be both the data and the error");
  const std::string pasted = options.error == "-" ? standardInput() : options.error;
  const auto model = options.model.openIfNamed();
  if (!model) return fail(model);
  const auto explanation = options.inputs.request().and_then(
      [&](const DataRequest& data) { return runExplain({data, pasted, *model}, terminalContext()); });
  if (!explanation) return fail(explanation);
  if (options.inputs.json) {
    JsonWriter json;
    writeFindings(options.inputs.begin(json).key("findings"), explanation->findings);
    if (!explanation->conclusion.empty()) json.field("conclusion", explanation->conclusion);
    printJson(json.endObject());
  } else {
    printFindings(explanation->findings);
    if (!explanation->conclusion.empty()) print(explanation->conclusion + "\n");
  }
  return Exit::Fine;
}

}  // namespace

void addExplain(Command& program) {
  Command command = program.subcommand("explain", "Find the records and the cause behind a TensorFlow error");
  const auto options = std::make_shared<ExplainCommand>();
  options->inputs.addPathsTo(command);
  options->inputs.addViewsTo(command);
  command.option("--error", "TEXT", options->error, "The error or its whole traceback; - reads standard input",
                 Need::Required);
  options->model.addTo(command, Need::Optional);
  command.onRun([options] { return explainAsAsked(*options); });
}

}  // namespace rs
