// How the record table's cells and numbers are drawn. Selection comes from `Browsing`, not from Qt. UI thread only.
#pragma once

#include <QHeaderView>
#include <QStyledItemDelegate>

#include "ui/document/fwd.h"
#include "ui/records/table_model.h"

namespace rs {

inline constexpr int kCellPadding = 8;

class CellDelegate : public QStyledItemDelegate {
 public:
  CellDelegate(const Browsing& browsing, const TableModel& model, QObject* parent);

  void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override;

 private:
  const Browsing& browsing_;
  const TableModel& model_;
};

/// The columns' titles, in line with their cells, and with an arrow on the one that the list is sorted by.
class TitleHeader : public QHeaderView {
 public:
  TitleHeader(const Sorting& sorting, const TableModel& model);

 protected:
  [[nodiscard]] QSize sectionSizeFromContents(int column) const override;
  void initStyleOptionForIndex(QStyleOptionHeader* option, int column) const override;

 private:
  [[nodiscard]] QString arrowOf(int column) const;

  const Sorting& sorting_;
  const TableModel& model_;
};

/// The records' numbers, which stay in view however far the columns scroll.
class NumberHeader : public QHeaderView {
 public:
  NumberHeader(const Document& document, const Browsing& browsing, const TableModel& model);

  [[nodiscard]] QSize sizeHint() const override;

 protected:
  void paintSection(QPainter* painter, const QRect& rect, int line) const override;

 private:
  /// The thumbnail stands here, so that it stays when the columns scroll.
  [[nodiscard]] int thumbnailWidth() const;

  const Document& document_;
  const Browsing& browsing_;
  const TableModel& model_;
};

/// Padded so that the points of a column of floats line up.
QString alignedText(const Cell& cell);

}  // namespace rs
