// The Model tab: what the model is, whether the data suits it, how it is fed, and how well it does. UI thread only.
#pragma once

#include <QLabel>
#include <QPushButton>
#include <QStackedWidget>
#include <QTabWidget>

#include "ui/controls/task_status.h"
#include "ui/document/fwd.h"
#include "ui/model/model_check.h"
#include "ui/model/model_controls.h"
#include "ui/widgets/findings_view.h"
#include "ui/widgets/labels.h"

namespace rs {

class ModelPanel : public QStackedWidget {
 public:
  ModelPanel(Document& document, Browsing& browsing, Filtering& filtering, Sorting& sorting, CurrentRecord& current,
             ModelSession& model, FindingBoard& findings, Labelling& labels, const TaskSource& tasks,
             const ModelControls& controls);

 private:
  enum Page : std::uint8_t { kSignature, kProblems, kInputs, kOutputs, kResults, kTry };

  void showModel();
  void showCheck();
  void showVerdict();
  void offerConstants();

  Document& document_;
  ModelSession& model_;
  ModelCheck* check_;
  QLabel* heading_ = named(new ElidedLabel(Qt::ElideMiddle), "modelHeading");
  TaskStatus* verdict_;
  /// The user's choices, with the usual values for the settings that have none.
  RunChoices suggested_;
  QPushButton* suggest_;
  QTabWidget* pages_ = named(new QTabWidget, "modelPages");
  FindingsView* problems_ = named(new FindingsView, "modelProblems");
};

}  // namespace rs
