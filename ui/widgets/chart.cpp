#include "ui/widgets/chart.h"

#include <QToolTip>

#include <qcustomplot.h>

#include "ui/document/strings.h"
#include "ui/widgets/layouts.h"
#include "ui/widgets/theme.h"

namespace rs {
namespace {

constexpr int kMaxLegendEntries = 16;
/// Item 0 is the marker, and item 1 the bar chosen by keyboard.
constexpr int kFixedItems = 2;

/// Numbers with separators; where the axis counts things, only whole ones.
class NumberTicker final : public QCPAxisTicker {
 public:
  explicit NumberTicker(bool whole) : whole_(whole) {}

 protected:
  double getTickStep(const QCPRange& range) override {
    const double step = QCPAxisTicker::getTickStep(range);
    return whole_ ? std::max(1.0, std::floor(step)) : step;
  }
  QString getTickLabel(double tick, const QLocale& /*locale*/, QChar /*format*/, int /*precision*/) override {
    return QLocale(QLocale::English).toString(tick, 'g', 10);
  }

 private:
  bool whole_;
};

/// With a margin, and never so narrow or so wide that QCustomPlot would refuse it.
QCPRange paddedRange(Trace::Extent extent) {
  if (extent.empty()) return {0, 1};
  const double low = std::clamp(extent.low, -1e240, 1e240);
  const double high = std::clamp(extent.high, -1e240, 1e240);
  const double margin = high - low > 1e-240 ? (high - low) / 20 : std::max(1.0, std::abs(low) / 20);
  return {low - margin, high + margin};
}

Trace::Extent extentOfSeries(const std::vector<Series>& all, std::vector<double> Series::* axis) {
  Trace::Extent extent;
  for (const Series& series : all) {
    for (const double value : series.*axis) {
      if (std::isfinite(value)) extent.add({value, value});
    }
  }
  return extent;
}

}  // namespace

Chart::Chart() : plot_(new QCustomPlot) {
  setFocusPolicy(Qt::StrongFocus);
  setMouseTracking(true);
  setMinimumSize(160, 100);
  setLayout(vbox({plot_}));
  plot_->setAttribute(Qt::WA_TransparentForMouseEvents);
  plot_->setFocusPolicy(Qt::NoFocus);
  plot_->setAutoAddPlottableToLegend(false);
  plot_->setPlottingHint(QCP::phFastPolylines);
  // The default format would typeset a category such as "9e37b1" as a power of ten.
  plot_->xAxis->setNumberFormat("g");
  plot_->plotLayout()->setRowSpacing(0);
  plot_->legend->setBorderPen(Qt::NoPen);
  plot_->legend->setBrush(Qt::NoBrush);
  plot_->legend->setIconSize(14, fontMetrics().height() + 2);
  plot_->legend->setRowSpacing(0);
  (new QCPItemStraightLine(plot_))->setLayer("overlay");
  new QCPItemRect(plot_);
  begin(Form::Curves);
  finish();
}

void Chart::begin(Form form) {
  form_ = form;
  traces_.clear();
  bars_ = {};
  chosenBar_.reset();
  plot_->clearPlottables();
  plot_->item(0)->setVisible(false);
  plot_->item(1)->setVisible(false);
  plot_->xAxis->grid()->setVisible(form != Form::Bars);
  plot_->xAxis->setTickLabelRotation(0);
  plot_->xAxis->setTicker(QSharedPointer<NumberTicker>::create(form == Form::Curves && step_ == 1));
}

void Chart::finish() {
  const bool logarithmic = logarithmic_ && form_ == Form::Bars;
  const bool counts = form_ == Form::Bars && std::ranges::all_of(bars_.series, [](const Series& series) {
                        return std::ranges::all_of(series.y, [](double y) { return y == std::floor(y); });
                      });
  plot_->yAxis->setScaleType(logarithmic ? QCPAxis::stLogarithmic : QCPAxis::stLinear);
  plot_->yAxis->setTicker(QSharedPointer<NumberTicker>::create(counts));
  if (logarithmic) plot_->yAxis->setTicker(QSharedPointer<QCPAxisTickerLog>::create());
  fit();
}

void Chart::showCurves(Traces traces, double step) {
  const bool alike = !traces.empty() && !traces_.empty() && traces[0]->size() == traces_[0]->size() && step == step_;
  const QCPRange view = plot_->xAxis->range();
  QStringList hidden;
  for (int series = 0; alike && traces.size() > 1 && series < seriesCount(); ++series) {
    if (!plot_->plottable(series)->visible()) hidden << plot_->plottable(series)->name();
  }
  step_ = step;
  begin(Form::Curves);
  traces_ = std::move(traces);
  for (const auto& trace : traces_) {
    QCPGraph* graph = plot_->addGraph();
    graph->setName(trace->name());

    graph->setAdaptiveSampling(false);
    graph->setVisible(!hidden.contains(trace->name()));
  }
  finish();
  if (!alike) return;
  plot_->xAxis->setRange(view);
  layOut();
}

void Chart::showBars(Bars bars) {
  begin(Form::Bars);
  bars_ = std::move(bars);
  for (int series = 0; series < std::ssize(bars_.series); ++series) {
    Series& values = bars_.series[series];
    values.y.resize(barCount());
    // A filled outline, because QCPBars are all of one width and bins need not be.
    QCPGraph* outline = plot_->addGraph();
    const QColor colour = seriesColour(series);
    outline->setName(values.name);
    outline->setPen(QPen(colour, 0));
    outline->setBrush(translucent(colour, bars_.series.size() > 1 && !bars_.edges.empty() ? 90 : 190));
    outline->setAdaptiveSampling(false);
    outline->setAntialiased(false);
    outline->setAntialiasedFill(false);
  }
  finish();
}

void Chart::showPoints(std::vector<Series> series) {
  begin(Form::Points);
  bars_.series = std::move(series);
  for (Series& points : bars_.series) {
    points.x.resize(points.y.size());
    const QColor colour = seriesColour(seriesCount());
    QCPGraph* graph = plot_->addGraph();
    graph->setName(points.name);
    graph->setLineStyle(points.joined ? QCPGraph::lsLine : QCPGraph::lsNone);
    graph->setPen(QPen(colour, 2));
    if (!points.joined)
      graph->setScatterStyle({QCPScatterStyle::ssCircle, QPen(Qt::transparent), translucent(colour, 190),
                              points.y.size() == 1 ? 12.0 : 6.0});
    QVector<QCPGraphData> finite;
    for (std::size_t at = 0; at < points.y.size(); ++at) {
      if (std::isfinite(points.x[at]) && std::isfinite(points.y[at])) finite.append({points.x[at], points.y[at]});
    }
    graph->data()->set(finite, points.joined);
  }
  finish();
}

void Chart::setAxisTitles(const QString& x, const QString& y) {
  plot_->xAxis->setLabel(x);
  plot_->yAxis->setLabel(y);
  layOut();
}

void Chart::setLogarithmic(bool logarithmic) {
  logarithmic_ = logarithmic;
  finish();
}

void Chart::setMarker(std::optional<double> x) {
  auto* line = static_cast<QCPItemStraightLine*>(plot_->item(0));
  line->setVisible(x.has_value());
  line->point1->setCoords(x.value_or(0), 0);
  line->point2->setCoords(x.value_or(0), 1);
  plot_->layer("overlay")->replot();
}

void Chart::fit() {
  Trace::Extent heights = extentOfSeries(bars_.series, &Series::y);
  if (form_ == Form::Curves) {
    std::size_t longest = 2;
    for (const auto& trace : traces_) longest = std::max(longest, trace->size());
    plot_->xAxis->setRange(0, (longest - 1) * step_);
  } else if (form_ == Form::Points) {
    plot_->xAxis->setRange(paddedRange(extentOfSeries(bars_.series, &Series::x)));
    plot_->yAxis->setRange(paddedRange(heights));
  } else {
    plot_->xAxis->setRange(bars_.edges.empty() ? QCPRange(-0.6, barCount() - 0.4)
                                               : paddedRange({bars_.edges.front(), bars_.edges.back()}));
    const double floor = logarithmic_ ? 0.5 : 0;
    heights.add({0, heights.high > floor ? 0.0 : 1.0});
    plot_->yAxis->setRange(logarithmic_ ? floor : heights.low * 1.05, heights.high * (logarithmic_ ? 1.5 : 1.05));
    for (int series = 0; series < seriesCount(); ++series) {
      QVector<QCPGraphData> corners;
      for (int bar = 0; bar < barCount(); ++bar) {
        const auto [left, right] = barSpan({series, bar});
        const double y = bars_.series[series].y[bar];
        const double top = std::isfinite(y) && (!logarithmic_ || y > floor) ? y : floor;
        corners.append({{left, floor}, {left, top}, {right, top}, {right, floor}});
      }
      plot_->graph(series)->data()->set(corners, true);
    }
  }
  layOut();
}

void Chart::applyPalette() {
  const QPalette colours = QApplication::palette();
  QFont small = font();
  small.setPointSizeF(small.pointSizeF() * 0.9);
  plot_->setBackground(colours.base());
  for (QCPAxis* axis : {plot_->xAxis, plot_->yAxis}) {
    axis->setBasePen(colours.color(QPalette::Mid));
    axis->setTickPen(colours.color(QPalette::Mid));
    axis->setSubTicks(false);
    axis->setTickLabelColor(mutedColour());
    axis->setLabelColor(mutedColour());
    axis->setTickLabelFont(small);
    axis->setLabelFont(small);
    axis->grid()->setPen(QPen(translucent(colours.color(QPalette::Mid), 90), 0));
    axis->grid()->setZeroLinePen(QPen(colours.color(QPalette::Mid), 0));
  }
  plot_->legend->setFont(small);
  static_cast<QCPItemStraightLine*>(plot_->item(0))->setPen(colours.color(QPalette::Text));
  static_cast<QCPItemRect*>(plot_->item(1))->setPen(QPen(colours.color(QPalette::Text), 2));
}

void Chart::layOut() {
  applyPalette();
  plot_->xAxis->ticker()->setTickCount(std::max(2, width() / 110));
  plot_->yAxis->ticker()->setTickCount(std::clamp(height() / 60, 2, 6));
  plot_->axisRect()->setMinimumMargins({8, bars_.labelled ? fontMetrics().height() : 10, 22, 4});
  QCPLegend& legend = *plot_->legend;
  legend.clearItems();
  const int entries = seriesCount() > 1 ? std::min(seriesCount(), kMaxLegendEntries) : 0;
  int widest = 0;
  for (int series = 0; series < entries; ++series) {
    widest = std::max(widest, QFontMetrics(legend.font()).horizontalAdvance(plot_->plottable(series)->name()));
  }
  legend.setWrap(std::max(1, (width() - 14) / (widest + 32)));
  legend.setFillOrder(QCPLegend::foColumnsFirst);
  for (int series = 0; series < entries; ++series) {
    plot_->plottable(series)->addToLegend();
    const QColor ink = form_ == Form::Curves ? seriesColour(series) : QApplication::palette().color(QPalette::Text);
    legend.item(series)->setTextColor(translucent(ink, plot_->plottable(series)->visible() ? 255 : 80));
  }
  legend.setVisible(entries > 0);
  // An empty legend would fix its column's width at zero, so it is kept inside the axes until needed.
  if (entries > 0 && legend.layout() != plot_->plotLayout()) {
    plot_->plotLayout()->addElement(1, 0, &legend);
    plot_->plotLayout()->setRowStretchFactor(1, 0.001);
  } else if (entries == 0 && legend.layout() == plot_->plotLayout()) {
    plot_->axisRect()->insetLayout()->addElement(&legend, Qt::AlignTop);
    plot_->plotLayout()->simplify();
  }
  if (form_ == Form::Curves) sampleCurves();
  if (form_ == Form::Bars && !bars_.categories.empty()) labelCategories();
  labelHeights();
  plot_->replot(QCustomPlot::rpQueuedReplot);
}

/// QCustomPlot is given only the lowest and highest value under each pixel, so no peak is lost at any length.
void Chart::sampleCurves() {
  const QCPRange view = plot_->xAxis->range();
  const auto begin = static_cast<std::size_t>(std::max(0.0, std::floor(view.lower / step_)));
  const auto pixels = static_cast<std::size_t>(std::max(1.0, width() * devicePixelRatioF()));
  Trace::Extent heights;
  for (int series = 0; series < seriesCount(); ++series) {
    const Trace& trace = *traces_[series];
    const std::size_t end = std::clamp<double>(std::ceil(view.upper / step_) + 1, 0, trace.size());
    const std::size_t count = end - std::min(begin, end);
    const std::size_t stride = count / pixels / 2 + 1;
    QVector<QCPGraphData> points;
    for (std::size_t at = begin; at < end; at += stride) {
      const Trace::Extent extent = trace.extent(at, std::min(at + stride, end));
      points.append({at * step_, extent.empty() ? qQNaN() : extent.low});
      if (extent.high > extent.low) points.append({at * step_, extent.high});
    }
    QCPGraph& graph = *plot_->graph(series);
    graph.data()->set(points, true);
    graph.setAntialiased(count < pixels);
    // Dense curves are solid bands, which must not hide each other.
    graph.setPen(QPen(translucent(seriesColour(series), stride > 2 && seriesCount() > 1 ? 90 : 255), 0));
    graph.setScatterStyle({count * 7 < pixels ? QCPScatterStyle::ssDisc : QCPScatterStyle::ssNone, 4});
    if (graph.visible()) heights.add(trace.extent(begin, end));
  }
  plot_->yAxis->setRange(paddedRange(heights));
}

void Chart::labelCategories() {
  const QFontMetrics metrics(plot_->xAxis->tickLabelFont());
  const double slot = std::max(1.0, (width() - 100.0) / std::max(1, barCount()));
  int widest = 0;
  for (const QString& category : bars_.categories) widest = std::max(widest, metrics.horizontalAdvance(category) + 6);
  const bool slanted = widest > slot && !bars_.ordered;
  const int stride = widest <= slot ? 1 : static_cast<int>((slanted ? metrics.height() : widest + 8) / slot) + 1;
  const auto ticker = QSharedPointer<QCPAxisTickerText>::create();
  for (int bar = 0; bar < bars_.categories.size(); bar += stride) {
    ticker->addTick(bars_.edges.empty() ? bar : bars_.edges[bar],
                    metrics.elidedText(bars_.categories[bar], Qt::ElideMiddle, slanted ? height() / 3 : widest));
  }
  plot_->xAxis->setTicker(ticker);
  plot_->xAxis->setTickLabelRotation(slanted ? -60 : 0);
}

/// A bar of 1 beside one of 60,000 has no height, and is often the one that matters.
void Chart::labelHeights() {
  while (plot_->itemCount() > kFixedItems) plot_->removeItem(kFixedItems);
  if (form_ != Form::Bars || !bars_.labelled) return;
  const QFont font = plot_->xAxis->tickLabelFont();
  const auto text = [](double height) { return qt(grouped(std::llround(height))); };
  const int widest = QFontMetrics(font).horizontalAdvance(text(extentOfSeries(bars_.series, &Series::y).high));
  if ((widest + 2) * barCount() * seriesCount() > width() - 100) return;
  for (int series = 0; series < seriesCount(); ++series) {
    for (int bar = 0; bar < barCount() && plot_->plottable(series)->visible(); ++bar) {
      const double height = bars_.series[series].y[bar];
      if (height <= 0) continue;
      const auto [left, right] = barSpan({series, bar});
      auto* label = new QCPItemText(plot_);
      label->setText(text(height));
      label->setFont(font);
      label->setColor(QApplication::palette().color(QPalette::Text));
      label->setClipToAxisRect(false);
      label->setPositionAlignment(Qt::AlignHCenter | Qt::AlignBottom);
      label->position->setCoords((left + right) / 2, height);
    }
  }
}

void Chart::toggleSeries(int series) {
  plot_->plottable(series)->setVisible(!plot_->plottable(series)->visible());
  layOut();
}

void Chart::zoom(double factor) {
  moveView(factor, plot_->axisRect()->center(), {});
}

void Chart::moveView(double factor, QPointF centre, QPointF shift) {
  if (form_ == Form::Bars) return;
  const auto moved = [factor](const QCPAxis& axis, double around, double by) {
    const double fixed = axis.pixelToCoord(around);
    const double target = axis.pixelToCoord(around - by);
    return QCPRange(target + (axis.range().lower - fixed) / factor, target + (axis.range().upper - fixed) / factor);
  };
  QCPRange x = moved(*plot_->xAxis, centre.x(), shift.x());
  if (form_ == Form::Curves) {
    if (traces_.empty() || (factor > 1 && x.size() < 2 * step_)) return;
    x = x.bounded(0, (std::max<std::size_t>(2, traces_[0]->size()) - 1) * step_);
  } else {
    plot_->yAxis->setRange(moved(*plot_->yAxis, centre.y(), shift.y()));
  }
  plot_->xAxis->setRange(x);
  layOut();
}

int Chart::seriesCount() const {
  return plot_->plottableCount();
}

std::pair<double, double> Chart::visibleX() const {
  return {plot_->xAxis->range().lower, plot_->xAxis->range().upper};
}

QPoint Chart::positionOf(double x, double y) const {
  return QPointF(plot_->xAxis->coordToPixel(x), plot_->yAxis->coordToPixel(y)).toPoint();
}

std::optional<Chart::Hit> Chart::hitAt(QPoint position) const {
  if (!plot_->axisRect()->rect().contains(position)) return std::nullopt;
  const double x = plot_->xAxis->pixelToCoord(position.x());
  std::optional<Hit> best;
  double nearest = form_ == Form::Points ? 10 : HUGE_VAL;
  for (int series = 0; series < std::ssize(bars_.series); ++series) {
    const Series& values = bars_.series[series];
    for (int index = 0; plot_->plottable(series)->visible() && index < std::ssize(values.y); ++index) {
      double distance = std::abs(plot_->yAxis->coordToPixel(values.y[index]) - position.y());
      if (form_ == Form::Points) {
        distance += std::abs(plot_->xAxis->coordToPixel(values.x[index]) - position.x());
      } else if (const auto [left, right] = barSpan({series, index}); x < left || x > right) {
        continue;
      }
      if (distance < nearest) std::tie(nearest, best) = std::pair(distance, Hit{series, index});
    }
  }
  return best;
}

int Chart::legendEntryAt(QPoint position) const {
  for (int entry = 0; entry < plot_->legend->itemCount(); ++entry) {
    const QCPAbstractLegendItem* item = plot_->legend->item(entry);
    if (item != nullptr && item->outerRect().contains(position)) return entry;
  }
  return -1;
}

QString Chart::describe(QPoint position) const {
  if (legendEntryAt(position) >= 0) return "Click to hide or show it";
  if (const auto hit = hitAt(position)) return describeHit(*hit);
  if (traces_.empty() || !plot_->axisRect()->rect().contains(position)) return {};
  const std::size_t at = std::max(0.0, std::round(plot_->xAxis->pixelToCoord(position.x()) / step_));
  QStringList lines{qt("At " + grouped(at))};
  for (int series = 0; series < seriesCount(); ++series) {
    const Trace& trace = *traces_[series];
    if (at < trace.size() && plot_->plottable(series)->visible()) lines << trace.name() + ": " + trace.textAt(at);
  }
  return lines.join('\n');
}

void Chart::chooseBar(int step) {
  const int count = barCount() * seriesCount();
  if (count == 0) return;
  const int place =
      chosenBar_ ? std::clamp(chosenBar_->index * seriesCount() + chosenBar_->series + step, 0, count - 1) : 0;
  chosenBar_ = {place % seriesCount(), place / seriesCount()};
  const auto [left, right] = barSpan(*chosenBar_);
  const double top = std::max(bars_.series[chosenBar_->series].y[chosenBar_->index], plot_->yAxis->range().lower);
  auto* frame = static_cast<QCPItemRect*>(plot_->item(1));
  frame->topLeft->setCoords(left, top);
  frame->bottomRight->setCoords(right, plot_->yAxis->range().lower);
  frame->setVisible(true);
  setAccessibleDescription(describeHit(*chosenBar_));
  QToolTip::showText(mapToGlobal(positionOf(right, top)), tooltip(accessibleDescription()), this);
  plot_->replot(QCustomPlot::rpQueuedReplot);
}

}  // namespace rs

#include "moc_chart.cpp"
