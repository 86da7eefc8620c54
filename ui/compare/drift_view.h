// The features of two sides in one table, with the chosen one's values drawn over each other. UI thread only.
#pragma once

#include <QLabel>
#include <QSplitter>
#include <QStackedWidget>

#include "core/checks/compare/drift.h"
#include "core/checks/compare/overlay.h"
#include "ui/compare/sides.h"
#include "ui/widgets/chart.h"
#include "ui/widgets/labels.h"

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
  QLabel* sentence_ = named(plainLabel(), "driftSentence");
  QLabel* caveat_ = mutedLabel();
  QLabel* noChart_ = placeholderLabel();
  Chart* chart_ = named(new Chart, "overlay", "Values of both sides");
  QStackedWidget* pages_ = new QStackedWidget;
};

}  // namespace rs
