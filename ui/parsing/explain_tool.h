// Takes a pasted TensorFlow error, and shows its cause, its records and its fix. UI thread only.
#pragma once

#include <QPushButton>

#include "ui/controls/task_status.h"
#include "ui/document/finding_board.h"
#include "ui/document/fwd.h"
#include "ui/parsing/code_box.h"
#include "ui/widgets/findings_view.h"
#include "ui/widgets/labels.h"

namespace rs {

class ExplainTool : public QWidget {
  Q_OBJECT
 public:
  ExplainTool(Document& document, Browsing& browsing, CurrentRecord& current, FindingBoard& findings,
              const TaskSource& tasks);

  /// Takes the clipboard's text, if it looks like an error and is not the one shown.
  void pasteError();

 signals:
  /// The user wants to open the data that the error came from.
  void dataAsked();

 private:
  void explain();
  void explainFile(const QString& path);
  void showCauses(FindingSet causes, const QString& conclusion);
  void forget();

  const Document& document_;
  FindingBoard& findings_;
  UserTask task_;
  CodeBox* text_;
  /// Shown while an error waits for a dataset.
  QPushButton* openData_;
  TaskStatus* verdict_ = new TaskStatus("errorVerdict", task_);
  FindingsView* view_ = named(new FindingsView, "causes");
  FindingSet causes_;
  Job reading_;
};

}  // namespace rs
