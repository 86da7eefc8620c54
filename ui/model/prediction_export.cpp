#include "ui/model/prediction_export.h"

#include "core/tasks/predict.h"
#include "ui/document/browsing.h"
#include "ui/document/column_layout.h"
#include "ui/document/model_session.h"
#include "ui/document/strings.h"
#include "ui/document/task_inputs.h"

namespace rs {

PredictionExport::PredictionExport(Document& document, ModelSession& model, const TaskSource& tasks, QWidget* window)
    : QObject(window),
      document_(document),
      model_(model),
      columns_(tasks.columns()),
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
  const auto label = model_.scoringChoice().label;
  const bool hasAll = records.without(model_.results()->records()).empty();
  std::vector<std::string> columns = columns_.shownAsText([&](const ColumnName& column) {
    // A model's columns have values only for the records that the window has run.
    if (column.computed) return hasAll || findColumn(columns_.computed(), column.name)->definition;
    return column.name != label && !document_.readings().holdsPictures(column.name);
  });
  if (label) columns.insert(columns.begin(), document_.knowsKey(*label) ? filterKey(*label) : '(' + *label + ')');
  const auto work = [this, path, records, columns,
                     results = model_.results()](const TaskInputs& inputs) -> Result<Delivery> {
    if (!inputs.plan) return fail("the choices under Model > Inputs must be mended first");
    if (const Status ready = inputs.plan->ready(); !ready) return fail(ready);
    PredictRequest request{
        .data = {.dataset = inputs.dataset, .readings = inputs.readings, .records = records, .columns = inputs.columns},
        .model = {*inputs.model, {}, inputs.plan},
        .predictor = &model_.predictor(),
        .output = path,
        .columns = columns};
    if (results->keepsAllOutputs() && records.without(results->records()).empty())
      request.known = [&](std::uint64_t record) { return *results->find(record)->prediction; };
    const auto ran = runPredict(request, inputs.context);
    if (!ran && ran.error().remedy == Remedy::None) return fail(ran);
    if (!ran) return [this, failure = ModelFailure::ofRun(ran.error())] { model_.report(failure); };
    const QString text = qt("Wrote the predictions for " + counted(ran->records, "record") + " to ") +
                         shown(path.string()) +
                         (ran->rejected > 0 ? qt("; the model rejected " + grouped(ran->rejected)) : "") + ".";
    return [this, text] { emit told(Severity::Note, text); };
  };
  task_.start("Writing predictions", UserTask::Needs::Nothing, work);
}

}  // namespace rs

#include "moc_prediction_export.cpp"
