// Writes predictions as JSON Lines or CSV, in the background. UI thread only.
#pragma once

#include "ui/document/errand.h"
#include "ui/widgets/saver.h"

namespace rs {

class PredictionExport : public QObject {
  Q_OBJECT

 public:
  PredictionExport(Workspace& workspace, QWidget* window);

  /// Asks for the file. The model runs only if the window does not have the outputs of all these records.
  void ask(RecordSet records);
  [[nodiscard]] const Errand& errand() const { return errand_; }

 signals:
  void told(rs::Severity severity, const QString& text);

 private:
  void write(const Path& path, const RecordSet& records);

  Workspace& workspace_;
  Saver saver_;
  Errand errand_;
};

}  // namespace rs
