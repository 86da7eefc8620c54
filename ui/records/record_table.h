// The Records tab: a line for each record or gap, and a column for each feature. UI thread only.
#pragma once

#include <QTableView>
#include <map>

#include "ui/document/fwd.h"
#include "ui/records/table_menus.h"
#include "ui/records/table_model.h"
#include "ui/widgets/long_scroll_bar.h"

namespace rs {

/// Qt's view only lays out the lines on screen. Scrolling, the current row and the selection are ours, in 64 bits.
class RecordTable : public QTableView {
  Q_OBJECT

 public:
  RecordTable(Document& document, Browsing& browsing, ColumnLayout& columns, Filtering& filtering, Sorting& sorting,
              CurrentRecord& current, const Annotations& annotations);

  /// Not a child of this widget: place it beside the table.
  [[nodiscard]] LongScrollBar* scrollBar() const { return scrollBar_; }

 protected:
  void resizeEvent(QResizeEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

  void mousePressEvent(QMouseEvent* event) override;
  /// The second click on a recent dataset must not choose a row of it.
  void mouseDoubleClickEvent(QMouseEvent* /*event*/) override {}
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* /*event*/) override {}
  void contextMenuEvent(QContextMenuEvent* event) override;
  void paintEvent(QPaintEvent* event) override;

 private:
  void slide();
  void revealCurrent();
  void revealKey();
  void repaintAll();
  [[nodiscard]] std::optional<int> chosenWidth(const TableColumn& column) const;
  void restoreColumns();
  void fitColumns();
  void spanBanners();
  void stepKey(int step);
  /// The column of the feature that was chosen last; -1 if it has none.
  [[nodiscard]] int keyColumn() const;
  [[nodiscard]] int wholeLines() const;

  Browsing& browsing_;
  ColumnLayout& columns_;
  CurrentRecord& current_;
  TableModel model_;
  LongScrollBar* scrollBar_ = new LongScrollBar;
  TableMenus* menus_ = nullptr;
  /// Columns that the user has not sized widen to fit what comes into view.
  std::map<TableColumn, int> widths_;
  bool fitting_ = false;
  bool keyAwaitsReveal_ = false;
};

QWidget* makeRecordsPanel(Document& document, Browsing& browsing, ColumnLayout& columns, Filtering& filtering,
                          Sorting& sorting, CurrentRecord& current, const Annotations& annotations);

}  // namespace rs
