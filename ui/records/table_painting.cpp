#include "ui/records/table_painting.h"

#include <QPainter>

#include "core/project/tags.h"
#include "ui/document/browsing.h"
#include "ui/document/sorting.h"
#include "ui/document/strings.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/theme.h"
#include "ui/widgets/thumbnail_painting.h"

namespace rs {
namespace {

constexpr int kMarkSide = 14;

bool isSelectedLine(const Browsing& browsing, const TableModel& model, int line) {
  const auto row = model.rowAt(line);
  if (!row) return false;
  if (row->gap != nullptr) return browsing.currentRow() == model.top() + line;
  return browsing.isSelected(row->record);
}

}  // namespace

CellDelegate::CellDelegate(const Browsing& browsing, const TableModel& model, QObject* parent)
    : QStyledItemDelegate(parent), browsing_(browsing), model_(model) {}

void CellDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const {
  const std::uint64_t row = model_.top() + index.row();
  const std::optional<Cell> cell = model_.cellAt(index);
  const QColor highlight = option.palette.color(QPalette::Highlight);
  QColor ground = option.palette.color(row % 2 == 0 ? QPalette::Base : QPalette::AlternateBase);
  const FindingMark mark = model_.markAt(index);
  if (mark) ground = tinted(severityColour(mark.severity()));
  if (cell && !cell->problem.isEmpty()) ground = tinted(cellColour(*cell));
  painter->save();
  painter->fillRect(option.rect, ground);
  if (isSelectedLine(browsing_, model_, index.row())) {
    painter->fillRect(option.rect, selectionTint());
  }
  if (mark)
    painter->fillRect(QRect(option.rect.topLeft(), QSize(3, option.rect.height())), severityColour(mark.severity()));
  if (cell && model_.columns()[index.column()].columnName() == ColumnName{kTagsColumn, true} &&
      model_.bannerAt(index.row()).text.isEmpty()) {
    paintTagChip(*painter, option.rect.adjusted(2, 4, -2, -4), cell->text);
  } else if (cell) {
    const QRect area = option.rect.adjusted(kCellPadding, 0, -kCellPadding, 0);
    painter->setFont(cellFont(*cell, option.font));
    painter->setPen(cellColour(*cell));
    painter->drawText(area, static_cast<int>(Qt::AlignVCenter | (cell->number ? Qt::AlignRight : Qt::AlignLeft)),
                      painter->fontMetrics().elidedText(alignedText(*cell), Qt::ElideRight, area.width()));
  }
  if (browsing_.currentRow() == row) {
    painter->setPen(highlight);
    painter->drawLine(option.rect.topLeft(), option.rect.topRight());
    painter->drawLine(option.rect.bottomLeft(), option.rect.bottomRight());
  }
  painter->restore();
}

TitleHeader::TitleHeader(const Sorting& sorting, const TableModel& model)
    : QHeaderView(Qt::Horizontal), sorting_(sorting), model_(model) {
  setSectionsClickable(true);
}

QString TitleHeader::arrowOf(int column) const {
  const std::optional<SortKey>& key = sorting_.key();
  if (!key || column >= model_.columnCount() || key->column != model_.columns()[column].columnName()) return {};
  return key->descending ? " ↓" : " ↑";
}

QSize TitleHeader::sectionSizeFromContents(int column) const {
  return QHeaderView::sectionSizeFromContents(column) +
         QSize(
             fontMetrics().horizontalAdvance(model_.shortTitle(column) + arrowOf(column) + "  ") -
                 fontMetrics().horizontalAdvance(model_.headerData(column, Qt::Horizontal, Qt::DisplayRole).toString()),
             0);
}

void TitleHeader::initStyleOptionForIndex(QStyleOptionHeader* option, int column) const {
  QHeaderView::initStyleOptionForIndex(option, column);
  option->text = "\u2002" + model_.shortTitle(column) + arrowOf(column) + "\u00A0";
}

NumberHeader::NumberHeader(const Document& document, const Browsing& browsing, const TableModel& model)
    : QHeaderView(Qt::Vertical), document_(document), browsing_(browsing), model_(model) {
  setSectionResizeMode(Fixed);
}

QSize NumberHeader::sizeHint() const {
  const DatasetPtr& dataset = document_.dataset();
  const std::uint64_t widest = std::max<std::uint64_t>(dataset ? dataset->recordCount() : 0, 999);
  const bool namesFiles = dataset && dataset->numberedRecords() < dataset->recordCount();
  const std::string label = (namesFiles ? std::to_string(dataset->shards().size()) + ':' : "") + grouped(widest);
  return {fontMetrics().horizontalAdvance(qt(label)) + 2 * kCellPadding + kMarkSide + thumbnailWidth(),
          defaultSectionSize()};
}

void NumberHeader::paintSection(QPainter* painter, const QRect& rect, int line) const {
  const bool selected = isSelectedLine(browsing_, model_, line);
  painter->fillRect(rect, palette().color(selected ? QPalette::Highlight : QPalette::Window));
  painter->setPen(selected ? palette().color(QPalette::HighlightedText) : mutedColour());
  if (const Thumbnail* thumbnail = model_.hasThumbnails() ? model_.thumbnailAt(line) : nullptr;
      thumbnail != nullptr && !thumbnail->image.isNull())
    paintThumbnail(*painter, rect.adjusted(rect.width() - thumbnailWidth(), 1, -2, -1), thumbnail->image);
  painter->drawText(rect.adjusted(0, 0, -kCellPadding - thumbnailWidth(), 0), Qt::AlignRight | Qt::AlignVCenter,
                    model_.headerData(line, Qt::Vertical, Qt::DisplayRole).toString());
  if (const FindingMark mark = model_.markAt(line)) {
    severityIcon(mark.severity())
        .paint(painter, {rect.left() + 4, rect.center().y() - kMarkSide / 2 + 1, kMarkSide, kMarkSide}, Qt::AlignCenter,
               selected ? QIcon::Selected : QIcon::Normal);
  }
}

int NumberHeader::thumbnailWidth() const {
  return model_.hasThumbnails() ? defaultSectionSize() * 3 / 2 : 0;
}

QString alignedText(const Cell& cell) {
  constexpr qsizetype kDecimals = 4;
  if (!cell.number || cell.exact.isEmpty() || !cell.exact.contains('.') || cell.text.contains('e') ||
      cell.text.contains(' '))
    return cell.text;
  // Spaces as wide as a point and as a digit.
  const qsizetype point = cell.text.indexOf('.');
  const qsizetype decimals = point < 0 ? 0 : cell.text.size() - point - 1;
  return cell.text + (point < 0 ? "\u2008" : "") + QString(std::max<qsizetype>(0, kDecimals - decimals), u'\u2007');
}

}  // namespace rs
