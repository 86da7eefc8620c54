#include "ui/inspector/picture_view.h"

#include <QKeyEvent>
#include <QPainter>
#include <cmath>

#include "ui/widgets/labels.h"
#include "ui/widgets/theme.h"
#include "ui/widgets/thumbnail_painting.h"

namespace rs {
namespace {

constexpr double kMaxPixelSize = 256;

QBrush chequers(const QPalette& palette) {
  QPixmap tile(16, 16);
  tile.fill(palette.color(QPalette::Base));
  QPainter painter(&tile);
  painter.fillRect(0, 0, 8, 8, palette.mid());
  painter.fillRect(8, 8, 8, 8, palette.mid());
  painter.end();
  return {tile};
}

}  // namespace

PictureView::PictureView() {
  named(this, "picture", "Picture");
  setFocusPolicy(Qt::StrongFocus);
  setMouseTracking(true);
  setCursor(Qt::CrossCursor);
  setMinimumHeight(80);
  connect(this, &PictureView::changed, this, qOverload<>(&QWidget::update));
}

void PictureView::setScene(Scene scene) {
  if (scene.drawing.image.size() != scene_.drawing.image.size() || scene.stretched != scene_.stretched) {
    place_.reset();
    pixel_.reset();
  }
  scene_ = std::move(scene);
  emit changed();
}

QRectF PictureView::fittedPlace() const {
  // Space is left for what sticks out, up to half the picture again.
  double left = 0, top = 0, right = 1, bottom = 1;
  const auto include = [&](double x, double y) {
    if (!std::isfinite(x) || !std::isfinite(y)) return;
    std::tie(left, right) = std::pair(std::clamp(x, -0.5, left), std::clamp(x, right, 1.5));
    std::tie(top, bottom) = std::pair(std::clamp(y, -0.5, top), std::clamp(y, bottom, 1.5));
  };
  for (const Box& box : scene_.boxes) {
    include(box.left, box.top);
    include(box.right, box.bottom);
  }
  for (const Keypoint& point : scene_.keypoints) include(point.x, point.y);
  const QSizeF pixels = scene_.drawing.image.size().expandedTo({1, 1});
  double across = std::max(1, width() - 12) / (right - left) / pixels.width();
  double down = std::max(1, height() - 12) / (bottom - top) / pixels.height();
  if (!scene_.stretched) across = down = std::min(across, down);
  // A whole factor makes every pixel the same size.
  const auto even = [](double factor) { return factor >= 3 ? std::floor(std::min(factor, kMaxPixelSize)) : factor; };
  const QSizeF size(pixels.width() * even(across), pixels.height() * even(down));
  return {QPointF(std::round((width() - size.width() * (right + left)) / 2),
                  std::round((height() - size.height() * (bottom + top)) / 2)),
          size};
}

QRectF PictureView::placeOf(QPoint pixel) const {
  const QRectF whole = place();
  const QSizeF each(whole.width() / scene_.drawing.image.width(), whole.height() / scene_.drawing.image.height());
  return {whole.topLeft() + QPointF(pixel.x() * each.width(), pixel.y() * each.height()), each};
}

void PictureView::zoom(double factor) {
  zoomAround(factor, pixel_ ? placeOf(*pixel_).center() : QRectF(rect()).center());
}

void PictureView::fit() {
  place_.reset();
  emit changed();
}

void PictureView::zoomAround(double factor, QPointF centre) {
  if (scene_.drawing.image.isNull()) return;
  const QRectF before = place();
  const QSizeF each = placeOf({}).size();
  factor = std::min(factor, kMaxPixelSize / std::min(each.width(), each.height()));
  if (factor < 1 && std::max(before.width(), before.height()) < 8) return;
  moveTo({centre + (before.topLeft() - centre) * factor, before.size() * factor});
}

void PictureView::moveTo(QRectF place) {
  constexpr double kKeptVisible = 24;
  place.moveTo(std::min(std::max(place.left(), kKeptVisible - place.width()), width() - kKeptVisible),
               std::min(std::max(place.top(), kKeptVisible - place.height()), height() - kKeptVisible));
  place_ = place;
  emit changed();
}

void PictureView::pointAt(QPointF position) {
  const QRectF whole = place();
  const QImage& image = scene_.drawing.image;
  const double x = std::floor((position.x() + 0.5 - whole.left()) / whole.width() * image.width());
  const double y = std::floor((position.y() + 0.5 - whole.top()) / whole.height() * image.height());
  const bool inside = x >= 0 && y >= 0 && x < image.width() && y < image.height();
  pixel_ = inside ? std::optional(QPoint(static_cast<int>(x), static_cast<int>(y))) : std::nullopt;
  emit changed();
}

void PictureView::paintImage(QPainter& painter, const QImage& image, bool smooth) const {
  const QRectF whole = place();
  const QTransform toScreen(whole.width() / image.width(), 0, 0, whole.height() / image.height(), whole.left(),
                            whole.top());
  const QRect seen =
      toScreen.inverted().mapRect(QRectF(rect())).intersected(image.rect()).toAlignedRect() & image.rect();
  if (seen.isEmpty()) return;
  // Qt's painter counts in 16 bits, so a very long picture is cut to what is seen.
  const bool vast = std::max(image.width(), image.height()) > 30'000;
  painter.setRenderHint(QPainter::SmoothPixmapTransform, smooth);
  painter.drawImage(toScreen.mapRect(QRectF(seen)), vast ? image.copy(seen) : image,
                    vast ? QRect({}, seen.size()) : seen);
}

void PictureView::paintMarks(QPainter& painter) const {
  const QRectF whole = place();
  // What lies far outside is drawn to just beyond the widget's edge, never to the picture's.
  const auto at = [&](double x, double y) {
    const auto near = [](double position, int size) {
      return std::isnan(position) ? -8 : std::clamp(position, -8.0, size + 8.0);
    };
    return QPointF(near(whole.left() + x * whole.width(), width()), near(whole.top() + y * whole.height(), height()));
  };
  const QColor wrong(0xE5322D);
  QFont small = font();
  small.setPointSizeF(small.pointSizeF() * 0.85);
  painter.setFont(small);
  for (const Box& box : scene_.boxes) {
    const bool faulty = box.outOfRange || box.inverted;
    const QColor colour =
        faulty ? wrong
               : seriesColour(scene_.coloursByInstance ? &box - scene_.boxes.data() : box.object.id.value_or(0));
    const QRectF frame = QRectF(at(box.left, box.top), at(box.right, box.bottom)).normalized();
    if (box.chosen) {
      painter.setPen(QPen(Qt::white, 6));
      painter.drawRect(frame);
    }
    painter.setPen(QPen(colour, 2, faulty ? Qt::DashLine : Qt::SolidLine, Qt::SquareCap, Qt::MiterJoin));
    painter.drawRect(frame);
    if (scene_.boxes.size() > kMaxTaggedBoxes || (!faulty && !frame.intersects(rect()))) continue;
    paintTag(painter, frame.topLeft() - QPointF(1, 0), tagOf(box), colour, rect());
  }
  painter.setRenderHint(QPainter::Antialiasing);
  for (const Keypoint& point : scene_.keypoints) {
    const QColor colour = point.outOfRange ? wrong : seriesColour(1);
    const QPointF centre = at(point.x, point.y);
    painter.setPen(QPen(point.visible ? QColor(Qt::white) : colour, 1.5));
    painter.setBrush(point.visible ? QBrush(colour) : Qt::NoBrush);
    painter.drawEllipse(centre, 3.5, 3.5);
    if (pixel_ && QLineF(centre, placeOf(*pixel_).center()).length() < 12 + scale()) {
      paintTag(painter, centre + QPointF(5, -3), QString::fromStdString(point.label), colour, rect());
    }
  }
  painter.setRenderHint(QPainter::Antialiasing, false);
  painter.setBrush(Qt::NoBrush);
}

void PictureView::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.fillRect(rect(), palette().base());
  const Drawing& drawing = scene_.drawing;
  if (drawing.image.isNull()) return;
  const QRectF whole = place();
  const QRectF seen = whole.intersected(QRectF(rect()).adjusted(-2, -2, 2, 2));
  painter.fillRect(seen.adjusted(-1, -1, 1, 1), palette().mid());
  painter.fillRect(seen, chequers(palette()));
  const QSizeF shownSize = whole.size() * devicePixelRatioF();
  const auto suffices = [&](int reduced, int full, double shown) { return reduced == full || shown <= reduced; };
  const bool afar = !drawing.reduced.isNull() &&
                    suffices(drawing.reduced.width(), drawing.image.width(), shownSize.width()) &&
                    suffices(drawing.reduced.height(), drawing.image.height(), shownSize.height());
  paintImage(painter, afar ? drawing.reduced : drawing.image,
             shownSize.width() < drawing.image.width() && shownSize.height() < drawing.image.height());
  for (const QImage& mask : scene_.masks) paintImage(painter, mask, false);
  paintMarks(painter);
  if (pixel_ && (scale() >= 4 || !underMouse())) {
    painter.setPen(QPen(Qt::black, 1));
    painter.drawRect(placeOf(*pixel_).adjusted(-2, -2, 1, 1));
    painter.setPen(QPen(Qt::white, 1));
    painter.drawRect(placeOf(*pixel_).adjusted(-1, -1, 0, 0));
  }
}

void PictureView::wheelEvent(QWheelEvent* event) {
  zoomAround(std::pow(std::sqrt(2.0), event->angleDelta().y() / 120.0), event->position());
  pointAt(event->position());
}

void PictureView::keyPressEvent(QKeyEvent* event) {
  const int key = event->key();
  const QPoint way((key == Qt::Key_Right) - (key == Qt::Key_Left), (key == Qt::Key_Down) - (key == Qt::Key_Up));
  const QImage& image = scene_.drawing.image;
  if (key == Qt::Key_Equal) return zoom(2);
  if (way.isNull() || image.isNull()) return event->ignore();
  const QPoint next =
      pixel_ ? *pixel_ + way * (event->modifiers() & Qt::ShiftModifier ? 10 : 1) : image.rect().center();
  pixel_ = {std::clamp(next.x(), 0, image.width() - 1), std::clamp(next.y(), 0, image.height() - 1)};
  const QPointF centre = placeOf(*pixel_).center();
  if (!QRectF(rect()).contains(centre)) moveTo(place().translated(QRectF(rect()).center() - centre));
  emit changed();
}

void PictureView::mousePressEvent(QMouseEvent* event) {
  dragged_ = event->position();
  pointAt(dragged_);
}

void PictureView::mouseMoveEvent(QMouseEvent* event) {
  if (event->buttons() & Qt::LeftButton) {
    moveTo(place().translated(event->position() - std::exchange(dragged_, event->position())));
  }
  pointAt(event->position());
}

void PictureView::leaveEvent(QEvent* /*event*/) {
  pixel_.reset();
  emit changed();
}

}  // namespace rs

#include "moc_picture_view.cpp"
