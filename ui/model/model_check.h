// Tries the model's inputs on every record whenever the model, its plan or the data changes. Nothing is executed.
// UI thread only.
#pragma once

#include "core/model/feed/run_plan.h"
#include "ui/controls/spec_table.h"
#include "ui/document/fwd.h"
#include "ui/document/marks.h"
#include "ui/document/user_task.h"

namespace rs {

class ModelCheck : public QObject {
  Q_OBJECT

 public:
  struct Outcome {
    /// Its `run` is null while there is no data, or the check has not ended.
    SpecTable::Content table;
    /// The worst first. They are on the board too.
    FindingList findings;
  };

  ModelCheck(Document& document, ModelSession& model, FindingBoard& findings, const TaskSource& tasks, QObject* owner);

  [[nodiscard]] const Outcome& outcome() const { return outcome_; }
  [[nodiscard]] const UserTask& task() const { return task_; }

 signals:
  void changed();

 private:
  void follow();
  void followGrowth();
  void start();
  void show(Outcome outcome);

  Document& document_;
  ModelSession& model_;
  FindingBoard& findings_;
  std::shared_ptr<const RunPlan> checked_;
  DatasetPtr begunOn_;
  Outcome outcome_;
  UserTask task_;
  Job inspecting_{Job::Priority::Background};
};

}  // namespace rs
