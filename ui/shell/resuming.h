// Remembers the tab, the filter, the order and the record of a dataset, and returns to them. UI thread only.
#pragma once

#include <QTimer>

class QTabWidget;

namespace rs {

struct Workspace;

class Resuming : public QObject {
 public:
  Resuming(Workspace& workspace, QTabWidget& tabs, QObject* owner);

  /// For a window that is only photographed.
  void disable() { enabled_ = false; }

 private:
  void save();
  void resume();

  Workspace& workspace_;
  QTabWidget& tabs_;
  QTimer later_;
  bool enabled_ = true;
};

}  // namespace rs
