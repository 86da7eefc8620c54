// All that the profile says of one feature: its sentence, findings, charts and figures. UI thread only.
#pragma once

#include <QFormLayout>
#include <QLabel>
#include <QStackedWidget>

#include "ui/document/fwd.h"
#include "ui/document/marks.h"
#include "ui/profile/feature_charts.h"
#include "ui/profile/inner_figures.h"
#include "ui/widgets/labels.h"

namespace rs {

class FeatureDetails : public QStackedWidget {
 public:
  FeatureDetails(AnalysisSession& analysis, FindingBoard& board, Labelling& labels, const TaskSource& tasks);

  void setFeature(const ProfilePtr& profile, const FeatureProfile& feature, FindingMark findings);
  void clear() { setCurrentIndex(0); }

 private:
  void showFindings();
  void showFigures(const Profile& profile, const FeatureProfile& feature);

  FindingMark findings_;
  QLabel* sentence_ = named(plainLabel(), "featureSentence");
  QLabel* links_ = named(new QLabel, "featureFindings");
  FeatureCharts* charts_;
  InnerFigures* inner_;
  QFormLayout* figures_ = new QFormLayout;
};

}  // namespace rs
