#include "ui/widgets/thumbnail_painting.h"

namespace rs {

QRect paintThumbnail(QPainter& painter, const QRect& area, const QImage& image) {
  QRect target(QPoint(), image.size().scaled(area.size(), Qt::KeepAspectRatio).expandedTo({1, 1}));
  target.moveCenter(area.center());
  painter.setRenderHint(QPainter::SmoothPixmapTransform,
                        image.width() > target.width() * painter.device()->devicePixelRatio());
  painter.drawImage(target, image);
  return target;
}

}  // namespace rs
