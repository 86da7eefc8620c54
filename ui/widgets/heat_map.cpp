#include "ui/widgets/heat_map.h"

#include <QToolTip>

#include "ui/document/strings.h"
#include "ui/widgets/theme.h"

namespace rs {

HeatMap::HeatMap() {
  setFocusPolicy(Qt::StrongFocus);
  setBackgroundRole(QPalette::Base);
  setAutoFillBackground(true);
  setMinimumSize(240, 160);
}

void HeatMap::setCells(HeatCells cells) {
  cells_ = std::move(cells);
  chosen_.reset();
  rowTitleWidth_ = 0;
  for (const QString& title : cells_.rows.mid(0, 500))
    rowTitleWidth_ = std::clamp(fontMetrics().horizontalAdvance(title) + 2, rowTitleWidth_, 160);
  update();
}

QRectF HeatMap::gridArea() const {
  const int line = fontMetrics().height();
  return QRectF(rect()).adjusted(rowTitleWidth_ + line + 16, 10, -12, -2 * line - 12);
}

QRectF HeatMap::rectOf(std::size_t cell) const {
  const QRectF area = gridArea();
  const QSizeF size(area.width() / static_cast<double>(cells_.columns.size()),
                    area.height() / static_cast<double>(cells_.rows.size()));
  return {{area.left() + cells_.cells[cell].column * size.width(),
           area.bottom() - (cells_.cells[cell].row + 1) * size.height()},
          size};
}

std::optional<std::size_t> HeatMap::cellAt(QPoint place) const {
  for (std::size_t cell = 0; cell < cells_.cells.size(); ++cell) {
    if (rectOf(cell).contains(place)) return cell;
  }
  return std::nullopt;
}

void HeatMap::paintEvent(QPaintEvent* /*event*/) {
  if (cells_.cells.empty()) return;
  QPainter painter(this);
  const auto level = [this](const HeatCells::Cell& cell) {
    return cells_.logarithmic ? std::log(cell.value) : cell.value;
  };
  const auto [lowest, highest] = std::ranges::minmax_element(cells_.cells, {}, level);
  const double range = level(*highest) - level(*lowest);
  for (std::size_t place = 0; const HeatCells::Cell& cell : cells_.cells) {
    const QRectF area = rectOf(place++);
    const double share = range > 0 ? (level(cell) - level(*lowest)) / range : 1;
    const bool hasText =
        area.height() >= fontMetrics().height() && area.width() >= fontMetrics().horizontalAdvance(cell.text) + 4;
    painter.fillRect(hasText ? area.adjusted(1, 1, 0, 0) : area,
                     translucent(seriesColour(0), static_cast<int>(35 + 220 * share)));
    painter.setPen(share > 0.65 ? QColor(isDarkTheme() ? Qt::black : Qt::white) : palette().color(QPalette::Text));
    if (hasText) painter.drawText(area, Qt::AlignCenter, cell.text);
  }
  painter.setPen(QPen(palette().color(QPalette::Text), 2));
  if (chosen_) painter.drawRect(rectOf(*chosen_));
  paintAxes(painter);
}

void HeatMap::paintAxes(QPainter& painter) const {
  const QRectF area = gridArea();
  const int line = fontMetrics().height();
  painter.setPen(mutedColour());
  painter.drawRect(area);
  const double rowHeight = area.height() / static_cast<double>(cells_.rows.size());
  for (int row = 0; row < cells_.rows.size(); row += static_cast<int>(std::ceil(line / rowHeight))) {
    painter.drawText(QRectF(area.left() - rowTitleWidth_ - 6, area.bottom() - (row + 0.5) * rowHeight - line / 2.0,
                            rowTitleWidth_, line),
                     Qt::AlignRight, fontMetrics().elidedText(cells_.rows[row], Qt::ElideRight, rowTitleWidth_));
  }
  const double columnWidth = area.width() / static_cast<double>(cells_.columns.size());
  const int stride = static_cast<int>(
      std::ceil(std::min(fontMetrics().horizontalAdvance(cells_.columns.back()) + 14, 70) / columnWidth));
  for (int column = 0; column < cells_.columns.size(); column += stride) {
    const double room = stride * columnWidth;
    painter.drawText(QRectF(area.left() + (column + 0.5) * columnWidth - room / 2, area.bottom() + 3, room, line),
                     Qt::AlignHCenter,
                     fontMetrics().elidedText(cells_.columns[column], Qt::ElideRight, static_cast<int>(room) - 2));
  }
  painter.setPen(palette().color(QPalette::Text));
  painter.drawText(QRectF(area.left(), area.bottom() + line + 6, area.width(), line), Qt::AlignHCenter, cells_.xTitle);
  painter.rotate(-90);
  painter.drawText(QRectF(-area.bottom(), 4, area.height(), line), Qt::AlignHCenter, cells_.yTitle);
}

bool HeatMap::event(QEvent* event) {
  if (event->type() != QEvent::ToolTip) return QWidget::event(event);
  const auto* help = static_cast<QHelpEvent*>(event);
  const auto cell = cellAt(help->pos());
  QToolTip::showText(help->globalPos(), cell ? tooltip(cells_.cells[*cell].meaning) : QString(), this);
  return true;
}

void HeatMap::mouseReleaseEvent(QMouseEvent* event) {
  if (const auto cell = cellAt(event->pos()); cell && event->button() == Qt::LeftButton) emit clicked(*cell);
}

void HeatMap::keyPressEvent(QKeyEvent* event) {
  const int key = event->key();
  if (chosen_ && (key == Qt::Key_Return || key == Qt::Key_Enter)) return emit clicked(*chosen_);
  if (cells_.cells.empty() || key < Qt::Key_Left || key > Qt::Key_Down) return event->ignore();
  const std::size_t count = cells_.cells.size();
  chosen_ = chosen_ ? (*chosen_ + (key == Qt::Key_Right || key == Qt::Key_Up ? 1 : count - 1)) % count : 0;
  update();
}

}  // namespace rs

#include "moc_heat_map.cpp"
