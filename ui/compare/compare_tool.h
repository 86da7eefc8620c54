// Compares the open dataset, or a split of it, with another. UI thread only.
#pragma once

#include <QComboBox>
#include <QLabel>
#include <QPushButton>
#include <QStackedWidget>
#include <QTabWidget>

#include "ui/compare/sides.h"
#include "ui/document/fwd.h"

namespace rs {

class DriftView;
class FindingsView;
class PairGrid;
class TaskStatus;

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
  std::array<QComboBox*, 2> choosers_{new QComboBox, new QComboBox};
  TaskStatus* verdict_;
  DriftView* drift_;
  FindingsView* findings_;
  PairGrid* pairs_;
  QLabel* pairsNote_;
  QPushButton* listLeaked_;
  QTabWidget* results_ = new QTabWidget;
  QStackedWidget* pages_ = new QStackedWidget;
  ComparedPtr compared_;
  Job looking_;
};

}  // namespace rs
