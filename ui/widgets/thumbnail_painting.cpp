#include "ui/widgets/thumbnail_painting.h"

#include <algorithm>
#include <cmath>

#include "ui/widgets/theme.h"

namespace rs {

QRect paintThumbnail(QPainter& painter, const QRect& area, const QImage& image) {
  QRect target(QPoint(), image.size().scaled(area.size(), Qt::KeepAspectRatio).expandedTo({1, 1}));
  target.moveCenter(area.center());
  painter.setRenderHint(QPainter::SmoothPixmapTransform,
                        image.width() > target.width() * painter.device()->devicePixelRatio());
  painter.drawImage(target, image);
  return target;
}

bool paintBoxes(QPainter& painter, const QRectF& picture, const std::vector<Box>& boxes, double lineWidth) {
  const auto at = [&](double x, double y) {
    return picture.topLeft() +
           QPointF(std::clamp(x, -1.0, 2.0) * picture.width(), std::clamp(y, -1.0, 2.0) * picture.height());
  };
  bool allSound = true;
  for (const Box& box : boxes) {
    const bool bad = box.outOfRange || box.inverted;
    allSound = allSound && !bad;
    painter.setPen(QPen(bad ? severityColour(Severity::Error) : seriesColour(box.object.id.value_or(0)), lineWidth));
    if (std::isfinite(box.left + box.top + box.right + box.bottom))
      painter.drawRect(QRectF(at(box.left, box.top), at(box.right, box.bottom)));
  }
  return allSound;
}

}  // namespace rs
