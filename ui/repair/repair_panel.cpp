#include "ui/repair/repair_panel.h"

#include <QApplication>
#include <QClipboard>
#include <QHeaderView>
#include <QSplitter>
#include <QTreeWidget>

#include "ui/controls/task_status.h"
#include "ui/document/browsing.h"
#include "ui/document/document.h"
#include "ui/document/labelling.h"
#include "ui/document/strings.h"
#include "ui/document/task_inputs.h"
#include "ui/repair/before_after.h"
#include "ui/repair/step_menu.h"
#include "ui/widgets/actions.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/labels.h"
#include "ui/widgets/layouts.h"

namespace rs {
namespace {

constexpr const char* kStepsKey = "repair";

std::pair<Severity, QString> outcomeText(const RepairOutcome& outcome, const Path& folder) {
  const Copied& copied = outcome.copied;
  std::string text = fmt::format("Wrote {} to {}: {} changed, {} dropped.", counted(copied.records, "record"),
                                 printable(folder.native()), grouped(copied.changed), grouped(copied.dropped));
  std::vector<std::string> faults;
  for (const Finding& finding : outcome.left.value_or(Findings())) {
    if (finding.severity != Severity::Note) faults.push_back(ruleName(finding.rule));
  }
  if (outcome.left)
    text += faults.empty() ? " A check of the copy finds no warning and no error."
                           : " The copy still has " + quoteNames(faults, {}, 5) + '.';
  for (const std::string& warning : outcome.warnings) text += ' ' + warning;
  return {faults.empty() && outcome.warnings.empty() ? Severity::Note : Severity::Warning, qt(text)};
}

}  // namespace

RepairPanel::RepairPanel(Document& document, Browsing& browsing, const CurrentRecord& current,
                         const FindingBoard& findings, const Labelling& labels, const Tagging& tagging,
                         const TaskSource& tasks)
    : document_(document),
      browsing_(browsing),
      labels_(labels),
      saver_(document, this),
      counting_(tasks, this),
      writing_(tasks, this, UserTask::Effect::Writes),
      list_(named(new QTreeWidget, "repairSteps", "Steps")),
      menu_(new StepMenu(
          tasks, findings, tagging, [this](const RepairStep& step) { addStep(step); }, this)),
      status_(new TaskStatus("repairStatus", counting_)),
      preview_(new BeforeAfter(
          current, labels,
          widgetOf(hbox({makeButton("previousAffected", "Previous", "", [this] { goToAffected(false); }),
                         makeButton("nextAffected", "Next affected", "", [this] { goToAffected(true); })},
                        {}, 6)))),
      remove_(makeButton("removeStep", "Remove", "close",
                         [this] {
                           std::vector<RepairStep> rest = steps_;
                           if (list_->currentIndex().isValid()) rest.erase(rest.begin() + list_->currentIndex().row());
                           setSteps(rest);
                         })),
      write_(makeButton("writeCopy", "Write a copy…", "export", [this] {
        saver_.askForPath("Name a new folder for the copy", "mended", {},
                          [this](const Path& folder) { write(folder); });
      })) {
  list_->setHeaderLabels({"Step", "Records"});
  list_->setRootIsDecorated(false);
  list_->setFrameShape(QFrame::NoFrame);
  list_->setTextElideMode(Qt::ElideMiddle);
  list_->header()->setStretchLastSection(false);
  list_->header()->setSectionResizeMode(0, QHeaderView::Stretch);
  list_->header()->setSectionResizeMode(1, QHeaderView::ResizeToContents);
  QPushButton* add = makeButton("addStep", "Add a step", "plus", [] {});
  add->setMenu(menu_);
  QPushButton* copy = makeButton("copyRepair", "Copy as a command", "copy", [this] {
    QApplication::clipboard()->setText(command());
    const bool needsProject = !document_.project().isSaved() && command().contains("--project");
    emit told(Severity::Note,
              needsProject
                  ? "Copied. It names the project in recordscope's own folder; to share it, save the project first."
                  : "Copied the command.",
              {});
  });
  QWidget* steps = widgetOf(vbox(
      {toolRow({add, remove_, Spring{1}}), {list_, 1}, toolRow({{status_, 1}}), toolRow({copy, Spring{1}, write_})}));
  setLayout(vbox({splitIn(new QSplitter, steps, preview_, {700, 1000})}));
  setFocusProxy(list_);

  connect(list_, &QTreeWidget::itemClicked, this, [this] { goToAffected(true); });
  connect(list_, &QTreeWidget::itemDoubleClicked, this, [this](QTreeWidgetItem* item) {
    const RepairStep before = steps_[list_->indexOfTopLevelItem(item)];
    menu_->ask(before, [this, before](const RepairStep& step) {
      std::vector<RepairStep> changed = steps_;
      std::ranges::replace(changed, before, step);
      setSteps(changed);
    });
  });
  connect(list_, &QTreeWidget::currentItemChanged, remove_,
          [this](const QTreeWidgetItem* item) { remove_->setEnabled(item != nullptr); });
  connect(&document, &Document::stateChanged, this, &RepairPanel::recall);
  connect(&document, &Document::readingsChanged, this, &RepairPanel::invalidate);
  connect(&document.project(), &ProjectSession::changed, this, &RepairPanel::invalidate);
  connect(&labels, &Labelling::changed, this, &RepairPanel::invalidate);
  connect(&counting_, &UserTask::outdated, this, &RepairPanel::invalidate);
  connect(&writing_, &UserTask::changed, this, [this] { write_->setEnabled(counted_ && !writing_.busy()); });
  connect(&writing_, &UserTask::failed, this,
          [this](const QString& why) { emit told(Severity::Error, "Nothing was written. " + why, {}); });
  connect(&writing_, &UserTask::cancelled, this,
          [this] { emit told(Severity::Note, "The repair was cancelled, and nothing was written.", {}); });
}

void RepairPanel::recall() {
  if (document_.state() > Document::State::Indexing) return;
  steps_.clear();
  const std::vector<std::string> words = document_.project().recalled(kStepsKey);
  for (std::size_t at = 0; at + 1 < words.size(); at += 2) {
    const auto* const option = std::ranges::find(kRepairOptions, words[at], &RepairOption::name);
    if (option != kRepairOptions.end())
      steps_.push_back({static_cast<RepairStep::Kind>(option - kRepairOptions.begin()), words[at + 1]});
  }
  invalidate();
}

void RepairPanel::addStep(const RepairStep& step) {
  std::vector<RepairStep> more = steps_;
  // There is one order, and one number of shards.
  std::erase_if(more, [&](const RepairStep& each) {
    return each == step || (each.kind == step.kind && step.kind >= RepairStep::Kind::Shuffle);
  });
  more.push_back(step);
  awaited_ = step;
  setSteps(std::move(more));
}

void RepairPanel::setSteps(std::vector<RepairStep> steps) {
  steps_ = std::move(steps);
  sortSteps(steps_);
  std::vector<std::string> words;
  for (const RepairStep& step : steps_)
    words.insert(words.end(), {kRepairOptions.at(static_cast<std::size_t>(step.kind)).name, step.text});
  document_.project().remember(kStepsKey, words);
  invalidate();
}

void RepairPanel::invalidate() {
  stale_ = true;
  counted_.reset();
  counting_.drop();
  QMetaObject::invokeMethod(this, &RepairPanel::count, Qt::QueuedConnection);
}

void RepairPanel::count() {
  if (!isVisible() || !std::exchange(stale_, false)) return;
  listSteps();
  preview_->setPlan(nullptr);
  write_->setEnabled(false);
  if (steps_.empty())
    return status_->say(
        "Add a step, or press Fix on a finding. The steps write a new copy; your data is never changed.");
  counting_.start(
      "Counting what the steps do", UserTask::Needs::Analysis, [this, steps = steps_](const TaskInputs& inputs) {
        return runRepair({inputs.check(), steps}, inputs.context).map([this](RepairOutcome outcome) -> Delivery {
          return [this, all = std::make_shared<const RepairOutcome>(std::move(outcome))] { showCounts(all); };
        });
      });
}

void RepairPanel::listSteps() {
  list_->clear();
  for (std::size_t place = 0; place < steps_.size(); ++place) {
    auto* item = new QTreeWidgetItem(
        list_, {qt(steps_[place].title()),
                counted_ ? qt(effectText(counted_->plan->steps[place], counted_->copied.effects[place])) : ""});
    item->setSizeHint(0, {0, fontMetrics().height() + 8});
    item->setToolTip(0, tooltip(joinNonEmpty({item->text(0), counted_ ? qt(counted_->plan->steps[place].remark) : "",
                                              "Double-click to change it."},
                                             "\n")));
    if (steps_[place] == awaited_) list_->setCurrentItem(item);
  }
  remove_->setEnabled(list_->currentItem() != nullptr);
}

void RepairPanel::showCounts(std::shared_ptr<const RepairOutcome> outcome) {
  counted_ = std::move(outcome);
  listSteps();
  const Copied& copied = counted_->copied;
  std::string text = fmt::format("The copy will have {}: {} changed, {} dropped.", counted(copied.records, "record"),
                                 grouped(copied.changed), grouped(copied.dropped));
  if (copied.splits.size() > 1) text += fmt::format(" Its {} stay apart.", counted(copied.splits.size(), "split"));
  for (const std::string& warning : counted_->warnings) text += ' ' + warning;
  status_->say(qt(text), counted_->warnings.empty() ? icon("tick") : severityIcon(Severity::Warning));
  write_->setEnabled(!writing_.busy());
  preview_->setPlan(counted_->plan);
  if (std::exchange(awaited_, std::nullopt) && !affected().contains(browsing_.currentRecord().value_or(UINT64_MAX)))
    goToAffected(true);
}

RecordSet RepairPanel::affected() const {
  RecordSet records;
  const int chosen = list_->currentIndex().row();
  for (int place = 0; counted_ && place < std::ssize(steps_); ++place) {
    if (chosen < 0 || place == chosen || !counted_->plan->steps[chosen].start)
      records.add(counted_->copied.effects[place].records);
  }
  return records;
}

void RepairPanel::goToAffected(bool forwards) {
  const RecordSet all = affected();
  const std::uint64_t now = browsing_.currentRecord().value_or(0);
  const RecordSet ahead = all.within(forwards ? Range{now + 1, UINT64_MAX} : Range{0, now});
  const std::vector<Range>& ranges = (ahead.empty() ? all : ahead).ranges();
  if (!ranges.empty()) browsing_.goToRecord(forwards ? ranges.front().begin : ranges.back().end - 1);
}

QString RepairPanel::command() const {
  std::vector<std::string> words = document_.dataNames();
  words.insert(words.end(), {"-o", "mended"});
  if (const DatasetPtr& dataset = document_.dataset(); dataset && dataset->fileList().head > 0)
    words.insert(words.end(), {"--head", std::to_string(dataset->fileList().head)});
  const auto needsProject = [](const RepairStep& step) {
    return step.text.find("tagged(") != std::string::npos || step.text.find('@') != std::string::npos;
  };
  if (std::ranges::any_of(steps_, needsProject))
    words.insert(words.end(), {"--project", document_.project().shared()->path});
  if (labels_.map()) words.insert(words.end(), {"--labels", labels_.map()->path});
  for (const auto& [key, view] : document_.readings().views())
    words.insert(words.end(), {"--as", key + '=' + view.text()});
  return qt(repairCommand(words, steps_));
}

void RepairPanel::write(const Path& folder) {
  writing_.start("Writing the copy", UserTask::Needs::Analysis,
                 [this, folder, steps = steps_](const TaskInputs& inputs) {
                   return runRepair({inputs.check(), steps, folder}, inputs.context)
                       .map([&](const RepairOutcome& outcome) -> Delivery {
                         return [this, folder, said = outcomeText(outcome, folder)] {
                           emit told(said.first, said.second, QFile::decodeName(folder.c_str()));
                         };
                       });
                 });
}

}  // namespace rs

#include "moc_repair_panel.cpp"
