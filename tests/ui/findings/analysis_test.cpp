#include <QApplication>
#include <QClipboard>
#include <QMenu>
#include <QTableView>
#include <QTreeView>

#include "core/profile/profile.h"
#include "tests/support/window/window_test.h"
#include "ui/controls/analysis_bar.h"
#include "ui/widgets/chart.h"
#include "ui/widgets/finding_list.h"

namespace rs::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Analyzing : public WindowTest {
 protected:
  /// `weight` is absent from records 7 and 150 of every 200.
  static std::vector<std::string> faulty(int count = 200) {
    std::vector<std::string> payloads;
    for (int id = 0; id < count; ++id) {
      Features features{{"id", ints({id})}, {"label", ints({id % 3})}};
      if (id % 200 != 7 && id % 200 != 150) features.emplace_back("weight", floats({0.5}));
      payloads.push_back(example(features));
    }
    return payloads;
  }

  void view(const char* name) {
    ASSERT_TRUE(window->showView(name));
    settle();
  }
  std::string label(const char* name) { return find<QLabel>(name).text().toStdString(); }
  std::string tabTitle() { return find<QTabWidget>().tabText(find<QTabWidget>().currentIndex()).toStdString(); }
  const RecordSet& listed() { return workspace().browsing.rows().records(); }
  FindingBoard& board() { return workspace().findings; }

  void pick(const char* button, int entry) {
    view("findings");
    QMenu& menu = *find<QPushButton>(button).menu();
    emit menu.aboutToShow();
    menu.actions().at(entry)->trigger();
  }
  void clickFirstLink() {
    auto& list = find<FindingListView>();
    QTest::mouseClick(list.viewport(), Qt::LeftButton, {}, list.linkRect(0).center());
    settle();
  }
};

TEST_F(Analyzing, AFindingTellsAllAndLeadsToItsRecordsAndBack) {
  openRecords(faulty());
  view("findings");
  EXPECT_EQ(tabTitle(), "Findings (1)");
  EXPECT_THAT(label("findingMessage"), HasSubstr("`weight` is absent from 2 of 200"));
  EXPECT_THAT(label("findingPlaces"), HasSubstr("7, 150"));
  find<QPushButton>("copyCode").click();
  EXPECT_THAT(QApplication::clipboard()->text().toStdString(), HasSubstr("default_value"));
  clickFirstLink();
  EXPECT_EQ(tabTitle(), "Records");
  EXPECT_THAT(listed().first(9), ElementsAre(7, 150));
  trigger("back");
  EXPECT_EQ(listed().size(), 200);
  EXPECT_EQ(tabTitle(), "Findings (1)");
}

TEST_F(Analyzing, ListsMoreThanTheFirstThousand) {
  std::vector<std::string> payloads;
  for (int id = 0; id < 4000; ++id)
    payloads.push_back(example({{"id", ints({id})}, {id % 3 == 0 ? "left" : "right", ints({1})}}));
  openRecords(payloads);
  view("findings");
  const std::uint64_t count = *board().all().at(0)->count;
  ASSERT_GT(count, 1000);
  clickFirstLink();
  EXPECT_EQ(listed().size(), count);
}

TEST_F(Analyzing, HealthyDataSaysWhatWasChecked) {
  openRecords(faulty(7));
  view("findings");
  EXPECT_EQ(label("noFindings"), "No problems found.");
  EXPECT_THAT(label("whatWasChecked"), HasSubstr("7 records were checked"));
  EXPECT_FALSE(find<QAction>("nextMarked").isEnabled());
}

TEST_F(Analyzing, SilencesAreRememberedAndCanBeUndone) {
  const Path path = openRecords(faulty());
  pick("silence", 0);
  EXPECT_FALSE(board().marks().ofRecord(7));
  restart();
  open(path);
  view("findings");
  EXPECT_THAT(label("noFindings"), HasSubstr("1 finding that is silenced"));
  pick("silenced", 0);
  EXPECT_TRUE(board().marks().ofRecord(7));
}

TEST_F(Analyzing, KeysGoRoundTheMarkedRecords) {
  openRecords(faulty());
  const auto go = [this](const char* action) {
    trigger(action);
    settle();
    return workspace().browsing.currentRecord();
  };
  EXPECT_EQ(go("previousMarked"), 150);
  EXPECT_EQ(go("nextMarked"), 7);
  EXPECT_THAT(label("recordMark"), HasSubstr("missing-feature"));
  EXPECT_THAT(find<QTreeView>("features").currentIndex().data(Qt::ToolTipRole).toString().toStdString(),
              HasSubstr("is absent from"));
  workspace().filtering.apply("id > 10");
  settle();
  EXPECT_EQ(go("nextMarked"), 150);
  EXPECT_EQ(go("nextMarked"), 150);
}

TEST_F(Analyzing, OtherSetsJoinTheListWorstFirst) {
  openRecords(faulty());
  const Finding rejected{.rule = Rule::SpecMismatch, .severity = Severity::Error, .records = RecordSet({3, 4})};
  board().post("spec", {workspace().document.dataset(), shareFindings({rejected})});
  EXPECT_EQ(board().all().at(0)->rule, Rule::SpecMismatch);
  EXPECT_THAT(
      find<QTableView>("records").model()->headerData(3, Qt::Vertical, Qt::ToolTipRole).toString().toStdString(),
      HasSubstr("spec-mismatch"));
  board().withdraw("spec");
  EXPECT_EQ(board().all().size(), 1);
}

TEST_F(Analyzing, ALabelMapBesideTheDataIsOfferedNamesClassesAndIsRemembered) {
  scratch.write("labels.txt", "cat\ndog\n");
  const Path path = openRecords(faulty(7));
  EXPECT_THAT(banner("labelsBanner"), HasSubstr("labels.txt"));
  trigger("useLabels");
  settle();
  restart();
  open(path);
  EXPECT_EQ(board().all().at(0)->rule, Rule::UnknownLabel);
  EXPECT_EQ(find<QTreeView>("features").model()->index(1, 3).data().toString().toStdString(), "0  (cat)");
  workspace().labels.open(scratch / "absent.pbtxt");
  settle();
  EXPECT_THAT(banner("failureBanner"), HasSubstr("absent.pbtxt"));
  trigger("closeLabels");
  settle();
  EXPECT_TRUE(board().all().empty());
}

TEST_F(Analyzing, TheProfilePutsProblemsFirstAndItsBarsFilter) {
  openRecords(faulty());
  view("profile");
  const QAbstractItemModel& rows = *find<QTableView>("profile").model();
  EXPECT_EQ(rows.index(0, 0).data().toString().toStdString(), "weight");
  find<QLineEdit>("searchFeatures").setText("LAB");
  settle();
  ASSERT_EQ(rows.rowCount(), 1);
  EXPECT_THAT(label("featureSentence"), HasSubstr("`label`"));
  auto& chart = find<Chart>("histogram");
  QTest::mouseClick(&chart, Qt::LeftButton, {}, chart.positionOf(2, 10));
  settle();
  EXPECT_EQ(workspace().browsing.filter(), "label == 2");
  EXPECT_EQ(listed().size(), 66);
}

TEST_F(Analyzing, RunsOnTheListedRecordsAlone) {
  openRecords(faulty());
  workspace().filtering.apply("id < 100");
  settle();
  find<QPushButton>("surveyListed").click();
  settle();
  EXPECT_EQ(find<AnalysisBar>().text().toStdString(), "Of only 100 records: id < 100");
  EXPECT_EQ(workspace().analysis.outcome().profile->records, 100);
  find<QPushButton>("surveyAll").click();
  EXPECT_EQ(workspace().analysis.outcome().profile->records, 200);
}

TEST_F(Analyzing, ACancelledScanIsNotTakenForAWholeOne) {
  openRecords(faulty());
  AnalysisSession& analysis = workspace().analysis;
  analysis.restart();
  find<QPushButton>("cancel").click();
  settle();
  EXPECT_EQ(analysis.state(), AnalysisSession::State::Cancelled);
  EXPECT_THAT(find<AnalysisBar>().text().toStdString(), testing::StartsWith("Cancelled"));
  find<QPushButton>("surveyAgain").click();
  settle();
  EXPECT_EQ(find<AnalysisBar>().text().toStdString(), "Of all 200 records.");
}

}  // namespace
}  // namespace rs::test
