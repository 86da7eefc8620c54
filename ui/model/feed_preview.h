// What one input is fed for a record: the picture, the curve or the values. UI thread only, except for `FedView`.
#pragma once

#include <QImage>
#include <QLabel>

#include "core/model/feed/binding.h"
#include "ui/widgets/chart.h"
#include "ui/widgets/labels.h"

namespace rs {

/// Made on any thread.
struct FedView {
  /// Its steps, or why there is no value.
  QString steps;
  bool failed = false;
  QString values;
  QImage picture;
  std::shared_ptr<const Trace> curve;

  /// `example` is null while there is no current record.
  static FedView of(const Binding& binding, const Example* example, const Readings& readings);
};

class FeedPreview : public QWidget {
 public:
  FeedPreview();

  void present(const QString& heading, const FedView& view);

 private:
  QLabel* picture_ = named(new QLabel, "fedPicture");
  Chart* curve_ = new Chart;
  QLabel* text_ = named(plainLabel(), "fedValue");
};

}  // namespace rs
