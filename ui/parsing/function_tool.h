// Runs a function of the user's on every record, and puts its failures on the board. UI thread only.
#pragma once

#include <QCheckBox>
#include <QComboBox>
#include <QLineEdit>

#include "core/checks/user_code/function_run.h"
#include "ui/controls/task_status.h"
#include "ui/document/finding_board.h"
#include "ui/document/fwd.h"
#include "ui/document/user_task.h"
#include "ui/parsing/code_box.h"
#include "ui/widgets/findings_view.h"

namespace rs {

class FunctionTool : public QWidget {
 public:
  FunctionTool(Document& document, CurrentRecord& current, FindingBoard& findings, ChosenFunction& function,
               const TaskSource& tasks);

  /// Lists the file's functions. Nothing runs until the user says so.
  void choose(const Path& file);

 private:
  QLayout* buildForm();
  void recall();
  void listFunctions();
  void run();
  void showRun(const DatasetPtr& dataset, const FunctionRun& run);
  void forget();

  Document& document_;
  FindingBoard& findings_;
  ChosenFunction& function_;
  UserTask task_;
  QLineEdit* file_ = named(new QLineEdit, "functionFile", "Python file");
  QComboBox* name_ = named(new QComboBox, "functionName", "Function");
  QLineEdit* python_ = named(new QLineEdit, "functionPython", "Python interpreter");
  QCheckBox* batches_ = named(new QCheckBox("Results must &stack into batches"), "functionBatches");
  TaskStatus* verdict_ = new TaskStatus("functionVerdict", task_);
  FindingsView* view_ = named(new FindingsView, "functionFindings");
  CodeBox* printed_;
  Job listing_;
};

}  // namespace rs
