#include "ui/inspector/inspector.h"

#include <QActionGroup>
#include <QSplitter>

#include "ui/controls/saver.h"
#include "ui/document/browsing.h"
#include "ui/document/finding_board.h"
#include "ui/document/labelling.h"
#include "ui/document/strings.h"
#include "ui/inspector/decode_dialog.h"
#include "ui/inspector/feature_tree.h"
#include "ui/inspector/function_pane.h"
#include "ui/inspector/reading_line.h"
#include "ui/inspector/value_tabs.h"
#include "ui/widgets/actions.h"
#include "ui/widgets/layouts.h"
#include "ui/widgets/stepper.h"
#include "ui/widgets/theme.h"

namespace rs {

Inspector::Inspector(Document& document, Browsing& browsing, ColumnLayout& columns, Filtering& filtering,
                     CurrentRecord& current, FindingBoard& findings, Labelling& labels, ChosenFunction& function)
    : document_(document),
      browsing_(browsing),
      current_(current),
      findings_(findings),
      labels_(labels),
      decodeAs_(makeAction(this, "decodeAs", "&Decode as…", "", QKeySequence("Ctrl+D"), [this] { decodeAs(); })),
      whileShown_(new QActionGroup(this)),
      damage_(new ProblemLine("damage")),
      splitter_(new QSplitter(Qt::Vertical)),
      reading_(new ReadingLine(decodeAs_)),
      items_(new Stepper("items")) {
  auto* saver = new Saver(document, this);
  tree_ = new FeatureTree(document, browsing, columns, filtering, current, findings, labels, *saver, decodeAs_);
  tabs_ = new ValueTabs(*saver);
  buildLayout(new FunctionPane(current, function));
  addActions(
      {makeAction(this, "focusFeatures", "&Features of the record", "", Qt::Key_F6, [this] { tree_->setFocus(); }),
       makeAction(this, "nextValueTab", "&Next view of the value", "", Qt::Key_F7, [this] { tabs_->turn(1); }),
       makeAction(this, "formerValueTab", "&Previous view of the value", "", QKeySequence("Shift+F7"),
                  [this] { tabs_->turn(-1); }),
       decodeAs_});
  for (QAction* action : actions()) whileShown_->addAction(action);
  whileShown_->setEnabled(false);

  // Most values decode at once, and a busy indicator would only flicker.
  waitingDelay_.setSingleShot(true);
  waitingDelay_.setInterval(150);
  connect(&waitingDelay_, &QTimer::timeout, tabs_, &ValueTabs::showWaiting);
  connect(tree_, &FeatureTree::chosen, this, &Inspector::followTree);
  connect(tabs_, &ValueTabs::bytesChosen, tree_, &FeatureTree::reveal);
  connect(splitter_, &QSplitter::splitterMoved, this, [this] {
    heightSave_.schedule([&project = document_.project(), state = splitter_->saveState()] {
      project.remember("inspector/splitter", {state.toStdString()});
    });
  });
  connect(&document, &Document::closing, this, [this] { heightSave_.flush(); });
  connect(items_, &Stepper::moved, this, &Inspector::inspectChosen);
  connect(&findings, &FindingBoard::changed, this, &Inspector::showMark);
  connect(&labels, &Labelling::changed, this, [this] {
    if (record_) inspectChosen();
  });
  connect(&document, &Document::reset, this, [this] {
    tabs_->reset();
    heightShared_ = false;
  });
  followTree();
}

void Inspector::buildLayout(QWidget* returned) {
  setObjectName("inspector");
  heading_->setContentsMargins(8, 6, 8, 6);
  heading_->setFont(boldFont());
  mark_->setTextFormat(Qt::RichText);
  mark_->setContentsMargins(0, 0, 8, 0);
  QWidget* ofValue = widgetOf(vbox({items_}));
  connect(tabs_, &ValueTabs::turned, ofValue, [this, ofValue] { ofValue->setVisible(!tabs_->plays()); });
  QWidget* stored = widgetOf(vbox({reading_, ofValue, {tabs_, 1}}));
  splitIn(splitter_, tree_, splitIn(new QSplitter, stored, returned, {1000, 1000}), {1000, 2200});

  setLayout(vbox({hbox({{heading_, 1}, mark_}), damage_, {splitter_, 1}, {placeholder_, 1}}));
}

void Inspector::showEvent(QShowEvent* /*event*/) {
  whileShown_->setEnabled(true);
}

void Inspector::hideEvent(QHideEvent* /*event*/) {
  whileShown_->setEnabled(false);
}

void Inspector::showMark() {
  const LoadedRecordPtr& record = tree_->record();
  const FindingMark mark = record ? findings_.marks().ofRecord(record->number) : FindingMark();
  mark_->setVisible(static_cast<bool>(mark));
  if (!mark) return;
  const std::size_t more = mark.findings.size() - 1;
  const QString rules = qt(ruleName(mark.findings[0]->rule) + (more > 0 ? " and " + grouped(more) + " more" : ""));
  mark_->setText("<span style='color:" + severityColour(mark.severity()).name() + "'>" + rules.toHtmlEscaped() +
                 "</span>");
  mark_->setToolTip(tooltip(mark.text()));
}

void Inspector::showHeading() {
  showMark();
  const LoadedRecord* record = tree_->record().get();
  splitter_->setVisible(record != nullptr);
  placeholder_->setVisible(record == nullptr);
  damage_->setText(
      record != nullptr && !record->damage.empty()
          ? qt("This record " + record->damage + ". TensorFlow stops here, and what is shown may be wrong.")
          : QString());
  if (record != nullptr) {
    heading_->setText(qt(fmt::format("Record {} · {} @ {}", record->label, printable(record->file.filename().string()),
                                     grouped(record->offset))));
    return;
  }
  const QString& problem = current_.problem();
  const bool gap = browsing_.currentRow() && !browsing_.currentRecord();
  heading_->setText(gap ? "A gap between records" : "No record");
  placeholder_->setText(problem.isEmpty() ? "The features of the current record appear here." : problem);
  placeholder_->setForegroundRole(problem.isEmpty() ? QPalette::PlaceholderText : QPalette::WindowText);
  placeholder_->setAlignment(problem.isEmpty() ? Qt::AlignCenter : Qt::AlignTop | Qt::AlignLeft);
}

void Inspector::followTree() {
  showHeading();
  const Line& line = tree_->chosenLine();
  const bool samePath = std::exchange(path_, line.path) == path_;
  if (std::exchange(record_, tree_->record()) == record_ && samePath && record_) return;
  if (!samePath) items_->offer({}, 1, 0);
  if (!record_) {
    inspecting_.cancel();
    waitingDelay_.stop();
    inspection_.reset();
    decodeAs_->setEnabled(false);
    return tabs_->showWaiting();
  }
  tabs_->setLine(record_, line);
  inspectChosen();
}

void Inspector::inspectChosen() {
  if (!waitingDelay_.isActive()) waitingDelay_.start();
  inspecting_.start([this, record = record_, target = tree_->chosenLine().target, item = items_->current(),
                     naming = labels_.naming()](const Job::Context& job) {
    job.post([this, found = inspect(record, target, item, naming, job.stop)] { showInspection(found); });
  });
}

void Inspector::showInspection(InspectionPtr found) {
  waitingDelay_.stop();
  inspection_ = std::move(found);
  reading_->setInspection(*inspection_);
  const Target& target = inspection_->target;
  items_->offer(target.feature != nullptr ? "Value" : "Step",
                inspection_->stacked || (inspection_->photo && target.index) ? 1 : inspection_->items,
                inspection_->item);
  tabs_->setInspection(inspection_, current_.key().has_value());
  decodeAs_->setEnabled(inspection_->value && inspection_->nothing.isEmpty() && !target.field);
  if (!std::exchange(heightShared_, true)) shareHeight();
}

/// Once for each dataset, so that nothing moves while the user goes through its records.
void Inspector::shareHeight() {
  const bool drawn =
      inspection_->hasPicture() || inspection_->photo || inspection_->isEpisode || !inspection_->traces.empty();
  const int whole = std::max(400, height() - heading_->height());
  const int tree = std::clamp(tree_->wantedHeight(), whole * (drawn ? 20 : 35) / 100,
                              whole *
                                  (inspection_->isEpisode ? 20
                                   : drawn                ? 33
                                                          : 58) /
                                  100);
  splitter_->setSizes({tree, whole - tree});
  heightSave_.flush();
  splitter_->restoreState(QByteArray::fromStdString(document_.project().recalledOne("inspector/splitter")));
  tree_->scrollTo(tree_->currentIndex());
}

void Inspector::decodeAs() {
  (new DecodeDialog(document_, inspection_, this))->open();
}

}  // namespace rs
