#include "ui/widgets/fact_table.h"

#include <QGuiApplication>
#include <QHeaderView>

#include "ui/document/strings.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/theme.h"

namespace rs {

class FactTable::Model : public QAbstractTableModel {
 public:
  Model(std::vector<Column> columns, QObject* parent) : QAbstractTableModel(parent), columns_(std::move(columns)) {
    QPixmap blank(16, 16);
    blank.fill(Qt::transparent);
    noMark_ = blank;
  }

  [[nodiscard]] const std::vector<Column>& columns() const { return columns_; }
  void setRows(std::vector<FactRow> rows) {
    beginResetModel();
    rows_ = std::move(rows);
    endResetModel();
  }

  [[nodiscard]] int rowCount(const QModelIndex& parent) const override {
    return parent.isValid() ? 0 : static_cast<int>(rows_.size());
  }
  [[nodiscard]] int columnCount(const QModelIndex& /*parent*/) const override {
    return static_cast<int>(columns_.size());
  }
  [[nodiscard]] QVariant headerData(int section, Qt::Orientation /*orientation*/, int role) const override {
    return role == Qt::DisplayRole ? columns_[section].title : QVariant();
  }

  [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override {
    const FactRow& row = rows_[index.row()];
    if (role == Qt::DisplayRole) return row.cells.value(index.column());
    if (role == Qt::ToolTipRole) return tooltip(row.cells.value(index.column()));
    if (role == Qt::DecorationRole && index.column() == 0) return row.severity ? severityIcon(*row.severity) : noMark_;
    if (role == Qt::SizeHintRole) return QSize(0, QFontMetrics(QGuiApplication::font()).height() + 8);
    if (role != Qt::ForegroundRole) return {};
    if (row.linked && index.column() == std::ssize(columns_) - 1) return QGuiApplication::palette().link();
    return row.muted ? mutedColour() : QVariant();
  }

 private:
  std::vector<Column> columns_;
  std::vector<FactRow> rows_;
  QIcon noMark_;
};

FactTable::FactTable(std::vector<Column> columns) : model_(new Model(std::move(columns), this)) {
  setModel(model_);
  setRootIsDecorated(false);
  setUniformRowHeights(true);
  setAlternatingRowColors(true);
  setAllColumnsShowFocus(true);
  setFrameShape(QFrame::NoFrame);
  header()->setSectionsMovable(false);
}

void FactTable::setRows(std::vector<FactRow> rows) {
  model_->setRows(std::move(rows));
}

void FactTable::resizeEvent(QResizeEvent* event) {
  QTreeView::resizeEvent(event);
  int total = 0;
  for (const Column& column : model_->columns()) total += column.weight;
  for (int place = 0; const Column& column : model_->columns())
    setColumnWidth(place++, viewport()->width() * column.weight / total);
}

}  // namespace rs
