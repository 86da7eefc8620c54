#include "ui/parsing/explain_tool.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QRegularExpression>

#include "core/tasks/explain.h"
#include "ui/document/current_record.h"
#include "ui/document/finding_records.h"
#include "ui/document/strings.h"
#include "ui/document/task_inputs.h"
#include "ui/widgets/actions.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/layouts.h"

namespace rs {

namespace {

constexpr const char* kCausesSet = "explained";

}  // namespace

ExplainTool::ExplainTool(Document& document, Browsing& browsing, CurrentRecord& current, FindingBoard& findings,
                         const TaskSource& tasks)
    : document_(document),
      findings_(findings),
      task_(tasks, this),
      text_(new CodeBox("errorText", "Error", "Paste TensorFlow's error here, or the whole traceback.")),
      openData_(makeButton("openErrorData", "Open the data…", "file", [this] { emit dataAsked(); })) {
  openData_->hide();
  text_->setLineWrapMode(QPlainTextEdit::WidgetWidth);
  QPushButton* run = makeButton("runExplain", "Explain", "search", [this] { explain(); });
  run->setToolTip("Look for the cause in the data (Ctrl+Enter)");
  QPushButton* clear = makeButton("clearError", "Clear", "", [this] {
    text_->setContent({});
    text_->setFocus();
    forget();
  });
  QWidget* editor = widgetOf(vbox({{text_, 1}, toolRow({{verdict_, 1}, openData_, clear, run})}));
  setLayout(vbox({splitIn(new QSplitter(Qt::Vertical), editor, view_, {1000, 2800})}));
  setFocusProxy(text_);

  connect(text_, &CodeBox::submitted, this, &ExplainTool::explain);
  connect(text_, &CodeBox::fileDropped, this, &ExplainTool::explainFile);
  connect(&task_, &UserTask::outdated, this, &ExplainTool::forget);
  connect(&document, &Document::stateChanged, this, [this] {
    if (!openData_->isHidden() && document_.state() == Document::State::Indexing) explain();
  });
  // The inspector then shows an example of the cause.
  connect(view_, &FindingsView::chosen, this, [&](const FindingPtr& finding) {
    current.lookAt(finding);
    goToFirstOf(finding, causes_, document, browsing);
  });
  connect(view_, &FindingsView::recordsAsked, this, [&](const FindingPtr& finding) {
    current.lookAt(finding);
    if (namesRecords(*finding)) listRecordsOf(finding, causes_, document, browsing);
  });
  forget();
}

void ExplainTool::pasteError() {
  static const QRegularExpression kError("Error\\b|Traceback|Exception");
  const QString copied = QGuiApplication::clipboard()->text();
  if (!copied.contains(kError) || copied == text_->content()) return;
  text_->setContent(copied);
  explain();
}

void ExplainTool::forget() {
  task_.drop();
  causes_ = {};
  findings_.withdraw(kCausesSet);
  verdict_->say({});
  view_->setFindings(
      {}, {},
      "The error is checked against the data. Its cause, the records behind it and the fix will be shown here.");
}

void ExplainTool::explainFile(const QString& path) {
  forget();
  reading_.start([this, file = localPath(path)](const Job::Context& job) {
    job.post([this, text = readTextFile(file, kMaxErrorLength).map(qt)] {
      if (!text) return verdict_->say(sentence(text.error().message), severityIcon(Severity::Error));
      text_->setContent(*text);
      explain();
    });
  });
}

void ExplainTool::explain() {
  forget();
  // A traceback ends in its error.
  text_->moveCursor(QTextCursor::End);
  const bool hasData = document_.dataset() || document_.state() == Document::State::Indexing;
  openData_->setVisible(!hasData && !text_->content().isEmpty());
  if (text_->content().isEmpty()) return verdict_->say("Paste an error first.");
  if (!hasData) return verdict_->say("Now open the data that it came from, or drop it here.");
  task_.start("Looking for the cause", UserTask::Needs::Analysis,
              [this, text = text_->content()](const TaskInputs& inputs) -> Result<Delivery> {
                ExplainRequest request{
                    .data = inputs.data(), .error = text.toStdString(), .analysis = inputs.analysis()};
                if (inputs.model) request.model = {*inputs.model, {}, inputs.plan};
                auto explanation = runExplain(request, inputs.context);
                if (!explanation) return fail(explanation);
                if (inputs.context.stop.stop_requested()) return fail("stopped");
                return [this, causes = FindingSet{inputs.dataset, shareFindings(std::move(explanation->findings))},
                        conclusion = shownLines(explanation->conclusion)] { showCauses(causes, conclusion); };
              });
}

void ExplainTool::showCauses(FindingSet causes, const QString& conclusion) {
  causes_ = causes;
  // On the board, they mark their records, and an export can leave those out. A mere mention is no fault.
  std::erase_if(causes.findings, [this](const FindingPtr& cause) {
    const auto isSame = [&](const FindingPtr& known) {
      return known->rule == cause->rule && known->feature == cause->feature;
    };
    return cause->records.empty() || cause->severity == Severity::Note || std::ranges::any_of(findings_.all(), isSame);
  });
  findings_.post(kCausesSet, std::move(causes));
  const std::size_t count = causes_.findings.size();
  view_->setFindings(causes_.findings, conclusion);
  if (count == 0) return verdict_->say({});
  if (causes_.findings[0]->rule == Rule::QuotedValue)
    return verdict_->say("The error is not a known one, but what it quotes is in the data.", icon("note"));
  verdict_->say(
      count == 1 ? "Found the cause." : qt(fmt::format("Found {} causes, the likeliest first.", grouped(count))),
      icon("tick"));
}

}  // namespace rs

#include "moc_explain_tool.cpp"
