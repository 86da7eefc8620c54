// Compares the open dataset, or a split of it, with another. UI thread only.
#pragma once

#include <QComboBox>
#include <QLabel>
#include <QPushButton>
#include <QStackedWidget>
#include <QTabWidget>

#include "ui/compare/sides.h"
#include "ui/controls/task_status.h"
#include "ui/document/fwd.h"
#include "ui/widgets/key_box.h"
#include "ui/widgets/labels.h"

namespace rs {

class DriftView;
class FindingsView;
class PairGrid;

class CompareTool : public QWidget {
 public:
  CompareTool(Document& document, Browsing& browsing, CurrentRecord& current, const TaskSource& tasks);

  /// Compares the dataset's first two splits, or else asks for another dataset. Leaves a comparison as it is.
  void begin();
  /// Takes these files for the side that is not the open dataset, or else for the second.
  void compareWith(const QStringList& paths);

 private:
  QWidget* buildChooser();
  QWidget* buildLeaksPage();
  void askForOther(bool folder);
  void lookForSplits();
  void offer(const SideChoice& choice);
  void swapSides();
  void compare();
  void forget();
  void showCompared(const ComparedPtr& compared);
  void showVerdict();
  void listFinding(const FindingPtr& finding);
  /// Those records of the pairs from `rows` that are in the open dataset.
  void listPairs(Range rows);

  Document& document_;
  Browsing& browsing_;
  CurrentRecord& current_;
  UserTask task_;
  std::vector<SideChoice> choices_;
  std::array<QComboBox*, 2> choosers_{named(compactBox(22), "firstSide", "First side"),
                                      named(compactBox(22), "secondSide", "Second side")};
  TaskStatus* verdict_ = new TaskStatus("compareVerdict", task_);
  DriftView* drift_;
  FindingsView* findings_;
  PairGrid* pairs_;
  QLabel* pairsNote_ = plainLabel();
  QPushButton* listLeaked_;
  QTabWidget* results_ = named(new QTabWidget, "compareResults");
  QStackedWidget* pages_ = new QStackedWidget;
  ComparedPtr compared_;
  Job looking_;
};

}  // namespace rs
