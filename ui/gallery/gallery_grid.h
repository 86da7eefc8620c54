// A grid of every listed record's picture. Only what is on or near the screen is decoded. UI thread only.
#pragma once

#include <QWidget>
#include <cstdint>

#include "ui/document/fwd.h"
#include "ui/document/previews.h"
#include "ui/document/thumbnail.h"
#include "ui/widgets/long_scroll_bar.h"

namespace rs {

class GalleryGrid : public QWidget {
  Q_OBJECT

 public:
  GalleryGrid(Document& document, Browsing& browsing, const Annotations& annotations);

  /// Not a child of this widget: place it beside the grid.
  [[nodiscard]] LongScrollBar* scrollBar() const { return scrollBar_; }

  /// `options.side` is in the window's units here.
  void setOptions(const ThumbnailOptions& options);
  void showBoxes(bool shown);
  /// Whether every picture on screen has been decoded.
  [[nodiscard]] bool filled() const;

 signals:
  /// Ctrl and the wheel.
  void zoomAsked(int steps);

 protected:
  bool event(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void showEvent(QShowEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void contextMenuEvent(QContextMenuEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* /*event*/) override {}
  void mousePressEvent(QMouseEvent* event) override;

 private:
  void arrange();
  void revealCurrent();
  void paintTile(QPainter& painter, std::uint64_t row) const;
  void paintPicture(QPainter& painter, const QRect& area, const Thumbnail& thumbnail) const;
  /// Empty if the model has not answered for it.
  [[nodiscard]] Cell predictionCaption(std::uint64_t record) const;
  [[nodiscard]] QSize tileSize() const;
  [[nodiscard]] int across() const { return std::max(1, width() / tileSize().width()); }
  [[nodiscard]] int wholeLines() const { return std::max(1, height() / tileSize().height()); }
  [[nodiscard]] Range visibleRows() const;
  [[nodiscard]] QRect tileRect(std::uint64_t row) const;
  [[nodiscard]] std::optional<std::uint64_t> rowAt(QPoint point) const;

  const Document& document_;
  Browsing& browsing_;
  const Annotations& annotations_;
  LongScrollBar* scrollBar_ = new LongScrollBar;
  int side_ = 96;
  bool boxesShown_ = true;
  Previews<Thumbnail> thumbnails_;
};

}  // namespace rs
