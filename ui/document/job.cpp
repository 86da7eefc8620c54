#include "ui/document/job.h"

#include <utility>

#include <sys/resource.h>
#include <unistd.h>

namespace rs {
namespace {

std::function<void(const QString&)> jobFailureHandler;

}  // namespace

JobCounter& JobCounter::instance() {
  static JobCounter counter;
  return counter;
}

void JobCounter::add(int change) {
  busy_ += change;
  if (busy_ == 0) emit idle();
}

Job::Job(Priority priority) : thread_([this, priority](const std::stop_token& quit) { serve(quit, priority); }) {}

Job::~Job() {
  stop_.request_stop();
  if (busy_) JobCounter::instance().add(-1);
}

void Job::start(Task task) {
  stop_.request_stop();
  stop_ = {};
  const auto post = [this, generation = ++generation_](std::function<void()> result) {
    const std::scoped_lock lock(mutex_);
    posted_.emplace_back(generation, std::move(result));
    QMetaObject::invokeMethod(this, "deliverNext", Qt::QueuedConnection);
  };
  {
    const std::scoped_lock lock(mutex_);
    pending_ = [this, task = std::move(task), context = Context{stop_.get_token(), post}] {
      try {
        task(context);
      } catch (const std::exception& error) {
        context.post([this, cause = QString::fromUtf8(error.what())] {
          emit threw();
          if (jobFailureHandler) jobFailureHandler(cause);
        });
      }
      context.post([this] { setBusy(false); });
    };
  }
  wake_.notify_one();
  setBusy(true);
}

void Job::deliverNext() {
  std::unique_lock lock(mutex_);
  const auto [generation, result] = std::move(posted_.front());
  posted_.pop_front();
  lock.unlock();
  if (generation == generation_) result();
}

void Job::cancel() {
  stop_.request_stop();
  ++generation_;
  setBusy(false);
}

void Job::setFailureHandler(std::function<void(const QString&)> handler) {
  jobFailureHandler = std::move(handler);
}

void Job::serve(const std::stop_token& quit, Priority priority) {
  // On Linux, niceness belongs to a thread and passes to those that it starts.
  if (priority == Priority::Background) setpriority(PRIO_PROCESS, gettid(), 10);
  while (true) {
    std::unique_lock lock(mutex_);
    wake_.wait(lock, quit, [this] { return pending_ != nullptr; });
    if (quit.stop_requested()) return;
    const std::function<void()> task = std::exchange(pending_, nullptr);
    lock.unlock();
    task();
  }
}

void Job::setBusy(bool busy) {
  if (busy == busy_) return;
  busy_ = busy;
  JobCounter::instance().add(busy ? 1 : -1);
  emit busyChanged();
}

}  // namespace rs

#include "moc_job.cpp"
