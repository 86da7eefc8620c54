// Under a feature's charts: the true lengths of its texts, or the figures of each dimension. UI thread only.
#pragma once

#include <QPushButton>

#include "core/profile/profile.h"
#include "core/tasks/feature_detail.h"
#include "ui/controls/task_status.h"
#include "ui/widgets/chart.h"
#include "ui/widgets/figure_table.h"

namespace rs {

class InnerFigures : public QWidget {
 public:
  explicit InnerFigures(const TaskSource& tasks);
  /// They take a pass of their own, so for large or remote data they wait for a click.
  void setFeature(const ProfilePtr& profile, const FeatureProfile& feature);

 private:
  void measure();
  void showDetail(const FeatureDetail& detail);

  const TaskSource& tasks_;
  ProfilePtr profile_;
  std::string key_;
  UserTask task_;
  QPushButton* measure_;
  TaskStatus* status_ = new TaskStatus("innerStatus", task_);
  Chart* lengths_ = named(new Chart, "trueLengths", "True lengths");
  FigureTable* dimensions_ = named(new FigureTable, "dimensions", "Dimensions");
};

}  // namespace rs
