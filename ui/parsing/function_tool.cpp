#include "ui/parsing/function_tool.h"

#include <QDir>
#include <QFormLayout>

#include "core/tasks/check.h"
#include "ui/document/chosen_function.h"
#include "ui/document/current_record.h"
#include "ui/document/document.h"
#include "ui/document/settings.h"
#include "ui/document/strings.h"
#include "ui/widgets/actions.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/layouts.h"
#include "ui/widgets/path_dialog.h"
#include "ui/widgets/theme.h"

namespace rs {
namespace {

constexpr const char* kFunctionSet = "function";
constexpr std::size_t kUsualBatch = 32;

/// A typed path, in which ~ is the home folder.
std::string typedPath(const QLineEdit& box) {
  const QString text = box.text().trimmed();
  return localPath(text.startsWith("~/") ? QDir::homePath() + text.mid(1) : text);
}

}  // namespace

FunctionTool::FunctionTool(Document& document, CurrentRecord& current, FindingBoard& findings, ChosenFunction& function,
                           const TaskSource& tasks)
    : document_(document),
      findings_(findings),
      function_(function),
      task_(tasks, this),
      printed_(new CodeBox("functionPrinted", "What the code printed", {})) {
  printed_->setReadOnly(true);
  printed_->setMaximumHeight(5 * fontMetrics().lineSpacing());
  QPushButton* start = makeButton("runFunction", "Run", "play", [this] { run(); });
  start->setToolTip("Import the file, which runs its code, and map the function over every record");
  QPushButton* clear = makeButton("clearFunction", "Clear", "", [this] { forget(); });
  clear->setToolTip("Close Python, and forget its findings");
  setLayout(vbox({buildForm(), toolRow({{verdict_, 1}, clear, start}), {view_, 1}, printed_}));
  setFocusProxy(file_);

  connect(file_, &QLineEdit::editingFinished, this, &FunctionTool::listFunctions);
  connect(&document, &Document::stateChanged, this, &FunctionTool::recall);
  connect(&task_, &UserTask::outdated, this, &FunctionTool::forget);
  connect(view_, &FindingsView::chosen, &findings, &FindingBoard::goToExample);
  connect(view_, &FindingsView::recordsAsked, this, [&](const FindingPtr& finding) {
    current.lookAt(finding);
    findings.showRecords(finding);
  });
  forget();
}

QLayout* FunctionTool::buildForm() {
  file_->setPlaceholderText("The file that has your parsing function");
  name_->setEditable(true);
  name_->lineEdit()->setPlaceholderText("It takes one serialized record");
  python_->setPlaceholderText("python3, or the one in which you train");
  python_->setText(Settings().value("function/python").toString());
  QPushButton* openFile = makeButton("openFunction", "Open…", "file", [this] {
    askForPaths(this, {.title = "Open the Python file that has your function", .setting = "folders/specs"},
                [this](const QStringList& paths) { choose(localPath(paths[0])); });
  });
  QPushButton* openPython = makeButton("choosePython", "Choose…", "file", [this] {
    askForPaths(this, {.title = "Choose a Python that has TensorFlow", .setting = "folders/python"},
                [this](const QStringList& paths) { python_->setText(paths[0]); });
  });
  auto* form = new QFormLayout;
  form->setContentsMargins(8, 6, 8, 0);
  form->setSpacing(6);
  form->addRow("File", hbox({{file_, 1}, openFile}, {}, 6));
  form->addRow("Function", hbox({{name_, 1}, batches_}, {}, 12));
  form->addRow("Python", hbox({{python_, 1}, openPython}, {}, 6));
  return form;
}

/// Only fills the form.
void FunctionTool::recall() {
  if (document_.state() != Document::State::Indexing) return;
  const ProjectSession& project = document_.project();
  if (project.recalled("function/file").empty()) return;
  file_->setText(qt(project.recalledOne("function/file")));
  name_->setEditText(qt(project.recalledOne("function/name")));
  batches_->setChecked(project.recalledOne("function/batches") == "true");
}

void FunctionTool::choose(const Path& file) {
  file_->setText(QFile::decodeName(file.c_str()));
  listFunctions();
}

void FunctionTool::listFunctions() {
  listing_.start([this, file = typedPath(*file_)](const Job::Context& job) {
    const auto names = functionsIn(file);
    if (!names) return;
    job.post([this, names = *names] {
      const QString typed = name_->currentText();
      name_->clear();
      for (const std::string& name : names) name_->addItem(qt(name));
      if (name_->findText(typed) >= 0 || names.empty()) name_->setCurrentText(typed);
    });
  });
}

void FunctionTool::forget() {
  task_.drop();
  function_.set(nullptr);
  findings_.withdraw(kFunctionSet);
  verdict_->say({});
  printed_->hide();
  view_->setFindings({}, {},
                     "Your function is mapped over every record in your own Python, as tf.data would, so the verdict "
                     "is TensorFlow's own. The inspector then shows what it returns beside what is stored.\n\n"
                     "Run imports the file, which runs its code.");
}

void FunctionTool::run() {
  forget();
  FunctionChoice choice{typedPath(*file_), name_->currentText().trimmed().toStdString()};
  if (choice.file.empty() || choice.function.empty()) return verdict_->say("Choose a file and its function first.");
  if (const std::string python = typedPath(*python_); !python.empty()) choice.python = python;
  Settings().setValue("function/python", python_->text());
  document_.project().remember("function/file", {file_->text().toStdString()});
  document_.project().remember("function/name", {name_->currentText().toStdString()});
  document_.project().remember("function/batches", {batches_->isChecked() ? "true" : "false"});

  const std::size_t batch = batches_->isChecked() ? kUsualBatch : 0;
  task_.start("Running " + shown(choice.function, 60), UserTask::Needs::Index,
              [this, choice, batch](const TaskInputs& inputs) -> Result<Delivery> {
                const auto function = std::make_shared<UserFunction>(choice);
                const auto checked = runWholeCheck(
                    {.data = inputs.data(), .runsRules = false, .function = function, .batch = batch}, inputs.context);
                if (!checked && checked.error().remedy == Remedy::ChoosePython)
                  return fail("{}. Choose a Python that has TensorFlow", checked.error().message);
                if (!checked) return fail(checked);
                return [this, function, dataset = inputs.dataset, run = *checked->functionRun] {
                  if (run.records > 0) function_.set(function);
                  showRun(dataset, run);
                };
              });
}

void FunctionTool::showRun(const DatasetPtr& dataset, const FunctionRun& run) {
  const FindingList findings = shareFindings(run.findings);
  findings_.post(kFunctionSet, {.dataset = dataset, .findings = findings});
  view_->setFindings(findings, "It raises nothing on any record.",
                     "Go through the records to see what it returns for each.");
  verdict_->say(qt(run.summary), findings.empty() ? icon("tick") : severityIcon(findings.front()->severity));
  printed_->setContent("# It printed:\n" + qt(run.printed));
  printed_->setVisible(!run.printed.empty());
}

}  // namespace rs
