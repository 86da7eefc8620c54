// A picture that zooms and pans, with its overlays and a cursor on one pixel. UI thread only.
#pragma once

#include <QWidget>
#include <optional>
#include <vector>

#include "ui/inspector/drawing.h"

namespace rs {

struct Scene {
  Drawing drawing;
  std::vector<QImage> masks;
  std::vector<Box> boxes;
  std::vector<Keypoint> keypoints;
  /// The cells of a matrix need not be square.
  bool stretched = false;
  /// Each box has the colour of its mask, and not of its class.
  bool coloursByInstance = false;
};

class PictureView : public QWidget {
  Q_OBJECT

 public:
  PictureView();

  /// Zoom is kept if the size is the same.
  void setScene(Scene scene);
  [[nodiscard]] const Scene& scene() const { return scene_; }

  void zoom(double factor);
  void fit();
  /// Screen pixels for each pixel across the picture.
  [[nodiscard]] double scale() const { return place().width() / std::max(1, scene_.drawing.image.width()); }
  /// Where the picture is in the widget.
  [[nodiscard]] QRectF place() const { return place_ ? *place_ : fittedPlace(); }
  /// The one under the mouse, or that the arrow keys have led to.
  [[nodiscard]] std::optional<QPoint> pixel() const { return pixel_; }

 signals:
  /// The zoom or the pixel.
  void changed();

 protected:
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* /*event*/) override { emit changed(); }
  void wheelEvent(QWheelEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* /*event*/) override { fit(); }
  void leaveEvent(QEvent* event) override;

 private:
  [[nodiscard]] QRectF fittedPlace() const;
  [[nodiscard]] QRectF placeOf(QPoint pixel) const;
  void zoomAround(double factor, QPointF centre);
  void moveTo(QRectF place);
  void pointAt(QPointF position);
  void paintImage(QPainter& painter, const QImage& image, bool smooth) const;
  void paintMarks(QPainter& painter) const;

  Scene scene_;
  /// Unset while the picture is fitted to the widget.
  std::optional<QRectF> place_;
  std::optional<QPoint> pixel_;
  QPointF dragged_;
};

}  // namespace rs
