// Helpers that drive the Tools tab as a user does.
#pragma once

#include <QApplication>
#include <QClipboard>
#include <QPlainTextEdit>
#include <QTreeView>

#include "tests/support/window/window_test.h"

namespace rs::test {

class ToolsTest : public WindowTest {
 protected:
  /// `age` is absent from records 7 and 150.
  static std::vector<std::string> people() {
    std::vector<std::string> payloads;
    for (int id = 0; id < 200; ++id) {
      Features features{{"id", ints({id})}, {"<b>name", strings({"n" + std::to_string(id)})}};
      if (id != 7 && id != 150) features.emplace_back("age", floats({static_cast<float>(20 + id % 50)}));
      payloads.push_back(example(features));
    }
    return payloads;
  }

  /// Replaces all that is in a box.
  void paste(const char* box, const QString& text) {
    QApplication::clipboard()->setText(text);
    find<QPlainTextEdit>(box).selectAll();
    find<QPlainTextEdit>(box).paste();
    settle();
  }
  void press(const char* button) {
    ASSERT_TRUE(find<QAbstractButton>(button).isVisible()) << button;
    find<QAbstractButton>(button).click();
    settle();
  }
  void clickItem(const char* name, int row) {
    auto& view = find<QAbstractItemView>(name);
    QTest::mouseClick(view.viewport(), Qt::LeftButton, {}, view.visualRect(view.model()->index(row, 0)).center());
    settle();
  }
  std::vector<std::string> column(const char* table, int place) {
    const QAbstractItemModel& model = *find<QTreeView>(table).model();
    std::vector<std::string> cells(model.rowCount());
    for (int row = 0; row < model.rowCount(); ++row)
      cells[row] = model.index(row, place).data().toString().toStdString();
    return cells;
  }
  std::string textOf(const char* label) { return find<QLabel>(label).text().toStdString(); }
  std::vector<std::uint64_t> listed() { return workspace().browsing.rows().records().first(1000); }
  static std::string clipboard() { return QApplication::clipboard()->text().toStdString(); }
};

}  // namespace rs::test
