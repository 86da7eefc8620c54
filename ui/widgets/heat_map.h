// A grid of coloured cells, each of which leads somewhere. The arrow keys choose one, and Enter clicks it. UI thread
// only.
#pragma once

#include <QWidget>

namespace rs {

struct HeatCells {
  struct Cell {
    int column = 0;
    int row = 0;
    double value = 0;
    /// Written in it where there is room; and its tooltip.
    QString text;
    QString meaning;
  };

  QString xTitle;
  QString yTitle;
  QStringList columns;
  /// From the bottom up.
  QStringList rows;
  std::vector<Cell> cells;
  /// For counts, where a few cells would outshine the rest.
  bool logarithmic = false;
};

class HeatMap : public QWidget {
  Q_OBJECT

 public:
  HeatMap();

  void setCells(HeatCells cells);
  [[nodiscard]] QRectF rectOf(std::size_t cell) const;

 signals:
  void clicked(std::size_t cell);

 protected:
  bool event(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  [[nodiscard]] QRectF gridArea() const;
  [[nodiscard]] std::optional<std::size_t> cellAt(QPoint place) const;
  void paintAxes(QPainter& painter) const;

  HeatCells cells_;
  int rowTitleWidth_ = 0;
  std::optional<std::size_t> chosen_;
};

}  // namespace rs
