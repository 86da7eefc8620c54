#include <unistd.h>

#include "app/cli/commands.h"
#include "app/cli/interruption.h"
#include "app/cli/model_options.h"
#include "app/cli/terminal.h"
#include "core/base/output.h"
#include "core/base/text.h"
#include "core/model/run/prediction_file.h"

namespace rs {
namespace {

struct PredictOptions {
  Inputs inputs;
  ModelOptions model;
  std::optional<std::string> text;
  std::optional<std::string> output;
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
  if (!inputs.paths.empty() || inputs.records || inputs.where || options.output)
    return fail("--text takes the place of records, so it goes with no PATH, --records, --where or -o");
  const auto model = options.model.open();
  if (!model) return fail(model);
  const auto run =
      options.model.choices().and_then([&](const auto& chosen) { return planTextRun(*model, chosen, text); });
  if (!run) return fail(run);
  const auto prediction =
      requireReady(*model, run->plan).and_then([&] { return Predictor().runOne(*model, run->plan, run->payload); });
  if (!prediction) return fail(prediction);
  printPrediction(*prediction, inputs.json, true);
  return prediction->error ? Exit::Faults : Exit::Fine;
}

Result<std::uint64_t> writePredictions(const ModelRun& run, const Path& path) {
  const Interruption interruption;
  const std::vector<Port>& outputs = run.request.plan.signature.outputs;
  auto file = refuseInput(*run.dataset, path)
                  .and_then([&] { return refuseOverwrite(run.request.model.files(), path); })
                  .and_then([&] { return PredictionFile::create(path, outputs); });
  if (!file) return fail(file);
  return run.run([&](const std::vector<Prediction>& batch) { return file->write(batch); }, true, interruption.token())
      .and_then([&](std::uint64_t failed) { return file->commit().map([&] { return failed; }); });
}

Result<Exit> runPredict(const PredictOptions& options) {
  if (options.text) return predictText(options, *options.text);
  if (options.inputs.paths.empty()) return fail("predict needs a PATH of records, or --text");
  const auto run = ModelRun::prepare(options.model, options.inputs);
  if (!run) return fail(run);
  const auto printBatch = [&](const std::vector<Prediction>& batch) {
    for (const Prediction& prediction : batch) printPrediction(prediction, options.inputs.json);
    return flushOutput();
  };
  // On a terminal the results are their own progress.
  const auto failed =
      options.output ? writePredictions(*run, *options.output) : run->run(printBatch, isatty(STDOUT_FILENO) == 0);
  return failed.map([&](std::uint64_t count) { return run->exitFor(count); });
}

}  // namespace

void addPredict(Command& program) {
  Command command = program.subcommand("predict", "Run a model on records, or on typed text");
  const auto options = std::make_shared<PredictOptions>();
  options->inputs.addTo(command, Need::Optional);
  options->inputs.addSelectionTo(command);
  options->model.addRunningTo(command);
  command.option("--text", "TEXT", options->text, "Run on this text in place of records");
  command.option("-o,--output", "FILE", options->output, "Write to a file ending in .jsonl or .csv");
  command.onRun([options] { return runPredict(*options); });
}

}  // namespace rs
