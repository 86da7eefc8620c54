#include "ui/export/exporting.h"

#include <QRegularExpression>

#include "core/base/output.h"
#include "core/diagnose/dry_run.h"
#include "core/export/export_job.h"
#include "core/export/report.h"
#include "ui/document/strings.h"
#include "ui/widgets/actions.h"

namespace rs {
namespace {

struct HeededSurvey {
  Survey survey;
  std::size_t silenced = 0;
};

/// With the findings that the Findings tab would have.
HeededSurvey heeded(Survey survey, const Material& material) {
  const std::size_t silenced =
      std::erase_if(survey.findings, [&](const Finding& each) { return isSilenced(each, material.silences); });
  if (material.spec) deferToSpec(survey.findings, *material.spec);
  for (const FindingPtr& finding : material.otherFindings) survey.findings.push_back(*finding);
  sortBySeverity(survey.findings);
  return {std::move(survey), silenced};
}

Result<ExportNotice> writeOrder(const ExportOrder& order, const Path& path, const Material& material) {
  const Dataset& dataset = *material.dataset;
  ExportRequest request{.records = order.records ? *order.records : dataset.allRecords(),
                        .output = path,
                        .format = order.format,
                        .readings = material.readings,
                        .withoutRepeats = order.withoutRepeats};
  if (!order.split.empty()) request.records = request.records.among(recordsOfSplit(dataset, order.split));
  if (order.partial && request.records.empty()) return fail("the list is not yet complete, and has no record so far");
  if (order.withoutFindings) {
    auto survey = material.survey();
    if (!survey) return fail(survey);
    request.withoutFindings = heeded(std::move(*survey), material).survey.findings;
  }
  return runExport(dataset, request, material.scan).map([&](ExportOutcome outcome) {
    if (order.partial)
      outcome.warnings.emplace_back("The list was not yet complete, so more records may belong to it.");
    if (order.withoutRepeats && !order.split.empty())
      outcome.summary += " Copies of other splits' records are kept; Tools > Compare finds them.";
    for (const std::string& warning : outcome.warnings) outcome.summary += ' ' + warning;
    return ExportNotice{outcome.summary, outcome.warnings.empty() ? Severity::Note : Severity::Warning};
  });
}

Result<ExportNotice> writeReport(const Path& path, const Material& material) {
  const Dataset& dataset = *material.dataset;
  auto whole = refuseInput(dataset, path).and_then([&] { return material.survey(); });
  if (!whole) return fail(whole);
  const auto [survey, silenced] = heeded(std::move(*whole), material);
  const std::string page = reportPage(dataset, dataset.allRecords(), survey, material.readings, silenced);
  if (material.scan.stop.stop_requested()) return fail("stopped");
  return writeFile(path, page).map([&] {
    return ExportNotice{"Wrote the report to " + printable(path.string()) + "."};
  });
}

}  // namespace

Exporting::Exporting(Workspace& workspace, QWidget* window)
    : QObject(window),
      records(makeAction(this, "export", "&Export records…", "export", QKeySequence("Ctrl+Shift+S"),
                         [this] { askWhat(); })),
      salvage(makeAction(this, "salvage", "Sal&vage the undamaged records…", "", {},
                         [this] { askWhere({.format = ExportFormat::TfRecord, .ending = "-salvaged.tfrecord"}); })),
      report(makeAction(this, "saveReport", "Save an &HTML report…", "", {}, [this] { askForReport(); })),
      workspace_(workspace),
      window_(window),
      saver_(new Saver(workspace.document, window)),
      errand_(workspace, this, Errand::Effect::Writes) {
  records->setIconText("Export");
  connect(&errand_, &Errand::failed, this,
          [this](const QString& why) { emit told(Severity::Error, "Nothing was written. " + why); });
  connect(&errand_, &Errand::cancelled, this,
          [this] { emit told(Severity::Note, "The export was cancelled, and nothing was written."); });
  connect(&errand_, &Errand::changed, this, &Exporting::refresh);
  connect(&workspace.document, &Document::datasetChanged, this, &Exporting::refresh);
  connect(&workspace.document, &Document::stateChanged, this, &Exporting::refresh);
  refresh();
}

void Exporting::refresh() {
  const DatasetPtr& dataset = workspace_.document.dataset();
  for (QAction* action : {records, salvage, report}) action->setEnabled(dataset && !errand_.busy());
}

QString Exporting::datasetStem() const {
  const QString stem =
      QFile::decodeName(Path(workspace_.document.names().front()).filename().c_str()).section('.', 0, 0);
  const QString plain = QString(stem).remove(QRegularExpression(R"([-_]*[*?\[@].*|-\d+-of-\d+$)"));
  return plain.isEmpty() ? "records" : plain;
}

void Exporting::askWhat() {
  auto* dialog = new ExportDialog(workspace_, window_);
  connect(dialog, &QDialog::accepted, this, [this, dialog] { askWhere(dialog->order()); });
  dialog->open();
}

void Exporting::askWhere(const ExportOrder& order) {
  const auto write = [this, order, chosenIn = workspace_.document.dataset()](const Path& path) {
    ExportOrder now = order;
    now.records = carriedOver({.records = order.records}, chosenIn, workspace_.document.dataset()).records;
    // A name that says what it is must not hold anything else.
    if (const auto named = exportFormatOf(path); named && now.format) now.format = *named;
    const Errand::Needs ofRecords = order.records ? Errand::Needs::Nothing : Errand::Needs::Index;
    const bool opensAgain = now.format && now.format != ExportFormat::Csv && now.format != ExportFormat::JsonLines;
    run(
        "Exporting", order.withoutFindings ? Errand::Needs::Survey : ofRecords,
        [now, path](const Material& material) { return writeOrder(now, path, material); },
        opensAgain ? std::optional(path) : std::nullopt);
  };
  saver_->askForPath(order.format ? "Export to" : "Name a new folder for the pictures", datasetStem() + order.ending,
                     {}, write);
}

void Exporting::askForReport() {
  saver_->askForPath("Save the report as", datasetStem() + "-report.html", "Web pages (*.html)",
                     [this](const Path& path) {
                       run("Writing the report", Errand::Needs::Survey,
                           [path](const Material& material) { return writeReport(path, material); });
                     });
}

void Exporting::run(const QString& title, Errand::Needs needs,
                    const std::function<Result<ExportNotice>(const Material&)>& write,
                    const std::optional<Path>& dataset) {
  errand_.start(title, needs, [this, write, dataset](const Material& material) {
    return write(material).map([&](const ExportNotice& result) -> Delivery {
      if (!dataset) return [this, result] { emit told(result.severity, qt(result.text)); };
      return [this, result, dataset] {
        emit wroteDataset(result.severity, qt(result.text), QFile::decodeName(dataset->c_str()));
      };
    });
  });
}

}  // namespace rs
