#include "ui/model/prediction_export.h"

#include "core/model/run/prediction_file.h"
#include "ui/document/browsing.h"
#include "ui/document/model_session.h"
#include "ui/document/strings.h"
#include "ui/document/task_inputs.h"

namespace rs {
namespace {

/// Passes the stored outputs to the sink, as a run would.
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

PredictionExport::PredictionExport(Document& document, ModelSession& model, const TaskSource& tasks, QWidget* window)
    : QObject(window),
      document_(document),
      model_(model),
      saver_(document, window),
      task_(tasks, this, UserTask::Effect::Writes) {
  connect(&task_, &UserTask::failed, this, [this](const QString& why) { emit told(Severity::Error, why); });
  connect(&task_, &UserTask::cancelled, this, [this] { emit told(Severity::Note, "Cancelled. Nothing was written."); });
}

void PredictionExport::ask(RecordSet records) {
  const QString title = qt("Save the predictions for " + counted(records.size(), "record") + " as .jsonl or .csv");
  saver_.askForPath(
      title, "predictions.jsonl", "JSON Lines or CSV (*.jsonl *.csv)",
      [this, chosen = Scope{.records = std::make_shared<const RecordSet>(std::move(records))},
       chosenIn = document_.dataset()](const Path& path) {
        model_.whenAnswered([=, this] { write(path, *carriedOver(chosen, chosenIn, document_.dataset()).records); });
      });
}

void PredictionExport::write(const Path& path, const RecordSet& records) {
  const auto work = [this, path, records, results = model_.results()](const TaskInputs& inputs) -> Result<Delivery> {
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
                           : model_.predictor().run(*inputs.dataset,
                                                    {.model = *inputs.model, .records = records, .plan = *inputs.plan},
                                                    sink, stop.get_token());
    if (!written) return fail(written);
    if (!ran && stop.stop_requested()) return fail(ran);
    if (!ran) return [this, failure = ModelFailure::ofRun(ran.error())] { model_.report(failure); };
    if (const Status committed = file->commit(); !committed) return fail(committed);
    const QString text = qt("Wrote the predictions for " + counted(count, "record") + " to ") + shown(path.string()) +
                         (rejected > 0 ? qt("; the model rejected " + grouped(rejected)) : "") + ".";
    return [this, text] { emit told(Severity::Note, text); };
  };
  task_.start("Writing predictions", UserTask::Needs::Nothing, work);
}

}  // namespace rs

#include "moc_prediction_export.cpp"
