#include "ui/widgets/thumbnail_painting.h"

#include <algorithm>
#include <cmath>

#include "ui/document/strings.h"
#include "ui/widgets/theme.h"

namespace rs {
namespace {

bool isFaulty(const Box& box) {
  return box.outOfRange || box.inverted;
}

QColor colourOfBox(const Box& box) {
  return isFaulty(box) ? severityColour(Severity::Error) : seriesColour(box.object.id.value_or(0));
}

/// Null for a box with a side that is no number.
std::optional<QRectF> frameOfBox(const Box& box, const QRectF& picture) {
  if (!std::isfinite(box.left + box.top + box.right + box.bottom)) return std::nullopt;
  const auto at = [&](double x, double y) {
    return picture.topLeft() +
           QPointF(std::clamp(x, -1.0, 2.0) * picture.width(), std::clamp(y, -1.0, 2.0) * picture.height());
  };
  return QRectF(at(box.left, box.top), at(box.right, box.bottom)).normalized();
}

}  // namespace

QRect paintThumbnail(QPainter& painter, const QRect& area, const QImage& image) {
  QRect target(QPoint(), image.size().scaled(area.size(), Qt::KeepAspectRatio).expandedTo({1, 1}));
  target.moveCenter(area.center());
  painter.setRenderHint(QPainter::SmoothPixmapTransform,
                        image.width() > target.width() * painter.device()->devicePixelRatio());
  painter.drawImage(target, image);
  return target;
}

bool paintBoxes(QPainter& painter, const QRectF& picture, const std::vector<Box>& boxes, double lineWidth) {
  for (const Box& box : boxes) {
    painter.setPen(QPen(colourOfBox(box), lineWidth));
    if (const auto frame = frameOfBox(box, picture)) painter.drawRect(*frame);
  }
  return std::ranges::none_of(boxes, isFaulty);
}

void paintBoxTags(QPainter& painter, const QRectF& picture, const std::vector<Box>& boxes, const QRect& within) {
  if (boxes.size() > kMaxTaggedBoxes) return;
  for (const Box& box : boxes) {
    if (const auto frame = frameOfBox(box, picture))
      paintTag(painter, frame->topLeft() - QPointF(1, 0), tagOf(box), colourOfBox(box), within);
  }
}

QString tagOf(const Box& box) {
  return joinNonEmpty({qt(box.object.caption()), box.outOfRange ? "out of range" : "", box.inverted ? "inverted" : ""},
                      " · ");
}

void paintTag(QPainter& painter, QPointF corner, const QString& text, const QColor& colour, const QRect& within) {
  if (text.isEmpty()) return;
  const QString brief = painter.fontMetrics().elidedText(text, Qt::ElideRight, 14 * painter.fontMetrics().height());
  QRectF tag(0, 0, painter.fontMetrics().horizontalAdvance(brief) + 6, painter.fontMetrics().height());
  tag.moveTo(std::max(0.0, std::min(corner.x(), within.width() - tag.width())),
             std::max(0.0, std::min(corner.y() - tag.height(), within.height() - tag.height())));
  painter.fillRect(tag, colour);
  painter.setPen(qGray(colour.rgb()) > 140 ? Qt::black : Qt::white);
  painter.drawText(tag, Qt::AlignCenter, brief);
}

void paintTagChip(QPainter& painter, const QRect& area, const QString& text) {
  if (text.isEmpty()) return;
  constexpr int kPadding = 4;
  const QString brief = painter.fontMetrics().elidedText(text, Qt::ElideRight, area.width() - 2 * kPadding);
  const QRect chip(area.topLeft(), QSize(painter.fontMetrics().horizontalAdvance(brief) + 2 * kPadding,
                                         painter.fontMetrics().height() + 2));
  painter.save();
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(Qt::NoPen);
  painter.setBrush(QColor(0x7A, 0x45, 0xC9));
  painter.drawRoundedRect(chip, 4, 4);
  painter.setPen(Qt::white);
  painter.drawText(chip, Qt::AlignCenter, brief);
  painter.restore();
}

}  // namespace rs
