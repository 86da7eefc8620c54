#include "ui/export/exporting.h"

#include <QRegularExpression>

#include "core/base/output.h"
#include "core/checks/dry_run/dry_run.h"
#include "core/output/export_job.h"
#include "core/output/report.h"
#include "ui/document/browsing.h"
#include "ui/document/marks.h"
#include "ui/document/strings.h"
#include "ui/document/task_inputs.h"
#include "ui/widgets/actions.h"

namespace rs {
namespace {

struct EffectiveAnalysis {
  Analysis analysis;
  std::size_t silenced = 0;
};

/// With the findings that the Findings tab would have.
EffectiveAnalysis effectiveAnalysis(Analysis analysis, const TaskInputs& inputs) {
  const std::size_t silenced =
      std::erase_if(analysis.findings, [&](const Finding& each) { return isSilenced(each, inputs.silences); });
  if (inputs.spec) deferToSpec(analysis.findings, *inputs.spec);
  for (const FindingPtr& finding : inputs.otherFindings) analysis.findings.push_back(*finding);
  sortBySeverity(analysis.findings);
  return {std::move(analysis), silenced};
}

Result<ExportNotice> writeOrder(const ExportChoice& order, const Path& path, const TaskInputs& inputs) {
  const Dataset& dataset = *inputs.dataset;
  ExportRequest request{.records = order.records ? *order.records : dataset.allRecords(),
                        .output = path,
                        .format = order.format,
                        .readings = inputs.readings,
                        .withoutRepeats = order.withoutRepeats};
  if (!order.split.empty()) request.records = request.records.among(recordsOfSplit(dataset, order.split));
  if (order.partial && request.records.empty()) return fail("the list is not yet complete, and has no record so far");
  if (order.withoutFindings) {
    auto analysis = inputs.analysis();
    if (!analysis) return fail(analysis);
    request.withoutFindings = effectiveAnalysis(std::move(*analysis), inputs).analysis.findings;
  }
  return runExport(dataset, request, inputs.scan).map([&](ExportOutcome outcome) {
    if (order.partial)
      outcome.warnings.emplace_back("The list was not yet complete, so more records may belong to it.");
    if (order.withoutRepeats && !order.split.empty())
      outcome.summary += " Copies of other splits' records are kept; Tools > Compare finds them.";
    for (const std::string& warning : outcome.warnings) outcome.summary += ' ' + warning;
    return ExportNotice{outcome.summary, outcome.warnings.empty() ? Severity::Note : Severity::Warning};
  });
}

Result<ExportNotice> writeReport(const Path& path, const TaskInputs& inputs) {
  const Dataset& dataset = *inputs.dataset;
  auto whole = refuseInput(dataset, path).and_then([&] { return inputs.analysis(); });
  if (!whole) return fail(whole);
  const auto [analysis, silenced] = effectiveAnalysis(std::move(*whole), inputs);
  const std::string page = reportPage(dataset, dataset.allRecords(), analysis, inputs.readings, silenced);
  if (inputs.scan.stop.stop_requested()) return fail("stopped");
  return writeFile(path, page).map([&] {
    return ExportNotice{"Wrote the report to " + printable(path.string()) + "."};
  });
}

}  // namespace

Exporting::Exporting(Document& document, Browsing& browsing, const TaskSource& tasks, QWidget* window)
    : QObject(window),
      records(makeAction(this, "export", "&Export records…", "export", QKeySequence("Ctrl+Shift+S"),
                         [this] { askWhat(); })),
      salvage(makeAction(this, "salvage", "Sal&vage the undamaged records…", "", {},
                         [this] { askWhere({.format = ExportFormat::TfRecord, .ending = "-salvaged.tfrecord"}); })),
      report(makeAction(this, "saveReport", "Save an &HTML report…", "", {}, [this] { askForReport(); })),
      document_(document),
      browsing_(browsing),
      window_(window),
      saver_(new Saver(document, window)),
      task_(tasks, this, UserTask::Effect::Writes) {
  records->setIconText("Export");
  connect(&task_, &UserTask::failed, this,
          [this](const QString& why) { emit told(Severity::Error, "Nothing was written. " + why); });
  connect(&task_, &UserTask::cancelled, this,
          [this] { emit told(Severity::Note, "The export was cancelled, and nothing was written."); });
  connect(&task_, &UserTask::changed, this, &Exporting::refresh);
  connect(&document, &Document::datasetChanged, this, &Exporting::refresh);
  connect(&document, &Document::stateChanged, this, &Exporting::refresh);
  refresh();
}

void Exporting::refresh() {
  const DatasetPtr& dataset = document_.dataset();
  for (QAction* action : {records, salvage, report}) action->setEnabled(dataset && !task_.busy());
}

QString Exporting::datasetStem() const {
  const QString stem = QFile::decodeName(Path(document_.names().front()).filename().c_str()).section('.', 0, 0);
  const QString plain = QString(stem).remove(QRegularExpression(R"([-_]*[*?\[@].*|-\d+-of-\d+$)"));
  return plain.isEmpty() ? "records" : plain;
}

void Exporting::askWhat() {
  auto* dialog = new ExportDialog(document_, browsing_, window_);
  connect(dialog, &QDialog::accepted, this, [this, dialog] { askWhere(dialog->order()); });
  dialog->open();
}

void Exporting::askWhere(const ExportChoice& order) {
  const auto write = [this, order, chosenIn = document_.dataset()](const Path& path) {
    ExportChoice now = order;
    now.records = carriedOver({.records = order.records}, chosenIn, document_.dataset()).records;
    // A file's extension must match its format.
    if (const auto named = exportFormatOf(path); named && now.format) now.format = *named;
    const UserTask::Needs ofRecords = order.records ? UserTask::Needs::Nothing : UserTask::Needs::Index;
    const bool opensAgain = now.format && now.format != ExportFormat::Csv && now.format != ExportFormat::JsonLines;
    run(
        "Exporting", order.withoutFindings ? UserTask::Needs::Analysis : ofRecords,
        [now, path](const TaskInputs& inputs) { return writeOrder(now, path, inputs); },
        opensAgain ? std::optional(path) : std::nullopt);
  };
  saver_->askForPath(order.format ? "Export to" : "Name a new folder for the pictures", datasetStem() + order.ending,
                     {}, write);
}

void Exporting::askForReport() {
  saver_->askForPath("Save the report as", datasetStem() + "-report.html", "Web pages (*.html)",
                     [this](const Path& path) {
                       run("Writing the report", UserTask::Needs::Analysis,
                           [path](const TaskInputs& inputs) { return writeReport(path, inputs); });
                     });
}

void Exporting::run(const QString& title, UserTask::Needs needs,
                    const std::function<Result<ExportNotice>(const TaskInputs&)>& write,
                    const std::optional<Path>& dataset) {
  task_.start(title, needs, [this, write, dataset](const TaskInputs& inputs) {
    return write(inputs).map([&](const ExportNotice& result) -> Delivery {
      if (!dataset) return [this, result] { emit told(result.severity, qt(result.text)); };
      return [this, result, dataset] {
        emit wroteDataset(result.severity, qt(result.text), QFile::decodeName(dataset->c_str()));
      };
    });
  });
}

}  // namespace rs

#include "moc_exporting.cpp"
