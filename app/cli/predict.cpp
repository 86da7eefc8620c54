#include <unistd.h>

#include "app/cli/commands.h"
#include "app/cli/interruption.h"
#include "app/cli/model_options.h"
#include "app/cli/terminal.h"
#include "core/base/text.h"
#include "core/model/run/prediction_file.h"

namespace rs {
namespace {

struct PredictOptions {
  Inputs inputs;
  ModelOptions model;
  std::optional<std::string> text;
  std::optional<std::string> output;
  std::vector<std::string> columns;
};

void printPrediction(const Prediction& prediction, bool asJson, bool typed = false) {
  JsonWriter json;
  if (asJson) {
    writePredictionMembers(json.beginObject(), prediction).endObject();
    printJson(json);
    return;
  }
  print(typed ? "typed text\n" : fmt::format("record {}\n", prediction.record));
  if (prediction.error) print(fmt::format("  error: {}\n", printable(*prediction.error)));
  for (const NamedArray& output : prediction.outputs) {
    JsonWriter values;
    writeValues(values, output.value);
    print(fmt::format("  {}: {}\n", printable(output.name), values.take()));
  }
}

Result<Exit> predictText(const PredictOptions& options, const std::string& text) {
  const Inputs& inputs = options.inputs;
  if (!inputs.paths.empty() || inputs.records || inputs.where || !inputs.views.empty() || options.output)
    return fail("--text takes the place of records, so it goes with no PATH, --records, --where, --as or -o");
  const auto prediction =
      options.model.open().and_then([&](const ModelRequest& model) { return runPredictText(model, text, {}); });
  if (!prediction) return fail(prediction);
  printPrediction(*prediction, inputs.json, true);
  return prediction->error ? Exit::Faults : Exit::Fine;
}

Result<Exit> predictAsAsked(const PredictOptions& options) {
  if (!options.columns.empty() && !options.output) return fail("--column goes with -o");
  if (options.text) return predictText(options, *options.text);
  if (options.inputs.paths.empty()) return fail("predict needs a PATH of records, or --text");
  auto request = options.model.request(options.inputs);
  if (!request) return fail(request);
  if (options.output) {
    request->output = *options.output;
    request->columns = options.columns;
    const Interruption interruption;
    return runPredict(*request, terminalContext(interruption.token())).map(exitFor);
  }
  request->onBatch = [&](const std::vector<Prediction>& batch) {
    for (const Prediction& prediction : batch) printPrediction(prediction, options.inputs.json);
    return flushOutput();
  };
  return runPredict(*request, terminalContext()).map(exitFor);
}

}  // namespace

void addPredict(Command& program) {
  Command command = program.subcommand("predict", "Run a model on records, or on typed text");
  const auto options = std::make_shared<PredictOptions>();
  options->inputs.addAllTo(command, Need::Optional);
  options->model.addRunningTo(command);
  command.option("--text", "TEXT", options->text, "Run on this text in place of records");
  command.option("-o,--output", "FILE", options->output, "Write to a file ending in .jsonl or .csv");
  command.option("--column", "[NAME=]EXPR", options->columns,
                 "With -o, also write this, such as the label; may be repeated");
  command.onRun([options] { return predictAsAsked(*options); });
}

}  // namespace rs
