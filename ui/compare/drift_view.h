// The features of two sides in one table, with the chosen one's values drawn over each other. UI thread only.
#pragma once

#include <QLabel>
#include <QSplitter>
#include <QStackedWidget>

#include "core/checks/compare/drift.h"
#include "core/checks/compare/overlay.h"
#include "ui/compare/sides.h"
#include "ui/widgets/chart.h"

namespace rs {

class DriftView : public QSplitter {
 public:
  DriftView();

  void setCompared(ComparedPtr compared);

 private:
  void showFeature();
  void showOverlay(const Overlay& overlay);

  ComparedPtr compared_;
  FactTable* table_;
  QLabel* sentence_;
  QLabel* caveat_;
  QLabel* noChart_;
  Chart* chart_ = new Chart;
  QStackedWidget* pages_ = new QStackedWidget;
};

}  // namespace rs
