// For two classes: the ROC and precision-recall curves, and a slider for the threshold. UI thread only.
#pragma once

#include <QWidget>

#include "core/model/metrics/evaluator.h"
#include "ui/document/fwd.h"

class QLabel;
class QSlider;

namespace rs {

class Chart;

class ThresholdView : public QWidget {
 public:
  explicit ThresholdView(ModelSession& model);

  void setCurve(std::vector<CurvePoint> curve, double threshold);

 private:
  [[nodiscard]] ClassFigures figuresAt(int step) const;
  void chooseBest();
  void showThreshold();

  std::vector<CurvePoint> curve_;
  /// As many as a chart can show.
  std::vector<CurvePoint> drawn_;
  QSlider* slider_;
  QLabel* figures_;
  Chart* roc_;
  Chart* precision_;
};

}  // namespace rs
