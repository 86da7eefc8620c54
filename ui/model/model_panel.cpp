#include "ui/model/model_panel.h"

#include <QToolButton>

#include <absl/strings/ascii.h>
#include <absl/strings/str_join.h>

#include "ui/document/finding_board.h"
#include "ui/document/model_session.h"
#include "ui/document/strings.h"
#include "ui/model/inputs_page.h"
#include "ui/model/outputs_page.h"
#include "ui/model/results_page.h"
#include "ui/model/signature_page.h"
#include "ui/model/try_page.h"
#include "ui/widgets/actions.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/layouts.h"

namespace rs {
namespace {

QToolButton* buttonFor(QAction* action) {
  auto* button = new QToolButton;
  button->setDefaultAction(action);
  button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
  QObject::connect(action, &QAction::changed, button, [button, action] { button->setVisible(action->isVisible()); });
  return button;
}

QWidget* invitation(QAction* choose) {
  QLabel* text = placeholderLabel(
      "Choose a SavedModel or a TF1 checkpoint, or drop its folder here, to see what it takes and whether the data "
      "suits it.\nNothing runs until you press Run.");
  QPushButton* button = makeButton("inviteModel", "Choose a model…", "model", [choose] { choose->trigger(); });
  return widgetOf(vbox({Spring(), text, {button, 0, Qt::AlignHCenter}, Spring()}, kStyleMargins, kStyleSpacing));
}

/// The finding about the model itself that matters more than any about the data, or null.
const Finding* findingBeforeRun(const FindingList& findings) {
  const auto found = std::ranges::find_if(findings, [](const FindingPtr& each) {
    return each->rule == Rule::MissingOp || each->rule == Rule::WritesFiles;
  });
  return found == findings.end() ? nullptr : found->get();
}

}  // namespace

ModelPanel::ModelPanel(Document& document, Browsing& browsing, Filtering& filtering, Sorting& sorting,
                       CurrentRecord& current, ModelSession& model, FindingBoard& findings, Labelling& labels,
                       const TaskSource& tasks, const ModelControls& controls)
    : document_(document),
      model_(model),
      check_(new ModelCheck(document, model, findings, tasks, this)),
      verdict_(new TaskStatus("modelVerdict", check_->task())),
      suggest_(makeButton("suggestConstants", "", "", [this] { model_.setChoices(suggested_); })) {
  QLabel* caution = mutedLabel("A model is code, and runs with your permissions: run only those that you trust.");
  caution->setContentsMargins(10, 0, 8, 0);
  suggest_->setToolTip("A guess from the name: the usual value for running a trained model");
  pages_->setDocumentMode(true);
  setFocusProxy(pages_);
  pages_->addTab(new SignaturePage(document, browsing, current, model, *check_), "Signature");
  pages_->addTab(problems_, "Problems");
  pages_->addTab(new InputsPage(document, current, model), "Inputs");
  pages_->addTab(new OutputsPage(document, model, tasks), "Outputs");
  pages_->addTab(new ResultsPage(document, browsing, filtering, sorting, model, labels, tasks), "Results");
  pages_->addTab(new TryPage(current, model, labels, tasks), "Try");
  addWidget(invitation(controls.choose));
  QWidget* top = toolRow({{heading_, 1}, buttonFor(controls.saveResults), buttonFor(controls.runListed)});
  QWidget* preface = widgetOf(vbox({caution, toolRow({{verdict_, 1}, suggest_})}));
  addWidget(widgetOf(vbox({top, preface, {pages_, 1}})));

  connect(&model, &ModelSession::modelChanged, this, &ModelPanel::showModel);
  connect(&model, &ModelSession::planChanged, this, &ModelPanel::showModel);
  connect(&model, &ModelSession::failed, this, &ModelPanel::showVerdict);
  connect(check_, &ModelCheck::changed, this, &ModelPanel::showCheck);
  connect(&model, &ModelSession::modelChanged, this, [this] {
    if (!model_.other()->hasResults()) pages_->setCurrentIndex(kSignature);
  });
  connect(&model, &ModelSession::runChanged, this, [this] {
    if (!model_.running() || model_.answered() > 0) return;
    const auto& plan = model_.plan();
    pages_->setCurrentIndex(plan && !plan->ready() ? kInputs : kResults);
  });
  // Results need the room, and by then the model has run.
  connect(pages_, &QTabWidget::currentChanged, preface, [this, preface](int page) {
    preface->setVisible(page != kResults || !(model_.running() || model_.hasResults()));
  });
  connect(pages_, &QTabWidget::tabBarClicked, this, [this](int page) {
    if (page == kTry)
      QMetaObject::invokeMethod(this, [this] { pages_->widget(kTry)->setFocus(); }, Qt::QueuedConnection);
  });
  connect(problems_, &FindingsView::recordsAsked, this, [&current, &findings](const FindingPtr& finding) {
    current.lookAt(finding);
    findings.showRecords(finding);
  });
}

void ModelPanel::showModel() {
  const auto& model = model_.model();
  setCurrentIndex(model ? 1 : 0);
  if (!model) return;
  QString text = model->kind == Model::Kind::Checkpoint
                     ? "TF1 checkpoint " + shown(model->origin().string())
                     : "SavedModel " + shown(model->origin().string()) +
                           "  ·  tags: " + shown(absl::StrJoin(model->tags, ", "), 200);
  for (const Path& library : model->opLibraries) text += "  ·  ops from " + shown(library.filename().string());
  heading_->setText(text);
  showVerdict();
}

void ModelPanel::showCheck() {
  const ModelCheck::Outcome& outcome = check_->outcome();
  const FindingList& findings = outcome.findings;
  const auto& run = outcome.table.run;
  problems_->setFindings(findings, run && run->complete ? "The data suits this model." : "Nothing found so far.",
                         "Every record is checked against the model's graph, which runs none of its code.");
  pages_->setTabText(kProblems, findings.empty() ? "Problems" : qt("Problems (" + grouped(findings.size()) + ")"));
  pages_->setTabIcon(kProblems, findings.empty() ? QIcon() : severityIcon(findings.front()->severity));
  offerConstants();
  showVerdict();
}

void ModelPanel::showVerdict() {
  const ModelCheck::Outcome& outcome = check_->outcome();
  const auto& plan = model_.plan();
  if (!model_.planProblem().isEmpty()) return verdict_->say(model_.planProblem(), severityIcon(Severity::Error));
  if (model_.lacksOp()) {
    return verdict_->say(
        "The model cannot be loaded, because TensorFlow lacks one of its ops. Use Model > Load an op library.",
        severityIcon(Severity::Error));
  }
  if (model_.planning() || !plan) return verdict_->say("Reading the model…");
  if (const Finding* finding = findingBeforeRun(outcome.findings))
    return verdict_->say(qt(finding->message) + " See Problems.", severityIcon(finding->severity));
  QString text = "Open records to check them against this model, or type a text under Try.";
  if (document_.dataset()) {
    if (const Status ready = plan->ready(); !ready)
      return verdict_->say(sentence(ready.error().message) + " See Inputs.", severityIcon(Severity::Warning));
    text = outcome.table.run ? qt(dryRunSummary(*outcome.table.run, "The model")) : "No record has been checked yet.";
  }
  if (plan->signature.recordInput() != nullptr && !plan->signature.batches())
    text.prepend("It takes one record a call, so batch prediction fails; see Problems for the fix. ");
  const bool clean = outcome.table.run && outcome.table.run->complete && outcome.table.run->records > 0;
  verdict_->say(text, outcome.findings.empty() ? icon(clean ? "tick" : "note")
                                               : severityIcon(outcome.findings.front()->severity));
}

void ModelPanel::offerConstants() {
  suggested_ = model_.choices();
  QStringList settings;
  for (const Binding& binding : model_.plan() ? std::span(model_.plan()->bindings) : std::span<const Binding>()) {
    const auto value = binding.suggestedConstant();
    if (value && suggested_.constants.emplace(binding.input.name, *value).second)
      settings << shown(binding.input.name, 24) + " = " + qt(*value);
  }
  suggest_->setText(menuText("Feed " + (settings.size() > 2 ? "the usual values" : settings.join(", "))));
  suggest_->setVisible(!settings.empty());
}

}  // namespace rs
