// The Repair tab: a list of steps, what each would do, and writing the copy. UI thread only.
#pragma once

#include <QWidget>

#include "core/tasks/repair.h"
#include "ui/controls/saver.h"
#include "ui/document/user_task.h"

class QPushButton;
class QTreeWidget;

namespace rs {

class BeforeAfter;
class StepMenu;
class TaskStatus;

class RepairPanel : public QWidget {
  Q_OBJECT

 public:
  RepairPanel(Document& document, Browsing& browsing, const CurrentRecord& current, const FindingBoard& findings,
              const Labelling& labels, const Tagging& tagging, const TaskSource& tasks);

  void addStep(const RepairStep& step);

 signals:
  /// How writing ended. `folder` is empty if there is no copy.
  void told(rs::Severity severity, const QString& text, const QString& folder);

 protected:
  void showEvent(QShowEvent* /*event*/) override { count(); }

 private:
  void setSteps(std::vector<RepairStep> steps);
  void recall();
  void invalidate();
  void count();
  void showCounts(std::shared_ptr<const RepairOutcome> outcome);
  void listSteps();
  /// Those of the chosen step, or of all.
  [[nodiscard]] RecordSet affected() const;
  void goToAffected(bool forwards);
  [[nodiscard]] QString command() const;
  void write(const Path& folder);

  Document& document_;
  Browsing& browsing_;
  const Labelling& labels_;
  std::vector<RepairStep> steps_;
  /// Null until the present steps have been counted.
  std::shared_ptr<const RepairOutcome> counted_;
  /// The step whose first record is to be shown once it is counted.
  std::optional<RepairStep> awaited_;
  bool stale_ = true;
  Saver saver_;
  UserTask counting_;
  UserTask writing_;
  QTreeWidget* list_;
  StepMenu* menu_;
  TaskStatus* status_;
  BeforeAfter* preview_;
  QPushButton* remove_;
  QPushButton* write_;
};

}  // namespace rs
