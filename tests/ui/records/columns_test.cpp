#include "tests/ui/filter/filter_fixture.h"

namespace rs::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

using ColumnsInWindow = FilteringInWindow;

TEST_F(ColumnsInWindow, HeaderClicksSortWhatTheFilterLeaves) {
  clickHeader(0);
  EXPECT_THAT(listed(), ElementsAre(0, 3, 1, 4, 2, 5));
  clickHeader(0);
  filterBy("label > 0");
  EXPECT_THAT(listed(), ElementsAre(2, 5, 1, 4));
  EXPECT_THAT(status(), HasSubstr("sorted by label, descending"));
  clickLine(1);
  clickLine(2, Qt::ShiftModifier);
  EXPECT_THAT(workspace().browsing.selection().first(9), ElementsAre(1, 5));
  clickHeader(0);
  EXPECT_THAT(listed(), ElementsAre(1, 2, 4, 5));
  clickHeader(2);
  EXPECT_THAT(status(), HasSubstr("sorted by len(tokens)"));
  workspace().browsing.goToRecord(3);
  settle();
  EXPECT_THAT(listed(), ElementsAre(5, 4, 3, 2, 1, 0));
  EXPECT_EQ(workspace().browsing.currentRecord(), 3);
}

TEST_F(ColumnsInWindow, FollowsProvidedColumns) {
  const auto provide = [&](std::int64_t factor) {
    workspace().columns.provide({{"score", "", false, [factor](const Dataset&, const RecordFacts& record) {
                                    return factor * static_cast<std::int64_t>(record.number);
                                  }}});
    settle();
  };
  provide(1);
  filterBy("-3 < @score < 2");
  clickHeader(0);
  EXPECT_THAT(listed(), ElementsAre(0, 1));
  provide(-1);
  EXPECT_THAT(listed(), ElementsAre(2, 1, 0));
  EXPECT_EQ(cell(0, "@score"), "-2");
}

TEST_F(ColumnsInWindow, RemembersColumnsPerDataset) {
  table().horizontalHeader()->moveSection(2, 0);
  settle();
  EXPECT_THAT(titles(), ElementsAre("tokens", "label", "name"));
  pick(table().horizontalHeader()->viewport(), {pointOf(0, 1).x(), 5}, "Hide this column");
  trigger("chooseColumns");
  find<QLineEdit>("columnSearch").setText("FILE");
  find<QPushButton>("showListed").click();
  restart();
  open(path);
  EXPECT_THAT(titles(), ElementsAre("@file", "tokens", "name"));
  EXPECT_EQ(cell(0, "@file"), "data.tfrecord");
  EXPECT_THAT(status(), testing::EndsWith("1 column hidden"));
  auto& tree = find<QTreeView>("features");
  pick(tree.viewport(), tree.visualRect(tree.model()->index(0, 0)).center(), "Show as column");
  EXPECT_THAT(titles(), ElementsAre("label", "@file", "tokens", "name"));
  open(scratch.write("other.tfrecord", framed({example({{"label", ints({1})}, {"tokens", ints({1})}})})));
  EXPECT_THAT(titles(), ElementsAre("label", "tokens"));
}

TEST_F(ColumnsInWindow, RemembersAWidthChosenJustBeforeQuitting) {
  workspace().columns.setWidth({"label"}, 222);
  restart();
  open(path);
  EXPECT_EQ(table().columnWidth(0), 222);
  EXPECT_THAT(workspace().document.project().recalled("columns/widths"), ElementsAre("222:label"));
  workspace().columns.restoreDefaults();
  EXPECT_LT(table().columnWidth(0), 222);
  restart();
  open(path);
  EXPECT_LT(table().columnWidth(0), 222);
}

TEST_F(ColumnsInWindow, AFindingsRecordsAreListedWithItsColumnInView) {
  std::vector<std::string> records;
  for (int record = 0; record < 100; ++record) {
    Features features{{"z", floats({record == 50 ? NAN : 1})}};
    for (int key = 0; key < 30; ++key) features.emplace_back("column" + std::to_string(key), ints({record}));
    records.push_back(example(features));
  }
  openRecords(records);
  ASSERT_TRUE(window->showView("findings"));
  find<QTabWidget>("views").currentWidget()->findChild<QPushButton*>("showFindingRecords")->click();
  settle();
  ASSERT_EQ(cell(0, "z"), "NaN");
  EXPECT_LT(table().columnViewportPosition(30), table().viewport()->width() - 20);
}

TEST_F(ColumnsInWindow, ChoosesAndCompletesAmongTenThousandKeys) {
  Features features;
  for (int key = 0; key < 10'000; ++key) features.emplace_back("k" + std::to_string(key), ints({key}));
  open(scratch.write("wide.tfrecord", framed({example(features)})));
  type("k987");
  auto* choices = qobject_cast<QListView*>(QApplication::activePopupWidget());
  ASSERT_NE(choices, nullptr);
  EXPECT_EQ(choices->model()->rowCount(), 11);
  press(Qt::Key_Escape);
  trigger("chooseColumns");
  find<QPushButton>("hideListed").click();
  find<QLineEdit>("columnSearch").setText("9999");
  find<QPushButton>("showListed").click();
  EXPECT_THAT(titles(), ElementsAre("k9999"));
  EXPECT_THAT(status(), testing::HasSubstr("9,999 columns hidden"));
}

}  // namespace
}  // namespace rs::test
