// Writes predictions as JSON Lines or CSV, in the background. UI thread only.
#pragma once

#include "ui/controls/saver.h"
#include "ui/document/fwd.h"
#include "ui/document/user_task.h"

namespace rs {

class PredictionExport : public QObject {
  Q_OBJECT

 public:
  PredictionExport(Document& document, ModelSession& model, const TaskSource& tasks, QWidget* window);

  /// Asks for the file. The model runs only if the window does not have the outputs of all these records.
  void ask(RecordSet records);
  [[nodiscard]] const UserTask& task() const { return task_; }

 signals:
  void told(rs::Severity severity, const QString& text);

 private:
  void write(const Path& path, const RecordSet& records);

  Document& document_;
  ModelSession& model_;
  const ColumnLayout& columns_;
  Saver saver_;
  UserTask task_;
};

}  // namespace rs
