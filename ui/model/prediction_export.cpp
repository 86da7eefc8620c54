#include "ui/model/prediction_export.h"

#include "core/model/run/prediction_file.h"
#include "ui/document/strings.h"

namespace rs {
namespace {

/// Hands on the outputs that the window has, in the way of a run.
Status replay(const ModelResults& results, const RecordSet& records, const PredictionSink& sink,
              const std::stop_token& stop) {
  constexpr std::size_t kBatch = 256;
  std::vector<Prediction> batch;
  for (const Range range : records.ranges()) {
    for (std::uint64_t record = range.begin; record < range.end; ++record) {
      if (stop.stop_requested()) return fail("cancelled");
      batch.push_back(*results.find(record)->prediction);
      if (batch.size() == kBatch) sink(std::exchange(batch, {}));
    }
  }
  sink(std::move(batch));
  return {};
}

}  // namespace

PredictionExport::PredictionExport(Workspace& workspace, QWidget* window)
    : QObject(window),
      workspace_(workspace),
      saver_(workspace.document, window),
      task_(workspace, this, UserTask::Effect::Writes) {
  connect(&task_, &UserTask::failed, this, [this](const QString& why) { emit told(Severity::Error, why); });
  connect(&task_, &UserTask::cancelled, this, [this] { emit told(Severity::Note, "Cancelled. Nothing was written."); });
}

void PredictionExport::ask(RecordSet records) {
  const QString title = qt("Save the predictions for " + counted(records.size(), "record") + " as .jsonl or .csv");
  saver_.askForPath(title, "predictions.jsonl", "JSON Lines or CSV (*.jsonl *.csv)",
                    [this, chosen = Scope{.records = std::make_shared<const RecordSet>(std::move(records))},
                     chosenIn = workspace_.document.dataset()](const Path& path) {
                      workspace_.model.whenSettled([=, this] {
                        write(path, *carriedOver(chosen, chosenIn, workspace_.document.dataset()).records);
                      });
                    });
}

void PredictionExport::write(const Path& path, const RecordSet& records) {
  const auto work = [this, path, records,
                     results = workspace_.model.results()](const TaskInputs& inputs) -> Result<Delivery> {
    if (!inputs.plan) return fail("the choices under Model > Inputs must be mended first");
    auto file = inputs.plan->ready().and_then([&] { return refuseInput(*inputs.dataset, path); }).and_then([&] {
      return PredictionFile::create(path, inputs.plan->signature.outputs);
    });
    if (!file) return fail(file);
    std::stop_source stop;
    const std::stop_callback relay(inputs.scan.stop, [&] { stop.request_stop(); });
    Status written;
    std::uint64_t count = 0;
    std::uint64_t rejected = 0;
    const auto sink = [&](const std::vector<Prediction>& batch) {
      if (written) written = file->write(batch);
      if (!written) stop.request_stop();
      count += batch.size();
      rejected += std::ranges::count_if(batch, [](const Prediction& each) { return each.error.has_value(); });
      inputs.scan.onProgress(static_cast<double>(count) / static_cast<double>(records.size()));
    };

    const Status ran = results->keepsAllOutputs() && records.without(results->records()).empty()
                           ? replay(*results, records, sink, stop.get_token())
                           : workspace_.model.predictor().run(
                                 *inputs.dataset, {.model = *inputs.model, .records = records, .plan = *inputs.plan},
                                 sink, stop.get_token());
    if (!written) return fail(written);
    if (!ran && stop.stop_requested()) return fail(ran);
    if (!ran) return [this, failure = ModelFailure::ofRun(ran.error())] { workspace_.model.report(failure); };
    if (const Status committed = file->commit(); !committed) return fail(committed);
    const QString text = qt("Wrote the predictions for " + counted(count, "record") + " to ") + shown(path.string()) +
                         (rejected > 0 ? qt("; the model rejected " + grouped(rejected)) : "") + ".";
    return [this, text] { emit told(Severity::Note, text); };
  };
  task_.start("Writing predictions", UserTask::Needs::Nothing, work);
}

}  // namespace rs

#include "moc_prediction_export.cpp"
