// Computed columns, groups, slices and two models.
#include "tests/ui/shell/tools_fixture.h"

namespace rs::test {
namespace {

class Asking : public ToolsTest {
 protected:
  void enter(const char* box, const QString& text) {
    find<QLineEdit>(box).setText(text);
    QTest::keyClick(&find<QLineEdit>(box), Qt::Key_Return);
    settle();
  }
};

TEST_F(Asking, AComputedColumnIsShownFilteredAndKept) {
  const Path path = openRecords(people());
  trigger("addColumn");
  find<QLineEdit>("columnName").setText("months");
  enter("columnExpression", "agee * 12");
  EXPECT_THAT(textOf("columnProblem"), testing::HasSubstr("did you mean"));
  enter("columnExpression", "age * 12");
  EXPECT_EQ(cell(1, "@months"), "252");
  EXPECT_EQ(cell(7, "@months"), "no value");
  enter("filter", "@months == 252");
  EXPECT_THAT(listed(), testing::ElementsAre(1, 51, 101, 151));
  restart();
  open(path);
  EXPECT_EQ(cell(1, "@months").substr(0, 3), "252");
}

TEST_F(Asking, AGroupLeadsToItsRecordsAndBackReturns) {
  openRecords(people());
  ASSERT_TRUE(window->showView("groups"));
  enter("groupBy", "age >= 60");
  enter("groupOf", "age");
  EXPECT_THAT(column("groupTable", 0), testing::ElementsAre("false", "true", "no value"));
  EXPECT_EQ(column("groupTable", 3)[1], "64.5");
  clickItem("groupTable", 2);
  EXPECT_THAT(listed(), testing::ElementsAre(7, 150));
  trigger("back");
  settle();
  EXPECT_TRUE(find<QTreeView>("groupTable").isVisible());
  EXPECT_EQ(column("groupTable", 1)[1], "40");
}

TEST_F(Asking, ASecondModelKeepsTheFirstAndRunsItOnlyIfItHasRun) {
  open(bundledFile("sample/digits.tfrecord"));
  std::filesystem::copy(bundledFile("sample/model"), scratch / "second", std::filesystem::copy_options::recursive);
  ModelSession& model = workspace().model;
  for (const Path& path : {bundledFile("sample/model"), scratch / "second"}) {
    model.choose(path);
    settle();
  }
  ASSERT_TRUE(window->showView("model"));
  trigger("runAll");
  settle();
  EXPECT_FALSE(model.other()->hasResults());
  EXPECT_THAT(textOf("baseline"), testing::HasSubstr("Always answering"));
  press("runOther");
  EXPECT_EQ(find<QPushButton>("listDisagreements").text(), "They disagree on 0");
  find<QTabWidget>("resultViews").setCurrentIndex(4);
  enter("sliceBy", "label");
  EXPECT_EQ(column("slices", 2), column("slices", 4));
  const std::string worst = column("slices", 0).at(0);
  clickItem("slices", 0);
  EXPECT_EQ(workspace().browsing.filter(), "label == " + worst);
}

}  // namespace
}  // namespace rs::test
