#include "ui/export/exporting.h"

#include <QRegularExpression>

#include "core/base/output.h"
#include "core/diagnose/dry_run.h"
#include "core/export/kept_records.h"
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

/// Fails rather than leave no record.
Result<KeptRecords> recordsOfOrder(const ExportOrder& order, const Material& material) {
  const RecordSet asked = order.records ? *order.records : material.dataset->allRecords();
  if (!order.withoutRepeats && !order.withoutFindings) return KeptRecords{asked};
  const auto survey = material.survey();
  if (!survey) return fail(survey);
  const Findings faults = order.withoutFindings ? heeded(*survey, material).survey.findings : Findings();
  Weeding weeding{.faultsIn = faults, .readings = material.readings, .scan = material.scan};
  if (order.withoutRepeats) weeding.repeatsIn = survey->findings;
  auto kept = keptRecords(*material.dataset, asked, weeding);
  if (kept && kept->whyNone) return fail("{} Silence that in the Findings tab to keep its records", *kept->whyNone);
  return kept;
}

Result<std::string> writeOrder(const ExportOrder& order, const Path& path, const Material& material) {
  const Dataset& dataset = *material.dataset;
  const auto kept = recordsOfOrder(order, material);
  if (!kept) return fail(kept);
  const auto done = order.format ? exportRecords(dataset, kept->records, path, *order.format, material.scan)
                                 : exportPictures(dataset, kept->records, path, material.readings, {}, material.scan);
  if (!done) return fail(done);
  std::string text = fmt::format("Wrote {} to {}.",
                                 order.format ? counted(done->records, "record") : counted(done->pictures, "picture"),
                                 printable(path.string()));
  if (order.withoutRepeats) text += fmt::format(" Left out {}.", counted(kept->repeats, "repeat"));
  if (order.withoutFindings) text += fmt::format(" Left out {} with findings.", grouped(kept->faulty));
  if (done->skipped > 0)
    text += fmt::format(" Left out {} damaged{}.", counted(done->skipped, "that is", "that are"),
                        order.format == ExportFormat::Csv ? " or no Example" : "");
  if (done->undecodable > 0)
    text += fmt::format(" Left out {} that cannot be decoded.", counted(done->undecodable, "picture"));
  if (order.partial) text += " The list was not yet complete, so more records may belong to it.";
  return text;
}

Result<std::string> writeReport(const Path& path, const Material& material) {
  const Dataset& dataset = *material.dataset;
  auto whole = refuseInput(dataset, path).and_then([&] { return material.survey(); });
  if (!whole) return fail(whole);
  const auto [survey, silenced] = heeded(std::move(*whole), material);
  const std::string page = reportPage(dataset, dataset.allRecords(), survey, material.readings, silenced);
  if (material.scan.stop.stop_requested()) return fail("stopped");
  return writeFile(path, page).map([&] { return "Wrote the report to " + printable(path.string()) + "."; });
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
    const Errand::Needs ofAll =
        order.withoutFindings || order.withoutRepeats ? Errand::Needs::Survey : Errand::Needs::Index;
    const bool opensAgain = now.format && now.format != ExportFormat::Csv && now.format != ExportFormat::JsonLines;
    run(
        "Exporting", order.records ? Errand::Needs::Nothing : ofAll,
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
                    const std::function<Result<std::string>(const Material&)>& write,
                    const std::optional<Path>& dataset) {
  errand_.start(title, needs, [this, write, dataset](const Material& material) {
    return write(material).map([&](const std::string& text) -> Delivery {
      if (dataset) return [this, text, dataset] { emit wroteDataset(qt(text), QFile::decodeName(dataset->c_str())); };
      return [this, text] { emit told(Severity::Note, qt(text)); };
    });
  });
}

}  // namespace rs
