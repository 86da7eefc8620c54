#include "ui/records/record_table.h"

#include <QContextMenuEvent>
#include <QGuiApplication>
#include <QPainter>
#include <QScopedValueRollback>

#include "ui/controls/row_input.h"
#include "ui/document/column_layout.h"
#include "ui/document/current_record.h"
#include "ui/records/table_painting.h"
#include "ui/widgets/labels.h"
#include "ui/widgets/layouts.h"
#include "ui/widgets/theme.h"

namespace rs {

RecordTable::RecordTable(Document& document, Browsing& browsing, ColumnLayout& columns, Filtering& filtering,
                         Sorting& sorting, CurrentRecord& current, const Annotations& annotations)
    : browsing_(browsing),
      columns_(columns),
      current_(current),
      model_(document, browsing, columns, sorting, annotations) {
  named(this, "records", "Records");
  setHorizontalHeader(new TitleHeader(sorting, model_));
  setVerticalHeader(new NumberHeader(document, browsing, model_));
  setModel(&model_);
  setItemDelegate(new CellDelegate(browsing, model_, this));
  setSelectionMode(NoSelection);
  setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  setHorizontalScrollMode(ScrollPerPixel);
  setAutoScroll(false);
  setShowGrid(false);
  setFrameShape(NoFrame);
  setCornerButtonEnabled(false);
  setTabKeyNavigation(false);
  verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 12);
  verticalHeader()->setSectionsClickable(true);
  horizontalHeader()->setTextElideMode(Qt::ElideMiddle);
  horizontalHeader()->setMinimumSectionSize(1);
  horizontalHeader()->setStretchLastSection(true);
  horizontalHeader()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
  menus_ = new TableMenus(document, browsing, columns, filtering, sorting, current, model_, *this);

  connect(&columns, &ColumnLayout::broughtToFront, this, [this] { horizontalScrollBar()->setValue(0); });
  connect(scrollBar_, &LongScrollBar::topChanged, this, &RecordTable::slide);
  connect(&browsing, &Browsing::rowsChanged, this, &RecordTable::slide);
  connect(&browsing, &Browsing::currentChanged, this, &RecordTable::revealCurrent);
  connect(&browsing, &Browsing::selectionChanged, this, &RecordTable::repaintAll);
  connect(&document, &Document::reset, this, [this] { widths_.clear(); });
  connect(&columns, &ColumnLayout::widthsForgotten, this, [this] {
    widths_.clear();
    restoreColumns();
    fitColumns();
  });
  connect(&model_, &TableModel::modelReset, this, &RecordTable::restoreColumns);
  // With no rows, no cell arrives to trigger fitting the columns.
  connect(&model_, &TableModel::modelReset, this, &RecordTable::fitColumns, Qt::QueuedConnection);
  connect(&model_, &TableModel::dataChanged, this, [this] {
    spanBanners();
    fitColumns();
    revealKey();
  });
  connect(&current, &CurrentRecord::keyChanged, this, [this] {
    keyAwaitsReveal_ = true;
    revealKey();
  });
  connect(horizontalScrollBar(), &QScrollBar::valueChanged, this, &RecordTable::fitColumns, Qt::QueuedConnection);
  connect(horizontalHeader(), &QHeaderView::sectionResized, this, [this](int column, int /*before*/, int width) {
    if (fitting_ || QGuiApplication::mouseButtons() == Qt::NoButton || !horizontalHeader()->underMouse()) return;
    widths_[model_.columns()[column]] = width;
    if (const auto name = model_.columns()[column].columnName()) columns_.setWidth(*name, width);
  });
  connect(
      horizontalHeader(), &QHeaderView::sectionClicked, this,
      [this](int column) {
        if (model_.columns()[column].kind == TableColumn::Kind::Filler) columns_.unfold();
      },
      Qt::QueuedConnection);
  connect(&model_, &TableModel::modelReset, this, &RecordTable::updateGeometries, Qt::QueuedConnection);
  connect(verticalHeader(), &QHeaderView::sectionPressed, this, [this](int line) {
    browsing_.choose(model_.top() + line, choiceForClick(QGuiApplication::keyboardModifiers()));
  });
}

int RecordTable::wholeLines() const {
  return std::max(1, viewport()->height() / verticalHeader()->defaultSectionSize());
}

void RecordTable::slide() {
  scrollBar_->setLines(browsing_.rows().size(), wholeLines());
  const auto side = static_cast<int>(verticalHeader()->defaultSectionSize() * 1.5 * devicePixelRatioF());
  model_.slideTo(scrollBar_->top(), wholeLines() + 1, side);
  if (verticalHeader()->width() != verticalHeader()->sizeHint().width()) updateGeometries();
  repaintAll();
}

void RecordTable::revealCurrent() {
  if (const auto row = browsing_.currentRow()) {
    scrollBar_->reveal(*row);
    // Screen readers follow Qt's own current index.
    selectionModel()->setCurrentIndex(model_.index(static_cast<int>(*row - model_.top()), 0),
                                      QItemSelectionModel::NoUpdate);
  }
  repaintAll();
}

/// Waits for cells, because they decide how wide the columns before it are.
void RecordTable::revealKey() {
  if (!keyAwaitsReveal_ || !isVisible()) return;
  const int column = keyColumn();
  if (column >= 0 && (model_.rowCount() == 0 || (!model_.cellAt(model_.index(0, column)) && !model_.skipsColumns())))
    return;
  keyAwaitsReveal_ = false;
  const auto isInView = [&] {
    const int left = columnViewportPosition(column);
    return left + columnWidth(column) > 0 && left + columnWidth(column) / 2 < viewport()->width();
  };
  // Columns widen as they come into view, and push it out again.
  for (int tries = 0; column >= 0 && tries < 8 && !isInView(); ++tries) {
    updateGeometries();
    horizontalScrollBar()->setValue(horizontalHeader()->sectionPosition(column));
    fitColumns();
  }
}

void RecordTable::repaintAll() {
  viewport()->update();
  verticalHeader()->viewport()->update();
}

std::optional<int> RecordTable::chosenWidth(const TableColumn& column) const {
  const auto name = column.columnName();
  return name ? columns_.widthOf(*name) : std::nullopt;
}

void RecordTable::restoreColumns() {
  const QScopedValueRollback guard(fitting_, true);
  // With updates on, the header lays out every column again for each width that is set.
  horizontalHeader()->setUpdatesEnabled(false);
  for (int column = 0; column < model_.columnCount(); ++column) {
    const auto known = widths_.find(model_.columns()[column]);
    setColumnWidth(column, chosenWidth(model_.columns()[column]).value_or(known != widths_.end() ? known->second : 20));
  }
  horizontalHeader()->setUpdatesEnabled(true);
}

void RecordTable::fitColumns() {
  // No column is narrower than this, unless it was dragged so.
  constexpr int kNarrowest = 20;
  const int leftmost = std::max(0, columnAt(0));
  model_.showColumns(leftmost, std::max(leftmost + viewport()->width() / kNarrowest, columnAt(viewport()->width())));
  const QScopedValueRollback guard(fitting_, true);
  const int widest = fontMetrics().averageCharWidth() * 34;
  const int first = std::max(0, horizontalHeader()->visualIndexAt(0));
  for (int place = first; place < model_.columnCount(); ++place) {
    const int column = horizontalHeader()->logicalIndex(place);
    if (columnViewportPosition(column) > viewport()->width()) break;
    const TableColumn& identity = model_.columns()[column];
    if (chosenWidth(identity) || (identity.kind == TableColumn::Kind::Filler && columns_.folded().empty())) continue;
    int& width = widths_[identity];
    if (identity.kind == TableColumn::Kind::Thumbnail && width != 0) continue;
    int wanted =
        identity.kind == TableColumn::Kind::Thumbnail ? 1 : horizontalHeader()->sectionSizeHint(column) + kCellPadding;
    for (int line = 0; line < model_.rowCount() && std::max(width, wanted) < widest; ++line) {
      const auto cell = model_.bannerAt(line).text.isEmpty() ? model_.cellAt(model_.index(line, column)) : std::nullopt;
      if (cell) wanted = std::max(wanted, fontMetrics().horizontalAdvance(alignedText(*cell)) + 2 * kCellPadding + 2);
    }
    width = std::max(width, std::min(wanted, widest));
    setColumnWidth(column, width);
  }
}

void RecordTable::spanBanners() {
  clearSpans();
  for (int line = 0; line < model_.rowCount() && model_.columnCount() > 1; ++line) {
    if (!model_.bannerAt(line).text.isEmpty())
      setSpan(line, horizontalHeader()->logicalIndex(0), 1, model_.columnCount());
  }
}

void RecordTable::resizeEvent(QResizeEvent* event) {
  QTableView::resizeEvent(event);
  const auto row = browsing_.currentRow();
  const bool wasShown = row && Range{model_.top(), model_.top() + model_.rowCount()}.contains(*row);
  slide();
  if (wasShown) revealCurrent();
}

void RecordTable::wheelEvent(QWheelEvent* event) {
  const QPoint turn = event->angleDelta();
  if (event->modifiers().testFlag(Qt::ShiftModifier) || std::abs(turn.x()) > std::abs(turn.y())) {
    horizontalScrollBar()->setValue(horizontalScrollBar()->value() - (turn.x() + turn.y()) / 2);
  } else {
    scrollBar_->turnWheel(*event);
  }
}

int RecordTable::keyColumn() const {
  const std::optional<std::string>& key = current_.key();
  const std::vector<TableColumn>& columns = model_.columns();
  const auto found = key ? std::ranges::find(columns, TableColumn{TableColumn::Kind::Feature, *key}) : columns.end();
  return found == columns.end() ? -1 : static_cast<int>(found - columns.begin());
}

/// Left and right move from feature to feature.
void RecordTable::stepKey(int step) {
  const std::vector<TableColumn>& columns = model_.columns();
  for (int column = keyColumn() + step; column >= 0 && column < model_.columnCount(); column += step) {
    if (columns[column].kind != TableColumn::Kind::Feature) continue;
    current_.setKey(columns[column].name);
    scrollTo(model_.index(0, column));
    return;
  }
  if (step < 0) horizontalScrollBar()->setValue(0);
}

void RecordTable::keyPressEvent(QKeyEvent* event) {
  const bool sideways = event->key() == Qt::Key_Left || event->key() == Qt::Key_Right;
  if (sideways && event->modifiers() == Qt::NoModifier) {
    stepKey(event->key() == Qt::Key_Left ? -1 : 1);
  } else if (sideways || !moveByKey(browsing_, *event, 1, wholeLines())) {
    event->ignore();
  }
}

void RecordTable::mousePressEvent(QMouseEvent* event) {
  const int line = rowAt(event->pos().y());
  const auto row = model_.rowAt(line);
  if (!row) return;
  const bool keeps = event->button() == Qt::RightButton && browsing_.isSelected(row->record);
  const int column = columnAt(event->pos().x());
  if (column >= 0 && model_.columns()[column].kind == TableColumn::Kind::Feature) {
    current_.setKey(model_.columns()[column].name);
  }
  browsing_.choose(model_.top() + line, keeps ? Browsing::Choice::Keep : choiceForClick(event->modifiers()));
}

void RecordTable::mouseMoveEvent(QMouseEvent* event) {
  const auto current = browsing_.currentRow();
  if (!event->buttons().testFlag(Qt::LeftButton) || event->modifiers() != Qt::NoModifier || !current) return;
  const int y = event->pos().y();
  const std::int64_t line = y < 0 ? -1 : std::min(y / verticalHeader()->defaultSectionSize(), wholeLines());
  const std::uint64_t row = std::max<std::int64_t>(0, static_cast<std::int64_t>(model_.top()) + line);
  if (row != *current) browsing_.choose(row, Browsing::Choice::Extend);
}

void RecordTable::contextMenuEvent(QContextMenuEvent* event) {
  if (event->reason() != QContextMenuEvent::Keyboard) {
    if (rowAt(event->pos().y()) >= 0) menus_->askAboutCell(columnAt(event->pos().x()), event->globalPos());
  } else if (const auto row = browsing_.currentRow()) {
    revealCurrent();
    const QRect cell = visualRect(model_.index(static_cast<int>(*row - model_.top()), std::max(0, keyColumn())));
    menus_->askAboutCell(keyColumn(), viewport()->mapToGlobal(cell.bottomLeft()));
  }
}

void RecordTable::paintEvent(QPaintEvent* event) {
  QTableView::paintEvent(event);
  if (model_.rowCount() > 0) return;
  QPainter painter(viewport());
  painter.setPen(mutedColour());
  painter.drawText(viewport()->rect(), Qt::AlignCenter, browsing_.whyEmpty());
}

QWidget* makeRecordsPanel(Document& document, Browsing& browsing, ColumnLayout& columns, Filtering& filtering,
                          Sorting& sorting, CurrentRecord& current, const Annotations& annotations) {
  auto* table = new RecordTable(document, browsing, columns, filtering, sorting, current, annotations);
  QWidget* panel = widgetOf(hbox({table, table->scrollBar()}));
  panel->setFocusProxy(table);
  return panel;
}

}  // namespace rs

#include "moc_record_table.cpp"
