#include "tests/ui/filter/filter_fixture.h"

namespace rs::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST_F(FilteringInWindow, ListsMatchesUntilBackOrEscape) {
  filterBy("label == 1");
  EXPECT_THAT(listed(), ElementsAre(1, 4));
  EXPECT_THAT(status(), HasSubstr("2 match"));
  clickLine(1);
  filterBy("label == 9");
  EXPECT_THAT(workspace().browsing.whyEmpty().toStdString(), HasSubstr("No record matches"));
  EXPECT_EQ(workspace().browsing.selectedCount(), 0);
  trigger("back");
  settle();
  EXPECT_EQ(typed(), "label == 1");
  EXPECT_EQ(workspace().browsing.currentRecord(), 4);
  press(Qt::Key_Escape);
  EXPECT_EQ(typed(), "");
  EXPECT_EQ(listed().size(), 6);
}

TEST_F(FilteringInWindow, BackUndoesASetOfRecords) {
  filterBy("label == 1");
  workspace().browsing.narrowTo({"three", {}, std::make_shared<const RecordSet>(Range{0, 3})});
  EXPECT_EQ(typed(), "");
  filterBy("label > 0");
  EXPECT_THAT(listed(), ElementsAre(1, 2));
  trigger("back");
  trigger("back");
  settle();
  EXPECT_THAT(listed(), ElementsAre(1, 4));
}

TEST_F(FilteringInWindow, PointsAtAnErrorAndMendsIt) {
  filterBy("name != \"x\" and lable == 2");
  EXPECT_THAT(banner("filterBanner"), HasSubstr("At character 17: no record has the key `lable`"));
  EXPECT_EQ(bar().selectedText().toStdString(), "lable");
  find<Banner>("filterBanner").findChild<QPushButton*>()->click();
  settle();
  EXPECT_THAT(listed(), ElementsAre(2, 5));
  EXPECT_EQ(banner("filterBanner"), "");
  filterBy("label ==");
  EXPECT_THAT(banner("filterBanner"), HasSubstr("At the end"));
  EXPECT_THAT(listed(), ElementsAre(2, 5));
}

TEST_F(FilteringInWindow, CompletesAndRemembersWhatWorked) {
  type("le");
  press(Qt::Key_Tab);
  QTest::keyClicks(&bar(), "tok");
  press(Qt::Key_Tab);
  QTest::keyClicks(&bar(), " > 6");
  press(Qt::Key_Return);
  EXPECT_EQ(typed(), "len(tokens) > 6");
  filterBy("nothing == 1");
  restart();
  open(path);
  type("");
  for (const Qt::Key key : {Qt::Key_Down, Qt::Key_Down, Qt::Key_Return}) press(key);
  EXPECT_THAT(listed(), ElementsAre(0));
}

TEST_F(FilteringInWindow, EscapeClosesTheListBeforeItClearsTheFilter) {
  filterBy("label == 1");
  press(Qt::Key_Down);
  ASSERT_NE(QApplication::activePopupWidget(), nullptr);
  press(Qt::Key_Escape);
  EXPECT_EQ(QApplication::activePopupWidget(), nullptr);
  EXPECT_THAT(listed(), ElementsAre(1, 4));
}

TEST_F(FilteringInWindow, ACancelledSearchIsMarkedPartial) {
  workspace().filtering.apply("label == 1");
  EXPECT_THAT(status(), HasSubstr("so far"));
  find<QPushButton>("cancel").click();
  settle();
  EXPECT_THAT(status(), HasSubstr("partial"));
}

TEST_F(FilteringInWindow, RightClicksNarrowTheFilter) {
  pick(table().viewport(), pointOf(2, 1), "Filter by this value");
  EXPECT_THAT(listed(), ElementsAre(0, 1, 2));
  auto& tree = find<QTreeView>("features");
  pick(tree.viewport(), tree.visualRect(tree.model()->index(0, 0)).center(), "Filter by not this value");
  EXPECT_EQ(typed(), R"(name == "a\"b" and not label == 2)");
  EXPECT_THAT(listed(), ElementsAre(0, 1));
}

TEST_F(FilteringInWindow, AppendedRecordsAreFilteredAndSorted) {
  filterBy("label < 1");
  clickHeader(0);
  std::ofstream(path, std::ios::app) << framed({example({{"label", ints({5})}}), example({{"label", ints({-1})}})});
  ASSERT_TRUE(eventually([&] { return listed().size() == 3; }));
  EXPECT_THAT(listed(), ElementsAre(7, 0, 3));
}

}  // namespace
}  // namespace rs::test
