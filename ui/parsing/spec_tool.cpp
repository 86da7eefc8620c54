#include "ui/parsing/spec_tool.h"

#include <QRegularExpression>

#include "core/dataset/places.h"
#include "core/spec/read/spec_reader.h"
#include "core/storage/address.h"
#include "ui/document/analysis_session.h"
#include "ui/document/current_record.h"
#include "ui/document/document.h"
#include "ui/document/finding_board.h"
#include "ui/document/strings.h"
#include "ui/document/task_inputs.h"
#include "ui/widgets/actions.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/labels.h"
#include "ui/widgets/layouts.h"
#include "ui/widgets/path_dialog.h"

namespace rs {
namespace {

constexpr const char* kSpecSet = "spec";

}  // namespace

SpecTool::SpecTool(Document& document, Browsing& browsing, CurrentRecord& current, AnalysisSession& analysis,
                   FindingBoard& findings, const TaskSource& tasks)
    : document_(document),
      analysis_(analysis),
      findings_(findings),
      task_(tasks, this),
      text_(
          new CodeBox("specText", "Parse spec", "Paste the Python that holds your feature dict, or drop a file here.")),
      table_(named(new SpecTable(document, browsing, current), "specTable")),
      useBeside_(makeButton("useSpecBeside", "", "", [this] { open(beside_); })),
      runInstead_(makeButton("runInstead", "Run my code instead…", "code", [this] { emit runAsked(file_); })) {
  runInstead_->setToolTip("Get TensorFlow's own verdict, by running your function in your own Python");
  runInstead_->hide();
  text_->colourAsPython();
  useBeside_->setToolTip("It lies beside the data");
  useBeside_->hide();
  QPushButton* clear = makeButton("clearSpec", "Clear", "", [this] {
    text_->setContent({});
    forget();
    document_.project().edit([](ProjectEditor& editor) { editor.setFile("spec", std::nullopt); });
  });
  clear->setToolTip("Forget this spec and its findings");
  results_->setDocumentMode(true);
  results_->addTab(table_, "Wanted and found");
  results_->addTab(findingsView_, "");
  pages_->addWidget(
      placeholderLabel("A Python feature dict, a schema.pbtxt or a features.json is tried on every record, and "
                       "those that TensorFlow would reject are listed. Nothing that you paste is executed."));
  pages_->addWidget(results_);
  QPushButton* run = makeButton("runSpec", "Try it", "play", [this] { tryContent(); });
  run->setToolTip("Try the spec on every record (Ctrl+Enter)");
  QWidget* row = toolRow({{verdict_, 1},
                          runInstead_,
                          useBeside_,
                          makeButton("openSpec", "Open…", "file", [this] { askForFile(); }),
                          clear,
                          run});
  setLayout(vbox({splitIn(new QSplitter(Qt::Vertical), widgetOf(vbox({{text_, 1}, row})), pages_, {1000, 1700})}));
  setFocusProxy(text_);

  connect(text_, &CodeBox::submitted, this, &SpecTool::tryContent);
  connect(text_, &CodeBox::fileDropped, this, [this](const QString& path) { open(localPath(path)); });
  connect(findingsView_, &FindingsView::recordsAsked, this, [this, &current](const FindingPtr& finding) {
    current.lookAt(finding);
    findings_.showRecords(finding);
  });
  connect(&task_, &UserTask::failed, this, &SpecTool::showFailure);
  connect(&task_, &UserTask::outdated, this, &SpecTool::forget);
  connect(&document, &Document::datasetChanged, this, &SpecTool::showVerdict);
  connect(&document, &Document::stateChanged, this, &SpecTool::findLabelMap);
}

void SpecTool::findLabelMap() {
  looking_.cancel();
  useBeside_->hide();
  if (document_.state() != Document::State::Open) return;
  looking_.start([this, dataset = document_.dataset()](const Job::Context& job) {
    const std::vector<Path> found = specsBeside(*dataset, job.stop);
    if (found.empty()) return;
    job.post([this, path = found.front()] {
      beside_ = path;
      useBeside_->setText("Use " + menuText(shown(path.filename().string(), 40)));
      useBeside_->show();
      if (text_->content().isEmpty() && !reading_.busy()) emit foundBeside(path);
    });
  });
}

void SpecTool::askForFile() {
  askForPaths(this, {.title = "Open a spec: Python, a schema.pbtxt or a features.json", .setting = "folders/specs"},
              [this](const QStringList& paths) { open(localPath(paths[0])); });
}

void SpecTool::open(const Path& path) {
  forget();
  reading_.start([this, path](const Job::Context& job) {
    job.post([this, path, text = readTextAt(path, kMaxSpecSize, job.stop).map(qt)] {
      if (text) {
        text_->setContent(*text);
        tryContent();
        file_ = publicName(path.native());
        if (!isAddress(file_.native()) && document_.project().shared()->localFile("spec") != wholeName(file_))
          document_.project().edit([file = file_.native()](ProjectEditor& editor) { editor.setFile("spec", file); });
      } else {
        verdict_->say(sentence(text.error().message), severityIcon(Severity::Error));
        emit refused(sentence(text.error().message));
      }
    });
  });
}

void SpecTool::forget() {
  task_.drop();
  file_.clear();
  runInstead_->hide();
  findings_.withdraw(kSpecSet);
  analysis_.deferTo(nullptr);
  pages_->setCurrentIndex(0);
  tried_ = {};
  table_->setContent({});
  findingsView_->setFindings({}, {});
  verdict_->say({});
}

void SpecTool::tryContent() {
  forget();
  if (text_->content().isEmpty()) return verdict_->say("Paste a spec, or open one.");
  task_.start("Trying the spec", UserTask::Needs::Index,
              [this, text = text_->content()](const TaskInputs& inputs) -> Result<Delivery> {
                const auto spec = parseSpec(text.toStdString());
                if (!spec) return fail("the spec cannot be read: {}", spec.error().message);
                auto checked = runCheck({.data = inputs.data(), .runsRules = false, .spec = *spec}, inputs.context);
                if (!checked) return fail(checked);
                const FindingList findings = shareFindings(checked->specRun->findings);
                return [this, findings, content = SpecTable::contentOf(inputs.dataset, std::move(*checked->specRun))] {
                  showRun(content, findings);
                };
              });
}

void SpecTool::showRun(const SpecTable::Content& content, const FindingList& findings) {
  const DryRun& run = *content.run;
  findings_.post(kSpecSet, {.dataset = content.dataset, .findings = findings, .complete = run.complete});
  analysis_.deferTo({content.run, &run.spec});
  tried_ = content;
  runInstead_->setVisible(!run.unjudged.empty() && text_->content().contains("def "));
  showVerdict();
  table_->setContent(content);
  findingsView_->setFindings(findings, run.complete ? "Nothing in the spec needs mending." : "Nothing found so far.");
  results_->setTabText(1, qt("Causes and fixes (" + grouped(findings.size()) + ")"));
  pages_->setCurrentWidget(results_);
}

void SpecTool::showVerdict() {
  if (!tried_.run) return;
  const DryRun& run = *tried_.run;
  const std::uint64_t since = document_.dataset()->recordCount() - tried_.dataset->recordCount();
  const bool clean = run.complete && run.records > 0 && run.defaulted.tally.count == 0 && since == 0;
  verdict_->say(
      qt(dryRunSummary(run, "TensorFlow") + (since > 0 ? " " + grouped(since) + " came since; try it again." : "")),
      !run.findings.empty() ? severityIcon(run.findings.front().severity) : icon(clean ? "tick" : "note"));
}

void SpecTool::showFailure(const QString& why) {
  static const QRegularExpression kLine(R"(\blines? (\d+))");
  if (const QRegularExpressionMatch line = kLine.match(why); line.hasMatch()) text_->markLine(line.captured(1).toInt());
  runInstead_->setVisible(text_->content().contains("def "));
  if (!file_.empty()) emit refused(why);
}

}  // namespace rs

#include "moc_spec_tool.cpp"
