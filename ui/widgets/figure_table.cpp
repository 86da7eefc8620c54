#include "ui/widgets/figure_table.h"

#include <QApplication>
#include <QClipboard>
#include <QCollator>
#include <QPainter>
#include <QStyledItemDelegate>
#include <numeric>

#include "core/base/csv.h"
#include "core/profile/describe.h"
#include "ui/document/strings.h"
#include "ui/widgets/theme.h"

namespace rs {

FigureCell FigureCell::ofCount(std::uint64_t count) {
  return {qt(grouped(count)), static_cast<double>(count), QString::number(count)};
}

FigureCell FigureCell::ofNumber(const Scalar& value) {
  return {qt(roughText(value)), static_cast<double>(numberOf(value).value_or(-HUGE_VALL)), qt(exactText(value))};
}

FigureCell FigureCell::ofShare(const std::optional<double>& share) {
  if (!share) return {"–", -1.0};
  return {qt(percentText(*share)), share, qt(shortest(*share))};
}

class FigureTable::Model : public QAbstractTableModel {
 public:
  using QAbstractTableModel::QAbstractTableModel;

  void set(QStringList titles, std::vector<FigureRow> rows) {
    beginResetModel();
    titles_ = std::move(titles);
    rows_ = std::move(rows);
    order_.resize(rows_.size());
    std::iota(order_.begin(), order_.end(), 0);
    scale = {HUGE_VAL, -HUGE_VAL};
    for (const FigureRow& row : rows_) {
      if (row.spread) scale = {std::min(scale.first, row.spread->boxLow), std::max(scale.second, row.spread->boxHigh)};
    }
    // Far ends would squeeze the boxes, so they run off the scale.
    const auto [low, high] = scale;
    for (const FigureRow& row : rows_) {
      const double room = high > low ? high - low : HUGE_VAL;
      if (row.spread)
        scale = {std::min(scale.first, std::max(row.spread->low, low - room)),
                 std::max(scale.second, std::min(row.spread->high, high + room))};
    }
    endResetModel();
  }

  [[nodiscard]] std::size_t placeOf(const QModelIndex& index) const { return order_[index.row()]; }
  [[nodiscard]] const FigureRow& rowAt(const QModelIndex& index) const { return rows_[placeOf(index)]; }
  [[nodiscard]] int rowCount(const QModelIndex& parent) const override {
    return parent.isValid() ? 0 : static_cast<int>(rows_.size());
  }
  [[nodiscard]] int columnCount(const QModelIndex& /*parent*/) const override {
    return static_cast<int>(titles_.size());
  }

  [[nodiscard]] QVariant headerData(int section, Qt::Orientation /*orientation*/, int role) const override {
    const bool isNumber = !rows_.empty() && section < std::ssize(rows_[0].cells) && rows_[0].cells[section].number;
    if (role == Qt::TextAlignmentRole)
      return static_cast<int>(Qt::AlignVCenter | (isNumber ? Qt::AlignRight : Qt::AlignLeft));
    return role == Qt::DisplayRole ? titles_.value(section) : QVariant();
  }

  [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override {
    const FigureRow& row = rowAt(index);
    if (index.column() >= std::ssize(row.cells))
      return role == Qt::ToolTipRole && row.spread ? tooltip(row.spread->meaning) : QVariant();
    const FigureCell& cell = row.cells[index.column()];
    if (role == Qt::DisplayRole) return cell.text;
    if (role == Qt::ToolTipRole) return tooltip(cell.exact.isEmpty() ? cell.text : cell.exact);
    return role == Qt::TextAlignmentRole && cell.number ? static_cast<int>(Qt::AlignRight | Qt::AlignVCenter)
                                                        : QVariant();
  }

  /// Text keeps the order that it was given in.
  void sort(int column, Qt::SortOrder direction) override {
    const auto rank = [&](std::size_t place) {
      const FigureRow& row = rows_[place];
      const auto given = static_cast<double>(place);
      if (column < 0) return given;
      const double value = column < std::ssize(row.cells) ? row.cells[column].number.value_or(given)
                                                          : row.spread.value_or(Spread()).mark;
      return std::isnan(value) ? HUGE_VAL : direction == Qt::AscendingOrder ? value : -value;
    };
    beginResetModel();
    const auto isText = [column](const FigureRow& row) {
      return column >= 0 && column < std::ssize(row.cells) && !row.cells[column].number;
    };
    if (std::ranges::all_of(rows_, isText)) {
      QCollator words;
      words.setNumericMode(true);
      std::ranges::stable_sort(order_, [&](std::size_t one, std::size_t other) {
        return words.compare(rows_[one].cells[column].text, rows_[other].cells[column].text) *
                   (direction == Qt::AscendingOrder ? 1 : -1) <
               0;
      });
    } else {
      std::ranges::stable_sort(order_, {}, rank);
    }
    endResetModel();
  }

  [[nodiscard]] QString asText() const {
    QStringList lines{titles_.join('\t')};
    for (const std::size_t place : order_) {
      QStringList cells;
      for (const FigureCell& cell : rows_[place].cells)
        cells << (cell.number ? cell.exact : qt(csvText(cell.text.toStdString())));
      lines << cells.join('\t');
    }
    return lines.join('\n') + '\n';
  }

  std::pair<double, double> scale;

 private:
  QStringList titles_;
  std::vector<FigureRow> rows_;
  std::vector<std::size_t> order_;
};

class FigureTable::SpreadDelegate : public QStyledItemDelegate {
 public:
  explicit SpreadDelegate(Model* model) : QStyledItemDelegate(model), model_(*model) {}

  [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override {
    return {std::min(QStyledItemDelegate::sizeHint(option, index).width() + 14, 300), option.fontMetrics.height() + 6};
  }

  void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
    QStyledItemDelegate::paint(painter, option, index);
    const FigureRow& row = model_.rowAt(index);
    if (!row.spread || index.column() < std::ssize(row.cells)) return;
    const QRectF area = QRectF(option.rect).adjusted(12, 5, -12, -5);
    const auto x = [&, scale = model_.scale](double value) {
      return area.left() +
             area.width() * (scale.second > scale.first
                                 ? std::clamp((value - scale.first) / (scale.second - scale.first), 0.0, 1.0)
                                 : 0.5);
    };
    const QColor ink = option.state.testFlag(QStyle::State_Selected) ? option.palette.color(QPalette::HighlightedText)
                                                                     : seriesColour(0);
    painter->fillRect(QRectF(QPointF(x(row.spread->low), area.center().y() - 0.5),
                             QPointF(x(row.spread->high), area.center().y() + 0.5)),
                      ink);
    painter->fillRect(
        QRectF(QPointF(x(row.spread->boxLow), area.top() + 1), QPointF(x(row.spread->boxHigh), area.bottom() - 1)),
        translucent(ink, 110));
    painter->fillRect(QRectF(x(row.spread->mark) - 1, area.top() - 1, 2, area.height() + 2), ink);
  }

 private:
  const Model& model_;
};

FigureTable::FigureTable() : model_(new Model(this)) {
  setModel(model_);
  setItemDelegate(new SpreadDelegate(model_));
  setRootIsDecorated(false);
  setUniformRowHeights(true);
  setAlternatingRowColors(true);
  setAllColumnsShowFocus(true);
  setFrameShape(QFrame::NoFrame);
  setSortingEnabled(true);
  viewport()->setCursor(Qt::PointingHandCursor);
  header()->setSectionsMovable(false);
  header()->setResizeContentsPrecision(100);
  for (const auto signal : {&QTreeView::clicked, &QTreeView::activated}) {
    connect(this, signal, this, [this](const QModelIndex& index) {
      // A click may both click and activate; by the second, the list has taken this table's place.
      if (isVisible()) emit chosen(model_->placeOf(index));
    });
  }
}

void FigureTable::setRows(QStringList titles, std::vector<FigureRow> rows) {
  const bool hasSpread = std::ranges::any_of(rows, [](const FigureRow& row) { return row.spread.has_value(); });
  // The last column takes what room is left.
  if (!hasSpread) titles << "";
  header()->setSortIndicator(-1, Qt::AscendingOrder);
  model_->set(std::move(titles), std::move(rows));
  for (int column = 0; column < header()->count(); ++column) resizeColumnToContents(column);
}

void FigureTable::keyPressEvent(QKeyEvent* event) {
  if (event->matches(QKeySequence::Copy)) return QApplication::clipboard()->setText(model_->asText());
  QTreeView::keyPressEvent(event);
}

}  // namespace rs

#include "moc_figure_table.cpp"
