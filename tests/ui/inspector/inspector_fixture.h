// Helpers that drive the inspector as a user does.
#pragma once

#include <QLabel>
#include <QTabBar>
#include <QTreeView>

#include "tests/support/window/window_test.h"

namespace rs::test {

class InspectorTest : public WindowTest {
 protected:
  QTreeView& tree() { return find<QTreeView>("features"); }

  /// The line reached through these names, each opened on the way by the keyboard.
  QModelIndex lineAt(const QStringList& names) {
    QModelIndex place;
    for (const QString& name : names) {
      if (place.isValid() && !tree().isExpanded(place)) {
        tree().setCurrentIndex(place);
        QTest::keyClick(&tree(), Qt::Key_Right);
        settle();
      }
      const QAbstractItemModel& model = *tree().model();
      const auto found = model.match(model.index(0, 0, place), Qt::DisplayRole, name, 1, Qt::MatchExactly);
      if (found.isEmpty()) throw std::runtime_error("the tree has no line " + name.toStdString());
      place = found.front();
    }
    return place;
  }

  void choose(const QStringList& names) {
    const QModelIndex place = lineAt(names);
    tree().scrollTo(place);
    QTest::mouseClick(tree().viewport(), Qt::LeftButton, {}, tree().visualRect(place.siblingAtColumn(1)).center());
    settle();
  }

  /// "name | type | size | value".
  static std::string textOf(const QModelIndex& line) {
    QStringList cells;
    for (int column = 0; column < 4; ++column) cells << line.siblingAtColumn(column).data().toString();
    return cells.join(" | ").toStdString();
  }
  std::string chosenName() { return tree().currentIndex().siblingAtColumn(0).data().toString().toStdString(); }

  /// Empty if it is hidden.
  std::string label(const char* name) {
    return find<QLabel>(name).isVisible() ? find<QLabel>(name).text().toStdString() : "";
  }

  /// Those on offer, with the current one in brackets.
  std::string tabs() {
    const auto& bar = find<QTabBar>("valueTabs");
    QStringList titles;
    for (int tab = 0; tab < bar.count(); ++tab) {
      if (bar.isTabVisible(tab))
        titles << (tab == bar.currentIndex() ? '[' + bar.tabText(tab) + ']' : bar.tabText(tab));
    }
    return titles.join(' ').toStdString();
  }

  void clickTab(const QString& title) {
    auto& bar = find<QTabBar>("valueTabs");
    for (int tab = 0; tab < bar.count(); ++tab) {
      if (bar.tabText(tab) == title) QTest::mouseClick(&bar, Qt::LeftButton, {}, bar.tabRect(tab).center());
    }
    settle();
  }

  void goTo(std::uint64_t record) {
    workspace().browsing.goToRecord(record);
    settle();
  }

  void perform(const char* action) {
    trigger(action);
    settle();
  }
};

}  // namespace rs::test
