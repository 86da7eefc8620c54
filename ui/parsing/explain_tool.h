// Takes a pasted TensorFlow error, and shows its cause, its records and its fix. UI thread only.
#pragma once

#include "ui/parsing/code_box.h"
#include "ui/widgets/findings_view.h"
#include "ui/widgets/remark.h"

namespace rs {

class ExplainTool : public QWidget {
  Q_OBJECT

 public:
  explicit ExplainTool(Workspace& workspace);

 private:
  void explain();
  void explainFile(const QString& path);
  void showCauses(FindingSet causes, const QString& conclusion);
  void forget();

  Workspace& workspace_;
  UserTask task_;
  CodeBox* text_;
  Remark* verdict_;
  FindingsView* view_ = new FindingsView;
  FindingSet causes_;
  Job reading_;
};

}  // namespace rs
