// One feature's histograms and commonest values, a tab each. A click on a bar or value lists its records.
// UI thread only.
#pragma once

#include <QCheckBox>
#include <QLabel>
#include <QStackedWidget>
#include <QTabBar>
#include <QTreeWidget>

#include "core/profile/histograms.h"
#include "ui/document/class_naming.h"
#include "ui/document/fwd.h"
#include "ui/widgets/chart.h"
#include "ui/widgets/labels.h"

namespace rs {

class FeatureCharts : public QWidget {
 public:
  FeatureCharts(AnalysisSession& analysis, Labelling& labels);

  /// `feature` lives as long as the pointer. The tab that the user chose stays, if this feature has it.
  void setFeature(const Profile& profile, std::shared_ptr<const FeatureProfile> feature);

 private:
  void showTab();
  void showHistogram();
  void showTopValues();
  void showRecordsOfBar(int series, int index);
  void showRecordsOfValue(int row);
  [[nodiscard]] const Histogram& histogram() const { return histograms_[tabs_->currentIndex()]; }
  [[nodiscard]] QString describeBar(int series, int index) const;
  /// The value, with the name of the class that it stands for.
  [[nodiscard]] QString withClassName(const QString& value) const;

  AnalysisSession& analysis_;
  Labelling& labels_;
  std::shared_ptr<const FeatureProfile> feature_;
  std::vector<Histogram> histograms_;
  ClassNaming naming_;
  QString wantedTab_;
  QTabBar* tabs_ = named(new QTabBar, "featureCharts", "Charts of the feature");
  QStackedWidget* pages_ = new QStackedWidget;
  Chart* chart_ = named(new Chart, "histogram", "Histogram");
  QTreeWidget* top_ = named(new QTreeWidget, "topValues", "Commonest values");
  QLabel* caveat_ = named(mutedLabel(), "chartCaveat");
  QCheckBox* logarithmic_ = new QCheckBox("Log scale");
};

}  // namespace rs
