#include "ui/groups/groups_panel.h"

#include <QSplitter>

#include "ui/controls/group_key_edit.h"
#include "ui/document/column_layout.h"
#include "ui/document/document.h"
#include "ui/document/filtering.h"
#include "ui/document/labelling.h"
#include "ui/document/strings.h"
#include "ui/document/task_inputs.h"
#include "ui/groups/group_figures.h"
#include "ui/widgets/labels.h"
#include "ui/widgets/layouts.h"

namespace rs {

GroupsPanel::GroupsPanel(Document& document, Browsing& browsing, ColumnLayout& columns, Filtering& filtering,
                         const Labelling& labels, const TaskSource& tasks)
    : document_(document),
      browsing_(browsing),
      filtering_(filtering),
      labels_(labels),
      by_{new GroupKeyEdit(document, columns, "groupBy", "a key or an expression"),
          new GroupKeyEdit(document, columns, "groupAlsoBy", "optional")},
      of_(named(new ExpressionEdit(document, columns), "groupOf", "Numbers to sum up")),
      summary_(named(plainLabel(), "groupSummary")),
      instead_(named(placeholderLabel(), "groupProblem")),
      table_(named(new FigureTable, "groupTable", "Groups")),
      bars_(named(new Chart, "groupBars", "Groups as bars")),
      heat_(named(new HeatMap, "groupHeat", "Groups as a heat map")),
      task_(tasks, this) {
  of_->setPlaceholderText("optional: numbers to average");
  of_->offerKeys();
  charts_->addWidget(bars_);
  charts_->addWidget(heat_);
  pages_->addWidget(instead_);
  pages_->addWidget(splitIn(new QSplitter, table_, charts_, {1000, 750}));
  summary_->setContentsMargins(10, 0, 8, 6);
  setLayout(vbox({toolRow({new QLabel("By"),
                           {by_[0], 1},
                           Gap{8},
                           new QLabel("and by"),
                           {by_[1], 1},
                           Gap{8},
                           new QLabel("Of"),
                           {of_, 1}}),
                  summary_,
                  {pages_, 1}}));
  setFocusProxy(by_[0]);

  for (const GroupKeyEdit* by : by_) connect(by, &GroupKeyEdit::changed, this, &GroupsPanel::refresh);
  connect(of_, &ExpressionEdit::entered, this, &GroupsPanel::refresh);
  connect(of_, &QLineEdit::editingFinished, this, &GroupsPanel::refresh);
  // Back brings this tab forward after it has restored the list.
  connect(&browsing, &Browsing::rowsChanged, this, &GroupsPanel::refresh, Qt::QueuedConnection);
  connect(&document, &Document::stateChanged, this, &GroupsPanel::refresh, Qt::QueuedConnection);
  connect(&columns, &ColumnLayout::computedChanged, this, &GroupsPanel::forget);
  connect(&document, &Document::readingsChanged, this, &GroupsPanel::forget);
  connect(&labels, &Labelling::changed, this, &GroupsPanel::forget);
  connect(&task_, &UserTask::outdated, this, &GroupsPanel::forget);
  connect(&document, &Document::stateChanged, this, [this] {
    if (document_.state() > Document::State::Indexing) return;
    std::vector<std::string> kept = document_.project().recalled("groups");
    kept.resize(5);
    for (const std::size_t place : {0, 1}) by_.at(place)->set({kept[2 * place], kept[2 * place + 1].size()});
    of_->setText(qt(kept[4]));
  });
  connect(&task_, &UserTask::failed, this, &GroupsPanel::say);
  connect(&task_, &UserTask::cancelled, this, [this] {
    asked_.reset();
    say("Cancelled. Press Enter above to start again.");
  });
  connect(table_, &FigureTable::chosen, this, &GroupsPanel::list);
  connect(bars_, &Chart::clicked, this, [this](int /*series*/, int bar) { list(drawn_[bar]); });
  connect(heat_, &HeatMap::clicked, this, [this](std::size_t cell) { list(drawn_[cell]); });
  bars_->setDescriber([this](int /*series*/, int bar) {
    return drawn_[bar] == SIZE_MAX ? "No records"
                                   : describeGroup(*groups_, groups_->groups[drawn_[bar]], labels_.naming());
  });
}

void GroupsPanel::chart(const ColumnName& column) {
  by_[0]->set({column.computed && !isColumnName(column.name) ? column.name : column.text(), 1});
  by_[1]->set({});
  of_->clear();
  refresh();
}

void GroupsPanel::forget() {
  asked_.reset();
  QMetaObject::invokeMethod(this, &GroupsPanel::refresh, Qt::QueuedConnection);
}

void GroupsPanel::say(const QString& text) {
  summary_->hide();
  instead_->setText(text);
  pages_->setCurrentWidget(instead_);
}

void GroupsPanel::refresh() {
  if (!isVisible()) return;
  const auto rows = browsing_.unsortedRows();
  Question question{{}, of_->expression(), browsing_.filter(), browsing_.scope().title, rows->records().size()};
  for (const GroupKeyEdit* by : by_) {
    if (const GroupKey key = by->key(30); !key.text.empty()) question.by.push_back(key);
  }
  const bool isBlank = question.by.empty() && question.of.empty();
  const bool waits = browsing_.search() == Browsing::Search::Running || document_.state() == Document::State::Indexing;
  if (isBlank || waits) {
    task_.drop();
    return say(isBlank ? "Choose a key under By to count the records that have each of its values, and one under Of "
                         "for its mean in each group.\n"
                         "Two keys make a heat map, and two binned numbers a density plot.\n"
                         "Expressions work too: len(tokens), hour >= 12, xmax - xmin."
                       : "Waiting for the list of records…");
  }
  if (std::exchange(asked_, question) == question && (task_.busy() || groups_)) {
    if (groups_) summary_->show();
    if (groups_) pages_->setCurrentIndex(1);
    return;
  }
  const auto binsOf = [this](std::size_t place) { return by_.at(place)->key(1).bins > 0 ? "bins" : ""; };
  document_.project().remember("groups", {by_[0]->key(1).text, binsOf(0), by_[1]->key(1).text, binsOf(1), question.of});
  groups_.reset();
  say("Grouping…");
  task_.start("Grouping", document_.isOnlyLooking() ? UserTask::Needs::Index : UserTask::Needs::Nothing,
              [this, question, rows](const TaskInputs& inputs) -> Result<Delivery> {
                if (!inputs.dataset) return fail("no dataset is open");
                GroupRequest request{inputs.data(), question.by, question.of, true};
                request.data.records = rows->records();
                return runGroup(request, inputs.context).map([this](Groups groups) -> Delivery {
                  return [this, all = std::make_shared<const Groups>(std::move(groups))] { showGroups(all); };
                });
              });
}

void GroupsPanel::showGroups(std::shared_ptr<const Groups> groups) {
  groups_ = std::move(groups);
  const ClassNaming naming = labels_.naming();
  const std::vector<Expression>& by = groups_->grouping.by;
  table_->setRows(groupTitles(*groups_), groupRows(*groups_, naming));
  const QString height = groups_->grouping.of.empty() ? (groups_->ofValues ? "values" : "records")
                                                      : "mean of " + shown(groups_->grouping.of[0].title(), 60);
  drawn_.clear();
  if (by.size() == 1) {
    bars_->showBars(groupBars(*groups_, naming, drawn_));
    bars_->setAxisTitles(shown(by[0].title(), 60), height);
  } else if (by.size() == 2) {
    heat_->setCells(groupCells(*groups_, naming, drawn_));
  }
  charts_->setCurrentIndex(by.size() == 2 ? 1 : 0);
  charts_->setVisible(!drawn_.empty());
  const bool partial = browsing_.search() != Browsing::Search::Done || !document_.dataset()->complete();
  std::string text = fmt::format("{}{} of {}{}.", partial ? "Partial. " : "", counted(groups_->groups.size(), "group"),
                                 browsing_.isNarrowed() ? "the listed " : "", counted(groups_->records, "record"));
  if (by.size() == 2)
    text += " The colours show the " + std::string(groups_->grouping.of.empty() ? "number of " : "") +
            height.toStdString() + '.';
  const std::size_t undrawn = groups_->groups.size() - (drawn_.size() - std::ranges::count(drawn_, SIZE_MAX));
  if (undrawn > 0 && !by.empty())
    text += fmt::format(" {} only in the table.", counted(undrawn, "group is", "groups are"));
  for (const std::string& caveat : groups_->caveats()) text += ' ' + caveat;
  summary_->setText(qt(text + (by.empty() ? "" : " Click one to list its records.")));
  summary_->show();
  pages_->setCurrentIndex(1);
}

void GroupsPanel::list(std::size_t group) {
  if (groups_ && group < groups_->groups.size() && !groups_->grouping.by.empty())
    filtering_.narrowBy(groups_->filterOf(groups_->groups[group]));
}

}  // namespace rs
