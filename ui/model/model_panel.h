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

namespace rs {

class ModelPanel : public QStackedWidget {
 public:
  ModelPanel(Document& document, Browsing& browsing, Sorting& sorting, CurrentRecord& current, ModelSession& model,
             FindingBoard& findings, Labelling& labels, const TaskSource& tasks, const ModelControls& controls);

 private:
  enum Page : std::uint8_t { kSignature, kProblems, kInputs, kOutputs, kResults, kTry };

  void showModel();
  void showCheck();
  void showVerdict();
  void offerConstants();

  Document& document_;
  CurrentRecord& current_;
  ModelSession& model_;
  FindingBoard& findings_;
  ModelCheck* check_;
  QLabel* heading_;
  TaskStatus* verdict_;
  /// The user's choices, with the usual values for the settings that have none.
  RunChoices suggested_;
  QPushButton* suggest_;
  QTabWidget* pages_ = new QTabWidget;
  FindingsView* problems_ = new FindingsView;
};

}  // namespace rs
