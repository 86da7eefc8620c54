#include "ui/document/settle_watcher.h"

#include <QTimer>

#include "tests/support/window/window_test.h"

namespace rs::test {
namespace {

using Settling = WindowTest;

TEST_F(Settling, WaitsForAJobThatAChainOfQueuedCallsStarts) {
  Job job;
  bool delivered = false;
  std::function<void(int)> chain = [&](int left) {
    if (left == 0) return job.start([&](const Job::Context& context) { context.post([&] { delivered = true; }); });
    const auto next = [&, left] { chain(left - 1); };
    if (left % 5 == 0) return QTimer::singleShot(0, &job, next);
    QMetaObject::invokeMethod(&job, next, Qt::QueuedConnection);
  };
  job.start([&](const Job::Context& context) { context.post([&] { chain(50); }); });
  settle();
  EXPECT_TRUE(delivered);
}

}  // namespace
}  // namespace rs::test
