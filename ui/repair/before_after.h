// The current record as it is stored, beside what a repair makes of it. UI thread only.
#pragma once

#include <QWidget>

#include "core/repair/plan.h"
#include "ui/document/fwd.h"
#include "ui/document/job.h"

class QLabel;

namespace rs {

class FactTable;

class BeforeAfter : public QWidget {
 public:
  /// `stepping` are the buttons that go to other records.
  BeforeAfter(const CurrentRecord& current, const Labelling& labels, QWidget* stepping);

  /// Null while there is none.
  void setPlan(RepairPlanPtr plan);

 protected:
  void showEvent(QShowEvent* /*event*/) override { refresh(); }

 private:
  class Picture;

  void refresh();

  const CurrentRecord& current_;
  const Labelling& labels_;
  RepairPlanPtr plan_;
  QLabel* verdict_;
  std::array<Picture*, 2> pictures_;
  FactTable* changes_;
  Job mending_;
};

}  // namespace rs
