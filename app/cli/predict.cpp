#include <algorithm>

#include <unistd.h>

#include "app/cli/commands.h"
#include "app/cli/inputs.h"
#include "app/cli/terminal.h"
#include "core/base/text.h"
#include "core/diagnose/container_rules.h"
#include "core/model/predictor.h"

namespace rs {
namespace {

struct PredictOptions {
  Inputs inputs;
  std::string model;
  std::string signature;
};

std::string predictionText(const Prediction& prediction) {
  std::string text = fmt::format("record {}\n", prediction.record);
  if (prediction.error) text += fmt::format("  error: {}\n", printable(*prediction.error));
  for (const NamedArray& output : prediction.outputs) {
    JsonWriter values;
    writeValues(values, output.value);
    text += fmt::format("  {}: {}\n", printable(output.name), values.take());
  }
  return text;
}

/// Returns how many records got an error.
Result<std::uint64_t> printPredictions(const Dataset& dataset, const PredictionRequest& request, bool asJson) {
  // On a terminal the results are their own progress.
  const bool showProgress = isatty(STDOUT_FILENO) == 0;
  ProgressLine progress("Predicting");
  std::stop_source outputLost;
  Status written;
  std::uint64_t done = 0;
  std::uint64_t failed = 0;
  const auto printBatch = [&](const std::vector<Prediction>& batch) {
    JsonWriter json;
    for (const Prediction& prediction : batch) {
      if (prediction.error) ++failed;
      if (asJson) {
        writePrediction(json, prediction);
        printJson(json);
      } else {
        print(predictionText(prediction));
      }
    }
    done += batch.size();
    if (showProgress) progress.show(static_cast<double>(done) / static_cast<double>(request.records.size()));
    if (written) written = flushOutput();
    if (!written) outputLost.request_stop();
  };
  const Status ran = Predictor().run(dataset, request, printBatch, outputLost.get_token());
  if (!written) return fail(written);
  return ran.map([&] { return failed; });
}

Result<Exit> runPredict(const PredictOptions& options) {
  // The model first: a slip in its name should not wait for a large dataset to be indexed.
  const auto model = Model::open(options.model);
  if (!model) return fail(model);
  if (const auto signature = model->signature(options.signature); !signature) return fail(signature);
  const auto dataset = options.inputs.open();
  if (!dataset) return fail(dataset);
  const auto records = options.inputs.chosenRecords(**dataset);
  if (!records) return fail(records);

  const auto failed = printPredictions(**dataset, {*model, options.signature, *records}, options.inputs.json);
  if (!failed) return fail(failed);
  if (*failed > 0) {
    printWarning(fmt::format("no prediction for {} of {}", grouped(*failed), counted(records->size(), "record")));
    return Exit::Faults;
  }
  // Records lost to a gap or a cut have no number, so no line above tells of them.
  const auto isError = [](const Finding& finding) { return finding.severity == Severity::Error; };
  const bool lost = !options.inputs.records && std::ranges::any_of(containerFindings(**dataset), isError);
  return lost ? Exit::Faults : Exit::Fine;
}

}  // namespace

void addPredict(Command& program) {
  Command command = program.subcommand("predict", "Run a SavedModel on records");
  const auto options = std::make_shared<PredictOptions>();
  options->inputs.addTo(command);
  options->inputs.addSelectionTo(command);
  command.option("--model", "PATH", options->model, "The model's folder, or a folder of its versions", Need::Required);
  command.option("--signature", "NAME", options->signature, "The signature to run; by default serving_default");
  command.onRun([options] { return runPredict(*options); });
}

}  // namespace rs
