#include "ui/export/exporting.h"

#include <QRegularExpression>

#include "core/tasks/export.h"
#include "core/tasks/report.h"
#include "core/tasks/scan.h"
#include "ui/document/browsing.h"
#include "ui/document/column_layout.h"
#include "ui/document/marks.h"
#include "ui/document/strings.h"
#include "ui/document/task_inputs.h"
#include "ui/widgets/actions.h"

namespace rs {
namespace {

Result<ExportNotice> writeChosen(const ExportChoice& choice, const Path& path, const std::vector<std::string>& columns,
                                 const TaskInputs& inputs) {
  ExportRequest request{.data = inputs.data(),
                        .output = path,
                        .format = choice.format,
                        .columns = columns,
                        .withoutRepeats = choice.withoutRepeats};
  if (choice.records) request.data.records = *choice.records;
  request.data.split = choice.split;
  if (choice.partial && choice.records && choice.records->empty())
    return fail("the list is not yet complete, and has no record so far");
  if (choice.withoutFindings) request.withoutFindings = inputs.check();
  return runExport(request, inputs.context).map([&](ExportOutcome outcome) {
    if (choice.partial)
      outcome.warnings.emplace_back("The list was not yet complete, so more records may belong to it.");
    if (choice.withoutRepeats && !choice.split.empty())
      outcome.summary += " Copies of other splits' records are kept; Check > Compare finds them.";
    for (const std::string& warning : outcome.warnings) outcome.summary += ' ' + warning;
    return ExportNotice{outcome.summary, outcome.warnings.empty() ? Severity::Note : Severity::Warning};
  });
}

Result<ExportNotice> writeReport(const Path& path, const TaskInputs& inputs) {
  return runReport(inputs.check(), path, inputs.context).map([&](const CheckOutcome&) {
    return ExportNotice{"Wrote the report to " + printable(path.string()) + "."};
  });
}

/// Scans that are open together are merged.
Result<ExportNotice> writeScanOf(const ScanOutput& output, const TaskInputs& inputs) {
  const auto saved = inputs.scan ? runMerge(inputs.dataset->fileList().names, output, inputs.context)
                                 : runScan({.check = inputs.check(), .output = output}, inputs.context);
  return saved.map([&](const ScanOutcome& outcome) {
    return ExportNotice{fmt::format("Saved the scan of {} as {}.", counted(outcome.records, "record"),
                                    printable(output.path.string()))};
  });
}

}  // namespace

Exporting::Exporting(Document& document, Browsing& browsing, const TaskSource& tasks, QWidget* window)
    : QObject(window),
      records(makeAction(this, "export", "&Export records…", "export", QKeySequence("Ctrl+Shift+S"),
                         [this] { askWhat(); })),
      salvage(makeAction(this, "salvage", "Sal&vage the undamaged records…",
                         [this] { askWhere({.format = ExportFormat::TfRecord, .ending = "-salvaged.tfrecord"}); })),
      report(makeAction(this, "saveReport", "Save an &HTML report…", [this] { askForReport(); })),
      scan(makeAction(this, "saveScan", "&Profile and findings…", [this] { askForScan(false); })),
      scanWithFingerprints(makeAction(this, "saveScanWithFingerprints", "With &fingerprints, for repeats and leaks…",
                                      [this] { askForScan(true); })),
      document_(document),
      browsing_(browsing),
      columns_(tasks.columns()),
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
  for (QAction* action : {records, salvage, report, scan, scanWithFingerprints})
    action->setEnabled(dataset && !task_.busy());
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

void Exporting::askWhere(const ExportChoice& choice) {
  const auto write = [this, choice, chosenIn = document_.dataset()](const Path& path) {
    ExportChoice now = choice;
    now.records = carriedOver({.records = choice.records}, chosenIn, document_.dataset()).records;
    // A file's extension must match its format.
    if (const auto named = exportFormatOf(path); named && now.format) now.format = *named;
    const UserTask::Needs ofRecords = choice.records ? UserTask::Needs::Nothing : UserTask::Needs::Index;
    const bool opensAgain = now.format && now.format != ExportFormat::Csv && now.format != ExportFormat::JsonLines;
    run(
        "Exporting", choice.withoutFindings ? UserTask::Needs::Analysis : ofRecords,
        [now, path, columns = columns_.shownAsText([&](const ColumnName&) { return now.asShown; })](
            const TaskInputs& inputs) { return writeChosen(now, path, columns, inputs); },
        opensAgain ? std::optional(path) : std::nullopt);
  };
  saver_->askForPath(choice.format ? "Export to" : "Name a new folder for the pictures", datasetStem() + choice.ending,
                     {}, write);
}

void Exporting::askForReport() {
  saver_->askForPath("Save the report as", datasetStem() + "-report.html", "Web pages (*.html)",
                     [this](const Path& path) {
                       run("Writing the report", UserTask::Needs::Analysis,
                           [path](const TaskInputs& inputs) { return writeReport(path, inputs); });
                     });
}

void Exporting::askForScan(bool withFingerprints) {
  const std::uint64_t fetched =
      document_.dataset()->fileList().outgrowsCache ? document_.dataset()->fileList().remoteBytes() : 0;
  const QString title =
      fetched > 0 ? qt("Fetch " + roughSize(fetched) + " again, and save the scan as") : "Save the scan as";
  saver_->askForPath(title, datasetStem() + ".rscan", "Saved scans (*.rscan)",
                     [this, withFingerprints](const Path& path) {
                       const ScanOutput output{path, withFingerprints ? 1U : 0U};
                       run(
                           "Saving the scan", UserTask::Needs::Index,
                           [output](const TaskInputs& inputs) { return writeScanOf(output, inputs); }, path);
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
