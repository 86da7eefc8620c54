#include "ui/model/threshold_view.h"

#include <QSlider>

#include "ui/document/model_session.h"
#include "ui/document/strings.h"
#include "ui/widgets/actions.h"
#include "ui/widgets/chart.h"
#include "ui/widgets/figure_table.h"
#include "ui/widgets/labels.h"
#include "ui/widgets/layouts.h"

namespace rs {
namespace {

constexpr int kThresholdSteps = 1000;

double ratioOf(std::uint64_t part, std::uint64_t whole) {
  return static_cast<double>(part) / static_cast<double>(whole);
}

}  // namespace

ThresholdView::ThresholdView(ModelSession& model)
    : slider_(named(new QSlider(Qt::Horizontal), "threshold", "Threshold")),
      figures_(named(plainLabel(), "thresholdFigures")),
      roc_(named(new Chart, "roc", "ROC curve")),
      precision_(named(new Chart, "precisionRecall", "Precision against recall")) {
  slider_->setRange(0, kThresholdSteps);
  slider_->setSingleStep(10);
  slider_->setPageStep(50);
  slider_->setTracking(false);
  figures_->setContentsMargins(10, 0, 8, 4);
  setLayout(
      vbox({toolRow({new QLabel("Class 1 above"),
                     {slider_, 1},
                     makeButton("bestThreshold", "Best F1", "", [this] { chooseBest(); }),
                     makeButton("usualThreshold", "0.5", "", [this] { slider_->setValue(kThresholdSteps / 2); })}),
            figures_,
            {hbox({{roc_, 1}, {precision_, 1}}, {}, 1), 1}}));
  connect(slider_, &QSlider::sliderMoved, this, &ThresholdView::showThreshold);
  connect(slider_, &QSlider::valueChanged, this, [this, &model](int step) {
    showThreshold();
    model.setThreshold(ratioOf(step, kThresholdSteps));
  });
  connect(&model, &ModelSession::runChanged, this, [this, &model] { setEnabled(!model.running()); });
  for (Chart* chart : {roc_, precision_}) {
    chart->setDescriber([this](int series, int index) {
      return series == 0 ? qt("From " + roughNumber(drawn_[index].threshold)) : figures_->text();
    });
    connect(chart, &Chart::clicked, this, [this](int series, int index) {
      if (series == 0) slider_->setValue(static_cast<int>(drawn_[index].threshold * kThresholdSteps));
    });
  }
}

void ThresholdView::setCurve(std::vector<CurvePoint> curve, double threshold) {
  curve_ = std::move(curve);
  drawn_ = {{1}};
  for (std::size_t place = 0; place < curve_.size(); place += 1 + curve_.size() / 500) drawn_.push_back(curve_[place]);
  drawn_.push_back(curve_.back());
  const QSignalBlocker quiet(slider_);
  if (!slider_->isSliderDown()) slider_->setValue(qRound(threshold * kThresholdSteps));
  showThreshold();
}

ClassFigures ThresholdView::figuresAt(int step) const {
  const auto threshold = static_cast<float>(ratioOf(step, kThresholdSteps));
  const auto below =
      std::ranges::partition_point(curve_, [&](const CurvePoint& point) { return point.threshold > threshold; });
  const CurvePoint at = below == curve_.begin() ? CurvePoint() : *std::prev(below);
  return {curve_.back().truePositives, at.truePositives + at.falsePositives, at.truePositives};
}

void ThresholdView::chooseBest() {
  int best = slider_->value();
  for (int step = 0; step <= kThresholdSteps; ++step) best = figuresAt(step).f1() > figuresAt(best).f1() ? step : best;
  slider_->setValue(best);
}

void ThresholdView::showThreshold() {
  if (curve_.empty()) return;
  const auto threshold = static_cast<float>(ratioOf(slider_->sliderPosition(), kThresholdSteps));
  const ClassFigures figures = figuresAt(slider_->sliderPosition());
  const CurvePoint at{threshold, figures.right, figures.predicted - figures.right};
  const CurvePoint& all = curve_.back();
  const auto area = areaUnderRoc(curve_);
  figures_->setText(QString("At %1: precision %2, recall %3, F1 %4, accuracy %5.%6")
                        .arg(qt(shortest(threshold)), FigureCell::ofShare(figures.precision()).text,
                             FigureCell::ofShare(figures.recall()).text, FigureCell::ofShare(figures.f1()).text,
                             FigureCell::ofShare(ratioOf(at.truePositives + all.falsePositives - at.falsePositives,
                                                         all.truePositives + all.falsePositives))
                                 .text,
                             area ? qt(fmt::format(" The area under the ROC curve is {:.3f}.", *area))
                                  : " Only one class occurs here."));
  const auto plot = [&](Chart& chart, const auto& xOf, const auto& yOf) {
    Series line{.name = "all thresholds", .joined = true};
    for (const CurvePoint& point : drawn_) {
      line.x.push_back(xOf(point));
      line.y.push_back(yOf(point));
    }
    chart.showPoints({line, {"this one", {xOf(at)}, {yOf(at)}}});
  };
  const auto recall = [&](const CurvePoint& point) { return ratioOf(point.truePositives, all.truePositives); };
  plot(*roc_, [&](const CurvePoint& point) { return ratioOf(point.falsePositives, all.falsePositives); }, recall);
  plot(*precision_, recall, [](const CurvePoint& point) {
    return ratioOf(point.truePositives, point.truePositives + point.falsePositives);
  });
  roc_->setAxisTitles("false positive rate", "recall");
  precision_->setAxisTitles("recall", "precision");
}

}  // namespace rs
