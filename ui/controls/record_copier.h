// Puts the current record on the clipboard, as JSON or as a text proto. UI thread only.
#pragma once

#include <QMenu>

#include "core/example/example.h"
#include "ui/document/fwd.h"
#include "ui/document/job.h"

namespace rs {

class RecordCopier : public QObject {
  Q_OBJECT

 public:
  RecordCopier(CurrentRecord& current, QWidget* window);

  /// Adds the actions of the copier in the window of `part`.
  static void offerIn(QMenu& menu, const QWidget& part);

 private:
  void copy(std::string (*write)(const Example&));
  void refresh();

  CurrentRecord& current_;
  QAction* json_;
  QAction* textProto_;
  Job writing_;
};

}  // namespace rs
