// Writes predictions as JSON Lines or CSV, in the background. UI thread only.
#pragma once

#include "ui/document/user_task.h"
#include "ui/widgets/saver.h"

namespace rs {

class PredictionExport : public QObject {
  Q_OBJECT

 public:
  PredictionExport(Workspace& workspace, QWidget* window);

  /// Asks for the file. The model runs only if the window does not have the outputs of all these records.
  void ask(RecordSet records);
  [[nodiscard]] const UserTask& task() const { return task_; }

 signals:
  void told(rs::Severity severity, const QString& text);

 private:
  void write(const Path& path, const RecordSet& records);

  Workspace& workspace_;
  Saver saver_;
  UserTask task_;
};

}  // namespace rs
