// How the record table's cells and numbers are drawn. Selection comes from the workspace, not from Qt. UI thread only.
#pragma once

#include <QHeaderView>
#include <QStyledItemDelegate>

#include "ui/records/table_model.h"

namespace rs {

inline constexpr int kCellPadding = 8;

class CellDelegate : public QStyledItemDelegate {
 public:
  CellDelegate(const Workspace& workspace, const TableModel& model, QObject* parent);

  void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override;

 private:
  const Workspace& workspace_;
  const TableModel& model_;
};

/// The columns' titles, in line with their cells, and with an arrow on the one that the list is sorted by.
class TitleHeader : public QHeaderView {
 public:
  TitleHeader(const Workspace& workspace, const TableModel& model);

 protected:
  [[nodiscard]] QSize sectionSizeFromContents(int column) const override;
  void initStyleOptionForIndex(QStyleOptionHeader* option, int column) const override;

 private:
  [[nodiscard]] QString arrowOf(int column) const;

  const Workspace& workspace_;
  const TableModel& model_;
};

/// The records' numbers, which stay in view however far the columns scroll.
class NumberHeader : public QHeaderView {
 public:
  NumberHeader(const Workspace& workspace, const TableModel& model);

  [[nodiscard]] QSize sizeHint() const override;

 protected:
  void paintSection(QPainter* painter, const QRect& rect, int line) const override;

 private:
  const Workspace& workspace_;
  const TableModel& model_;
};

}  // namespace rs
