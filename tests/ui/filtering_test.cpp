#include <QContextMenuEvent>
#include <QHeaderView>
#include <QListView>
#include <QMenu>
#include <QTabWidget>
#include <QTableView>
#include <QTreeView>
#include <fstream>

#include "tests/support/window/window_test.h"

namespace rs::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class FilteringInWindow : public WindowTest {
 protected:
  void SetUp() override {
    WindowTest::SetUp();
    std::vector<std::string> payloads;
    for (int n = 0; n < 6; ++n) {
      payloads.push_back(example({{"label", ints({n % 3})},
                                  {"name", strings({n < 3 ? "a\"b" : "c"})},
                                  {"tokens", ints(std::vector<std::int64_t>(7 - n, n))}}));
    }
    path = openRecords(payloads);
  }

  QLineEdit& bar() { return find<QLineEdit>("filter"); }
  QTableView& table() { return find<QTableView>("records"); }
  std::string typed() { return bar().text().toStdString(); }

  void type(const QString& text) {
    trigger("editFilter");
    QTest::keyClicks(&bar(), text);
  }

  /// A popup has the keyboard while it is open.
  void press(Qt::Key key) {
    QWidget* popup = QApplication::activePopupWidget();
    QTest::keyClick(popup != nullptr ? popup : &bar(), key);
    settle();
  }

  void filterBy(const QString& text) {
    type(text);
    press(Qt::Key_Return);
  }

  std::vector<std::uint64_t> listed() {
    const Rows& rows = workspace().browsing.rows();
    std::vector<std::uint64_t> records;
    for (std::uint64_t row = 0; row < rows.size(); ++row) records.push_back(rows.at(row).record);
    return records;
  }

  std::vector<std::string> titles() {
    std::vector<std::string> names;
    for (int column = 0; column + 1 < table().model()->columnCount(); ++column)
      names.push_back(table().model()->headerData(column, Qt::Horizontal).toString().toStdString());
    return names;
  }

  QPoint pointOf(int line, int column) { return table().visualRect(table().model()->index(line, column)).center(); }

  void clickHeader(int column) {
    QTest::mouseClick(table().horizontalHeader()->viewport(), Qt::LeftButton, {}, {pointOf(0, column).x(), 5});
    settle();
  }

  /// Right-clicks, and takes the first entry that starts with `title`.
  static void pick(QWidget* target, QPoint point, const QString& title) {
    QTest::mouseClick(target, Qt::RightButton, {}, point);
    QContextMenuEvent event(QContextMenuEvent::Mouse, point, target->mapToGlobal(point));
    QApplication::sendEvent(target, &event);
    settle();
    auto* menu = qobject_cast<QMenu*>(QApplication::activePopupWidget());
    ASSERT_NE(menu, nullptr);
    const QList<QAction*> actions = menu->actions();
    const auto entry =
        std::ranges::find_if(actions, [&](QAction* each) { return each->text().remove('&').startsWith(title); });
    ASSERT_NE(entry, actions.end()) << title.toStdString();
    (*entry)->trigger();
    menu->close();
    settle();
  }

  Path path;
};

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

TEST_F(FilteringInWindow, HeaderClicksSortWhatTheFilterLeaves) {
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

TEST_F(FilteringInWindow, AppendedRecordsAreFilteredAndSorted) {
  filterBy("label < 1");
  clickHeader(0);
  std::ofstream(path, std::ios::app) << framed({example({{"label", ints({5})}}), example({{"label", ints({-1})}})});
  ASSERT_TRUE(eventually([&] { return listed().size() == 3; }));
  EXPECT_THAT(listed(), ElementsAre(7, 0, 3));
}

TEST_F(FilteringInWindow, FollowsProvidedColumns) {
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

TEST_F(FilteringInWindow, RemembersColumnsPerDataset) {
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

TEST_F(FilteringInWindow, RemembersAWidthChosenJustBeforeQuitting) {
  workspace().columns.setWidth({"label"}, 222);
  restart();
  open(path);
  EXPECT_EQ(table().columnWidth(0), 222);
  EXPECT_THAT(Settings(workspace().document.names()).bytesList("columns/widths"), ElementsAre("222:label"));
  workspace().columns.restoreDefaults();
  EXPECT_LT(table().columnWidth(0), 222);
  restart();
  open(path);
  EXPECT_LT(table().columnWidth(0), 222);
}

TEST_F(FilteringInWindow, AFindingsRecordsAreListedWithItsColumnInView) {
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

TEST_F(FilteringInWindow, ChoosesAndCompletesAmongTenThousandKeys) {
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
