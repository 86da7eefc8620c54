// Helpers that drive the filter bar and the table as a user does.
#pragma once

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

}  // namespace rs::test
