// What a click on the table's header does, and the menus of its header and cells. UI thread only.
#pragma once

#include <QObject>
#include <QTableView>

#include "ui/document/fwd.h"
#include "ui/records/table_model.h"

class QMenu;

namespace rs {

class TableMenus : public QObject {
 public:
  TableMenus(const Document& document, Browsing& browsing, ColumnLayout& columns, Filtering& filtering,
             Sorting& sorting, CurrentRecord& current, const TableModel& model, QTableView& table);

  /// For the current record. The menu appears once that has been read.
  void askAboutCell(int column, QPoint globalPlace);

 private:
  struct Request {
    std::uint64_t record = 0;
    std::optional<ColumnName> column;
    QPoint place;
  };

  [[nodiscard]] std::optional<ColumnName> nameAt(int column) const;
  void sortByClick(int column);
  void followDrag(int column, int from, int to);
  void showHeaderMenu(QPoint place);
  void showCellMenu();
  void addSortChoices(QMenu& menu, const ColumnName& column);
  void addColumnChoices(QMenu& menu, const std::optional<ColumnName>& column);
  void showChooser();

  const Document& document_;
  Browsing& browsing_;
  ColumnLayout& columns_;
  Filtering& filtering_;
  Sorting& sorting_;
  CurrentRecord& current_;
  const TableModel& model_;
  QTableView& table_;
  QAction* choose_;
  QAction* add_;
  std::optional<Request> request_;
  bool undoingDrag_ = false;
};

}  // namespace rs
