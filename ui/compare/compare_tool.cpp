#include "ui/compare/compare_tool.h"

#include "core/profile/describe.h"
#include "core/storage/address.h"
#include "ui/compare/drift_view.h"
#include "ui/compare/pair_grid.h"
#include "ui/document/current_record.h"
#include "ui/document/document.h"
#include "ui/document/finding_records.h"
#include "ui/document/strings.h"
#include "ui/document/task_inputs.h"
#include "ui/widgets/actions.h"
#include "ui/widgets/findings_view.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/layouts.h"
#include "ui/widgets/path_dialog.h"

namespace rs {
namespace {

constexpr int kLeaksTab = 2;

}  // namespace

CompareTool::CompareTool(Document& document, Browsing& browsing, CurrentRecord& current, const TaskSource& tasks)
    : document_(document),
      browsing_(browsing),
      current_(current),
      task_(tasks, this),
      drift_(new DriftView),
      findings_(named(new FindingsView, "compareFindings")),
      pairs_(new PairGrid),
      listLeaked_(makeButton("listLeaked", "List this dataset's records", "filter",
                             [this] { listPairs({0, compared_->comparison.pairs.size()}); })) {
  results_->setDocumentMode(true);
  results_->addTab(drift_, "Features");
  results_->addTab(findings_, "");
  results_->addTab(buildLeaksPage(), "");
  pages_->addWidget(
      placeholderLabel("Choose another dataset, or two splits of this one, to see the features that were lost, gained, "
                       "retyped or shifted, and the records that are in both."));
  pages_->addWidget(results_);
  setLayout(vbox({buildChooser(), toolRow({{verdict_, 1}}), {pages_, 1}}));
  setFocusProxy(choosers_[1]);

  connect(findings_, &FindingsView::recordsAsked, this, &CompareTool::listFinding);
  for (const auto signal : {&PairGrid::clicked, &PairGrid::activated}) {
    connect(pairs_, signal, this, [this](const QModelIndex& index) {
      const auto row = static_cast<std::uint64_t>(index.row());
      listPairs({row, row + 1});
    });
  }
  connect(&task_, &UserTask::outdated, this, &CompareTool::forget);
  connect(&document, &Document::stateChanged, this, &CompareTool::lookForSplits);
  lookForSplits();
}

QWidget* CompareTool::buildChooser() {
  for (QComboBox* chooser : choosers_) {
    chooser->setPlaceholderText("Not chosen");
    connect(chooser, &QComboBox::activated, this, &CompareTool::compare);
  }
  const BoxItem gap(new QWidget, 1);
  return toolRow({mutedLabel("First"), choosers_[0], makeButton("swapSides", "Swap", "swap", [this] { swapSides(); }),
                  mutedLabel("Second"), choosers_[1],
                  makeButton("runCompare", "Compare", "play", [this] { compare(); }), gap,
                  makeButton("compareFiles", "Other files…", "file", [this] { askForOther(false); }),
                  makeButton("compareFolder", "Other folder…", "folder", [this] { askForOther(true); })});
}

QWidget* CompareTool::buildLeaksPage() {
  auto* page = widgetOf(vbox({{pairs_, 1}, toolRow({{pairsNote_, 1}, listLeaked_})}));
  page->setFocusProxy(pairs_);
  return page;
}

void CompareTool::lookForSplits() {
  if (document_.state() == Document::State::Empty) {
    looking_.cancel();
    choices_.clear();
    for (QComboBox* chooser : choosers_) chooser->clear();
    offer({"This dataset"});
    choosers_[0]->setCurrentIndex(0);
  }
  if (document_.state() != Document::State::Open) return;
  looking_.start([this, dataset = document_.dataset()](const Job::Context& job) {
    job.post([this, splits = splitsOf(*dataset, dataset->allRecords())] {
      if (splits.size() < 2) return;
      for (const std::string& split : splits) offer({"Split " + shown(split), {}, split});
      if (choosers_[1]->currentIndex() >= 0) return;
      for (const int side : {0, 1}) choosers_[side]->setCurrentIndex(1 + side);
    });
  });
}

void CompareTool::offer(const SideChoice& choice) {
  choices_.push_back(choice);
  for (QComboBox* chooser : choosers_) {
    chooser->addItem(choice.title);
    if (!choice.isOpen()) chooser->setItemData(chooser->count() - 1, tooltip(shown(choice.names[0])), Qt::ToolTipRole);
  }
}

void CompareTool::begin() {
  if (compared_ || task_.busy()) return;
  choosers_[1]->currentIndex() < 0 ? askForOther(false) : compare();
}

void CompareTool::askForOther(bool folder) {
  if (!document_.dataset()) return verdict_->say("Open the first dataset before you choose the second.");
  askForPaths(this,
              {.title = folder ? "Compare with a folder of shards" : "Compare with files of records",
               .wanted = folder ? PathQuestion::Wanted::Folder : PathQuestion::Wanted::Files,
               .folder = Path(document_.names().front()).parent_path()},
              [this](const QStringList& paths) { compareWith(paths); });
}

void CompareTool::compareWith(const QStringList& paths) {
  if (paths.empty()) return;
  SideChoice other;
  for (const QString& path : paths) other.names.push_back(publicName(localPath(path)));
  other.title = datasetTitle(other.names);
  const auto known = static_cast<int>(std::ranges::find(choices_, other) - choices_.begin());
  if (known == std::ssize(choices_)) offer(other);
  const int first = choosers_[0]->currentIndex();
  const int side = first >= 0 && choices_[first].isOpen() ? 1 : 0;
  choosers_[side]->setCurrentIndex(known);
  if (choosers_[1 - side]->currentIndex() < 0) choosers_[1 - side]->setCurrentIndex(0);
  compare();
}

void CompareTool::swapSides() {
  const int first = choosers_[0]->currentIndex();
  choosers_[0]->setCurrentIndex(choosers_[1]->currentIndex());
  choosers_[1]->setCurrentIndex(first);
  compare();
}

void CompareTool::forget() {
  task_.drop();
  compared_.reset();
  pages_->setCurrentIndex(0);
  drift_->setCompared(nullptr);
  pairs_->setCompared(nullptr);
  findings_->setFindings({}, {});
  verdict_->say({});
}

void CompareTool::compare() {
  forget();
  if (choosers_[0]->currentIndex() < 0 || choosers_[1]->currentIndex() < 0)
    return verdict_->say("Choose other files, or another folder, to compare with.");
  const std::array chosen{choices_[choosers_[0]->currentIndex()], choices_[choosers_[1]->currentIndex()]};
  if (chosen[0].names == chosen[1].names &&
      (chosen[0] == chosen[1] || chosen[0].split.empty() || chosen[1].split.empty()))
    return verdict_->say("One side holds all of the other, so every record would seem to leak. Choose another.",
                         severityIcon(Severity::Note));
  task_.start("Comparing", UserTask::Needs::Index, [this, chosen](const TaskInputs& inputs) {
    return compareSides(chosen, inputs).map([this](const ComparedPtr& compared) -> Delivery {
      return [this, compared] { showCompared(compared); };
    });
  });
}

void CompareTool::showCompared(const ComparedPtr& compared) {
  compared_ = compared;
  const std::size_t pairs = compared->comparison.pairs.size();
  const bool cut = pairs >= Comparison::kMaxPairs;
  const bool listable = compared->sides[0].choice.isOpen() || compared->sides[1].choice.isOpen();
  drift_->setCompared(compared);
  pairs_->setCompared(compared);
  findings_->setFindings(compared->findings, "No leak, and no difference of over 10 points beyond chance.");
  pairsNote_->setText(QString(cut ? "These are only the first pairs. " : "") +
                      "In each pair, the picture or the whole record is the same, byte for byte." +
                      (listable ? " A click lists its records." : ""));
  listLeaked_->setVisible(listable);
  results_->setTabText(1, qt("Findings (" + grouped(compared->findings.size()) + ")"));
  results_->setTabText(kLeaksTab, qt("Leaked pairs (" + std::string(cut ? "first " : "") + grouped(pairs) + ")"));
  if (!compared->comparison.leaksJudged) results_->setTabText(kLeaksTab, "Leaks were not judged");
  results_->setTabEnabled(kLeaksTab, pairs > 0);
  results_->setCurrentIndex(compared->changes.empty() && pairs > 0 ? kLeaksTab : 0);
  pages_->setCurrentWidget(results_);
  showVerdict();
}

void CompareTool::showVerdict() {
  const Comparison& comparison = compared_->comparison;
  std::vector<std::string> parts = compared_->changes;
  const FindingList& findings = compared_->findings;
  const bool leaks = std::ranges::any_of(
      findings, [](const FindingPtr& each) { return each->rule == Rule::Leak && each->severity != Severity::Note; });
  if (const std::size_t pairs = comparison.pairs.size(); pairs > 0)
    parts.push_back((pairs >= Comparison::kMaxPairs ? "at least " : "") +
                    (leaks ? counted(pairs, "leaked pair") : counted(pairs, "pair") + " equal by chance"));
  const bool quiet =
      std::ranges::all_of(findings, [](const FindingPtr& each) { return each->rule == Rule::NotJudged; });
  if (parts.empty() && !quiet) parts.emplace_back("see the findings");
  if (parts.empty())
    parts.emplace_back(findings.empty() ? "no leak, and no drift" : "no leak, and no drift in what was judged");
  const std::uint64_t damaged = comparison.first->damaged + comparison.second->damaged;
  verdict_->say(qt(fmt::format("{} against {}: {}.{}", counted(comparison.first->records, "record"),
                               grouped(comparison.second->records), listText(parts),
                               damaged > 0 ? " Left out " + counted(damaged, "damaged record") + "." : "")),
                findings.empty() ? icon("tick") : severityIcon(findings.front()->severity));
}

/// A finding's records are the second side's. Those of another dataset can be seen only in their pairs.
void CompareTool::listFinding(const FindingPtr& finding) {
  const Side& second = compared_->sides[1];
  if (!namesRecords(*finding)) return;
  if (!second.choice.isOpen()) return results_->setCurrentIndex(kLeaksTab);
  current_.lookAt(finding);
  listRecordsOf(finding, {.dataset = second.dataset}, document_, browsing_);
}

void CompareTool::listPairs(Range rows) {
  const auto& [first, second] = compared_->sides;
  const std::vector<LeakedPair>& pairs = compared_->comparison.pairs;
  std::vector<std::uint64_t> numbers;
  for (const LeakedPair& pair : std::span(pairs).subspan(rows.begin, rows.size())) {
    if (first.choice.isOpen()) numbers.push_back(pair.first);
    if (second.choice.isOpen()) numbers.push_back(pair.second);
  }
  // A click may both click and activate; by the second, the list has taken this tool's place.
  if (numbers.empty() || !isVisible()) return;
  std::ranges::sort(numbers);
  const auto records = std::make_shared<RecordSet>();
  for (const std::uint64_t number : numbers) records->add(number);
  if (pairs[rows.begin].key) current_.setKey(pairs[rows.begin].key);
  const QString what = rows.size() == 1 ? "a leaked pair" : qt(counted(rows.size(), "leaked pair"));
  browsing_.narrowTo(
      {"in " + what + " of “" + first.choice.title + "” and “" + second.choice.title + "”", {}, records});
}

}  // namespace rs
