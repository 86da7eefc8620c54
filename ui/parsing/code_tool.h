// The Python module, or the schema, that reads the dataset as the user has it decoded. UI thread only.
#pragma once

#include <QComboBox>
#include <array>

#include "ui/controls/task_status.h"
#include "ui/document/fwd.h"
#include "ui/parsing/code_box.h"
#include "ui/widgets/labels.h"

namespace rs {

class CodeTool : public QWidget {
  Q_OBJECT

 public:
  CodeTool(Document& document, AnalysisSession& analysis, const TaskSource& tasks);

  /// Puts the Python on the clipboard, once it is written.
  void copyPython();

 signals:
  /// The outcome of `copyPython`.
  void told(rs::Severity severity, const QString& text);

 protected:
  void showEvent(QShowEvent* event) override;

 private:
  struct Written {
    /// The module, then the schema.
    std::array<QString, 2> texts;
    QString remark;
  };

  static Result<Written> writeFor(const TaskInputs& inputs);
  void write();
  void invalidate();
  void showWritten();
  void deliverCopy();

  UserTask task_;
  QComboBox* form_ = named(new QComboBox, "codeForm", "Form of the code");
  CodeBox* text_;
  TaskStatus* status_ = new TaskStatus("codeRemark", task_);
  QList<QWidget*> needCode_;
  std::optional<Written> written_;
  bool copyAsked_ = false;
};

}  // namespace rs
