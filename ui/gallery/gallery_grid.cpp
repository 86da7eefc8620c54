#include "ui/gallery/gallery_grid.h"

#include <QGuiApplication>
#include <QHelpEvent>
#include <QMenu>
#include <QToolTip>

#include "core/profile/describe.h"
#include "ui/controls/record_copier.h"
#include "ui/controls/row_input.h"
#include "ui/document/annotations.h"
#include "ui/document/finding_board.h"
#include "ui/document/labelling.h"
#include "ui/document/marks.h"
#include "ui/document/model_session.h"
#include "ui/document/prediction_text.h"
#include "ui/document/strings.h"
#include "ui/document/tagging.h"
#include "ui/widgets/actions.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/labels.h"
#include "ui/widgets/theme.h"
#include "ui/widgets/thumbnail_painting.h"

namespace rs {
namespace {

constexpr int kTileMargin = 6;

void paintNotice(QPainter& painter, const QRect& area, const Cell& cell) {
  painter.fillRect(area, tinted(cellColour(cell)));
  painter.setPen(cellColour(cell));
  painter.drawText(area.adjusted(4, 4, -4, -4), Qt::AlignCenter | Qt::TextWordWrap, cell.text);
}

void paintBadge(QPainter& painter, const QRect& area, Severity severity) {
  const QRect badge(area.right() - 19, area.top(), 20, 20);
  painter.fillRect(badge, QGuiApplication::palette().base());
  severityIcon(severity).paint(&painter, badge.adjusted(2, 2, -2, -2));
}

}  // namespace

GalleryGrid::GalleryGrid(Document& document, Browsing& browsing, const Annotations& annotations)
    : document_(document),
      browsing_(browsing),
      annotations_(annotations),
      thumbnails_(document, 160 << 20, threadCount(), [this] { arrange(); }) {
  named(this, "gallery", "Gallery");
  setFocusPolicy(Qt::StrongFocus);
  setBackgroundRole(QPalette::Base);
  setAutoFillBackground(true);
  connect(scrollBar_, &LongScrollBar::topChanged, this, &GalleryGrid::arrange);
  connect(&browsing, &Browsing::rowsChanged, this, &GalleryGrid::arrange);
  connect(&browsing, &Browsing::currentChanged, this, &GalleryGrid::revealCurrent);
  connect(&browsing, &Browsing::selectionChanged, this, qOverload<>(&QWidget::update));
  connect(&annotations.model, &ModelSession::resultsChanged, this, &GalleryGrid::arrange);
  connect(&document.project(), &ProjectSession::changed, this, qOverload<>(&QWidget::update));
  connect(&annotations.findings, &FindingBoard::changed, this, qOverload<>(&QWidget::update));
}

void GalleryGrid::setOptions(const ThumbnailOptions& options) {
  const std::uint64_t first = visibleRows().begin;
  side_ = options.side;
  ThumbnailOptions scaled = options;
  scaled.side = static_cast<int>(side_ * devicePixelRatioF());
  thumbnails_.setMaker(
      [scaled](const Record& record, const Readings& readings) { return thumbnailOf(record, readings, scaled); });
  arrange();
  scrollBar_->setTop(first / across());
}

void GalleryGrid::showBoxes(bool shown) {
  boxesShown_ = shown;
  update();
}

bool GalleryGrid::filled() const {
  return std::ranges::all_of(recordsAround(browsing_.rows(), visibleRows(), 0),
                             [this](std::uint64_t record) { return thumbnails_.find(record) != nullptr; });
}

Cell GalleryGrid::predictionCaption(std::uint64_t record) const {
  const ModelResults& results = *annotations_.model.results();
  const RecordResult* result = results.find(record);
  Cell cell = result != nullptr ? predictedCell(results, *result, annotations_.labels.naming()) : Cell();
  if (cell.text.isEmpty() || result->rejected) return cell;
  cell.text.prepend(result->correct == false ? "✗ " : "→ ");
  const ModelResults& others = *annotations_.model.other()->results();
  const RecordResult* other = others.find(record);
  const QString theirs = other != nullptr ? predictedCell(others, *other, annotations_.labels.naming()).text : "";
  if (!theirs.isEmpty() && theirs != cell.text.mid(2)) {
    cell.text += " ≠ " + theirs;
  } else if (result->confidence) {
    cell.text += qt(" (" + scoreText(*result->confidence) + ")");
  }
  return cell;
}

QSize GalleryGrid::tileSize() const {
  const int captions = annotations_.model.hasResults() ? 2 : 1;
  return {side_ + 2 * kTileMargin, side_ + 2 * kTileMargin + captions * fontMetrics().height() + 2};
}

Range GalleryGrid::visibleRows() const {
  const std::uint64_t rows = browsing_.rows().size();
  return {std::min(rows, scrollBar_->top() * across()),
          std::min(rows, (scrollBar_->top() + wholeLines() + 1) * across())};
}

QRect GalleryGrid::tileRect(std::uint64_t row) const {
  const int pitch = width() / across();
  const auto column = static_cast<int>(row % across());
  const auto line = static_cast<int>(row / across() - scrollBar_->top());
  return {QPoint(column * pitch + (pitch - tileSize().width()) / 2, line * tileSize().height()), tileSize()};
}

std::optional<std::uint64_t> GalleryGrid::rowAt(QPoint point) const {
  for (std::uint64_t row = visibleRows().begin; row < visibleRows().end; ++row) {
    if (tileRect(row).contains(point)) return row;
  }
  return std::nullopt;
}

void GalleryGrid::arrange() {
  if (!isVisible()) return;
  const Rows& rows = browsing_.rows();
  scrollBar_->setLines((rows.size() + across() - 1) / across(), wholeLines());
  thumbnails_.want(recordsAround(rows, visibleRows(), std::uint64_t{2} * across()));
  update();
}

void GalleryGrid::revealCurrent() {
  if (const auto row = browsing_.currentRow(); row && isVisible()) scrollBar_->reveal(*row / across());
  update();
}

void GalleryGrid::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  const Range rows = visibleRows();
  for (std::uint64_t row = rows.begin; row < rows.end; ++row) paintTile(painter, row);
  if (rows.size() == 0) {
    painter.setPen(mutedColour());
    painter.drawText(rect(), Qt::AlignCenter, browsing_.whyEmpty());
  }
}

void GalleryGrid::paintTile(QPainter& painter, std::uint64_t row) const {
  const Row content = browsing_.rows().at(row);
  const QRect tile = tileRect(row).adjusted(1, 1, -1, -1);
  const QRect area(tile.left() + kTileMargin - 1, tile.top() + kTileMargin - 1, side_, side_);
  const bool selected = content.gap == nullptr && browsing_.isSelected(content.record);
  if (selected) painter.fillRect(tile, palette().color(QPalette::Highlight));
  if (browsing_.currentRow() == row) {
    painter.setPen(palette().color(QPalette::Highlight));
    painter.drawRect(tile.adjusted(0, 0, -1, -1));
  }
  if (content.gap != nullptr)
    return paintNotice(painter, area, {.text = qt("gap of " + roughSize(content.gap->bytes)), .problem = "gap"});

  const Thumbnail* thumbnail = thumbnails_.find(content.record);
  painter.fillRect(area, palette().color(QPalette::Window));
  if (thumbnail != nullptr) paintPicture(painter, area, *thumbnail);
  if (const FindingMark mark = annotations_.findings.marks().ofRecord(content.record)) {
    paintBadge(painter, area, mark.severity());
    painter.setPen(QPen(severityColour(mark.severity()), 2, Qt::SolidLine, Qt::SquareCap, Qt::MiterJoin));
    painter.drawRect(area);
  }

  if (thumbnail != nullptr)
    paintTagChip(painter, area.adjusted(2, 2, -20, 0), tagsText(document_, thumbnail->fingerprint, TagParts::Names));
  const QColor selectedInk = palette().color(QPalette::HighlightedText);
  QRect caption(area.left(), area.bottom() + 3, side_, fontMetrics().height());
  if (const Cell predicted = predictionCaption(content.record); !predicted.text.isEmpty()) {
    const QRect line = caption.translated(0, caption.height());
    if (!predicted.problem.isEmpty()) painter.fillRect(line, tinted(cellColour(predicted)));
    painter.setPen(selected && predicted.problem.isEmpty() ? selectedInk : cellColour(predicted));
    painter.drawText(line, Qt::AlignCenter, fontMetrics().elidedText(predicted.text, Qt::ElideMiddle, side_));
  }
  const QString number = qt("#" + document_.labelOf(content.record));
  const bool hasCaption = thumbnail != nullptr && !thumbnail->caption.text.isEmpty();
  // Where there is space for only one of them, the caption says more.
  const int numberWidth = fontMetrics().horizontalAdvance(number + " ");
  if (!hasCaption ||
      numberWidth + std::min(fontMetrics().horizontalAdvance(thumbnail->caption.text), side_ / 2) <= side_) {
    painter.setPen(selected ? selectedInk : mutedColour());
    painter.drawText(caption, Qt::AlignLeft, fontMetrics().elidedText(number, Qt::ElideLeft, side_));
    caption.setLeft(caption.left() + numberWidth);
  }
  if (hasCaption) {
    painter.setPen(selected ? selectedInk : cellColour(thumbnail->caption));
    painter.drawText(caption, Qt::AlignRight,
                     fontMetrics().elidedText(thumbnail->caption.text, Qt::ElideRight, caption.width()));
  }
}

void GalleryGrid::paintPicture(QPainter& painter, const QRect& area, const Thumbnail& thumbnail) const {
  if (thumbnail.image.isNull()) {
    return paintNotice(painter, area,
                       thumbnail.problem.isEmpty() ? thumbnail.instead
                                                   : Cell{.text = thumbnail.problem, .problem = thumbnail.problem});
  }
  const QRectF picture = paintThumbnail(painter, area, thumbnail.image);
  painter.save();
  painter.setClipRect(area.adjusted(-kTileMargin + 1, -kTileMargin + 1, kTileMargin - 1, 2));
  const bool hasBadBox = boxesShown_ && !paintBoxes(painter, picture, thumbnail.boxes, 1.5);
  painter.restore();
  if (hasBadBox || !thumbnail.problem.isEmpty())
    paintBadge(painter, area, hasBadBox ? Severity::Warning : Severity::Error);
}

bool GalleryGrid::event(QEvent* event) {
  if (event->type() != QEvent::ToolTip) return QWidget::event(event);
  const auto* help = static_cast<QHelpEvent*>(event);
  const auto row = rowAt(help->pos());
  QStringList lines;
  if (const Row content = row ? browsing_.rows().at(*row) : Row{}; row && content.gap == nullptr) {
    lines << qt("Record " + document_.labelOf(content.record));
    if (const Thumbnail* thumbnail = thumbnails_.find(content.record))
      lines << (thumbnail->image.isNull() ? thumbnail->instead.text : "") << thumbnail->caption.text
            << thumbnail->problem << tagsText(document_, thumbnail->fingerprint, TagParts::Both);
    const Cell predicted = predictionCaption(content.record);
    lines << predicted.text << predicted.problem;
    lines << annotations_.findings.marks().ofRecord(content.record).text();
  }
  QToolTip::showText(help->globalPos(), tooltip(joinNonEmpty(lines, "\n")), this);
  return true;
}

void GalleryGrid::resizeEvent(QResizeEvent* /*event*/) {
  arrange();
  revealCurrent();
}

void GalleryGrid::showEvent(QShowEvent* /*event*/) {
  arrange();
  revealCurrent();
}

void GalleryGrid::wheelEvent(QWheelEvent* event) {
  if (event->modifiers().testFlag(Qt::ControlModifier)) {
    emit zoomAsked(event->angleDelta().y() > 0 ? 1 : -1);
  } else {
    scrollBar_->turnWheel(*event, 1);
  }
}

void GalleryGrid::keyPressEvent(QKeyEvent* event) {
  if (!moveByKey(browsing_, *event, across(), wholeLines())) event->ignore();
}

void GalleryGrid::mousePressEvent(QMouseEvent* event) {
  const auto row = rowAt(event->pos());
  if (!row) return;
  const bool keeps = event->button() == Qt::RightButton && browsing_.isSelected(browsing_.rows().at(*row).record);
  browsing_.choose(*row, keeps ? Browsing::Choice::Keep : choiceForClick(event->modifiers()));
}

void GalleryGrid::contextMenuEvent(QContextMenuEvent* event) {
  if (!browsing_.currentRecord()) return;
  QMenu* menu = makePopupMenu(this, "galleryMenu");
  for (const char* name : {"tag", "tagAs", "present", "export"}) {
    if (auto* action = window()->findChild<QAction*>(name)) menu->addAction(action);
  }
  RecordCopier::offerIn(*menu, *this);
  menu->popup(event->globalPos());
}

}  // namespace rs

#include "moc_gallery_grid.cpp"
