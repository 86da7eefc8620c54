// Signals when no job is busy and no queued event is left to start one. Watching files for growth does not count as
// pending work, since it never ends. UI thread only.
#pragma once

#include <QObject>
#include <QTimer>

namespace rs {

class SettleWatcher : public QObject {
  Q_OBJECT

 public:
  explicit SettleWatcher(QObject* parent = nullptr);

 signals:
  /// Soon after construction if all is idle, and again after each spell of work.
  void settled();

 protected:
  bool eventFilter(QObject* receiver, QEvent* event) override;

 private:
  void drain();
  void finishPass();

  /// Fires after one pass of the event loop.
  QTimer pass_;
  bool sawEvent_ = false;
};

}  // namespace rs
