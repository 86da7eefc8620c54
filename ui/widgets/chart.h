// Curves, bars or points on a pair of axes, in the window's palette, by mouse and by keyboard. UI thread only.
#pragma once

#include <QWidget>
#include <functional>
#include <optional>
#include <vector>

#include "ui/widgets/trace.h"

class QCustomPlot;

namespace rs {

struct Series {
  /// Several series get a legend, in which a click hides or shows one.
  QString name;
  /// For points only.
  std::vector<double> x;
  std::vector<double> y;
  /// Whether the points, whose x must not fall, are drawn as one line.
  bool joined = false;
};

struct Bars {
  /// One for each bar. Series stand side by side.
  QStringList categories;
  /// For a histogram, one more ascending edge than there are bars. Series are then drawn over each other, and
  /// `categories`, if there are any, name the edges.
  std::vector<double> edges;
  std::vector<Series> series;
  /// Whether the categories follow one another on a scale, so that crowded ones are thinned out and not slanted.
  bool ordered = false;
  /// Whether each height, a count, is written over its bar where there is space.
  bool labelled = false;
};

/// Curves and points zoom with the wheel, + and −, pan with a drag or the arrow keys, and fit with 0 or a double click.
/// On bars the arrow keys choose one, and Enter clicks it. All text is plain.
class Chart : public QWidget {
  Q_OBJECT

 public:
  /// The tooltip of a bar or point, as plain text.
  using Describer = std::function<QString(int series, int index)>;

  Chart();

  /// Value `i` stands at `i * step`. Zoom and hidden curves are kept if these are as long as the curves before.
  void showCurves(Traces traces, double step = 1);
  void showBars(Bars bars);
  void showPoints(std::vector<Series> series);

  void setAxisTitles(const QString& x, const QString& y);
  /// For the heights of bars.
  void setLogarithmic(bool logarithmic);
  void setDescriber(Describer describer) { describer_ = std::move(describer); }
  /// A vertical line, such as where a sound is playing.
  void setMarker(std::optional<double> x);

  /// Above 1 zooms in.
  void zoom(double factor);
  void fit();

  [[nodiscard]] int seriesCount() const;
  [[nodiscard]] std::pair<double, double> visibleX() const;
  [[nodiscard]] QPoint positionOf(double x, double y) const;
  /// The plain text of the tooltip there.
  [[nodiscard]] QString describe(QPoint position) const;

  [[nodiscard]] QSize sizeHint() const override { return {360, 220}; }

 signals:
  /// A bar or a point. Anywhere above a bar counts, so that low ones can be hit.
  void clicked(int series, int index);

 protected:
  bool event(QEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;

 private:
  enum class Form : std::uint8_t { Curves, Bars, Points };
  struct Hit {
    int series = 0;
    int index = 0;
  };

  void begin(Form form);
  void finish();
  void applyPalette();
  void layOut();
  void sampleCurves();
  void labelCategories();
  void labelHeights();
  void toggleSeries(int series);
  void moveView(double factor, QPointF centre, QPointF shift);
  void chooseBar(int step);
  [[nodiscard]] int barCount() const;
  /// Where a bar starts and ends on the x axis.
  [[nodiscard]] std::pair<double, double> barSpan(Hit bar) const;
  [[nodiscard]] std::optional<Hit> hitAt(QPoint position) const;
  [[nodiscard]] int legendEntryAt(QPoint position) const;
  [[nodiscard]] QString describeHit(Hit hit) const;

  QCustomPlot* plot_;
  Form form_ = Form::Curves;
  Traces traces_;
  double step_ = 1;
  /// Holds the series of points too.
  Bars bars_;
  bool logarithmic_ = false;
  Describer describer_;
  std::optional<Hit> chosenBar_;
  QPoint pressed_;
  QPoint dragged_;
};

}  // namespace rs
