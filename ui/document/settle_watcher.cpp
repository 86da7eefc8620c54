#include "ui/document/settle_watcher.h"

#include <QCoreApplication>
#include <utility>

#include "ui/document/job.h"

namespace rs {

SettleWatcher::SettleWatcher(QObject* parent) : QObject(parent) {
  pass_.setSingleShot(true);
  connect(&pass_, &QTimer::timeout, this, &SettleWatcher::finishPass);
  connect(&JobCounter::instance(), &JobCounter::idle, this, &SettleWatcher::drain);
  QCoreApplication::instance()->installEventFilter(this);
  drain();
}

bool SettleWatcher::eventFilter(QObject* receiver, QEvent* /*event*/) {
  sawEvent_ = sawEvent_ || receiver != &pass_;
  return false;
}

void SettleWatcher::drain() {
  sawEvent_ = true;
  pass_.start();
}

void SettleWatcher::finishPass() {
  if (JobCounter::instance().anyBusy()) return;
  // An event may have queued another, so only a pass that delivered none shows that the queue is empty.
  if (std::exchange(sawEvent_, false)) return pass_.start();
  emit settled();
}

}  // namespace rs

#include "moc_settle_watcher.cpp"
