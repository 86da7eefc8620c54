// Runs one task at a time on its own thread. A new task replaces the one before.
// Used from the UI thread; only the task and its `Context` are on the other.
#pragma once

#include <QObject>
#include <condition_variable>
#include <cstdint>
#include <deque>
#include <functional>
#include <mutex>
#include <stop_token>
#include <thread>

namespace rs {

/// Counts the jobs that are busy.
class JobCounter : public QObject {
  Q_OBJECT

 public:
  static JobCounter& instance();
  [[nodiscard]] bool anyBusy() const { return busy_ > 0; }

 signals:
  /// The last busy job has ended. A queued call may yet start another; `SettleWatcher` allows for that.
  void idle();

 private:
  friend class Job;
  void add(int change);

  int busy_ = 0;
};

class Job : public QObject {
  Q_OBJECT

 public:
  /// `Background` work, and any thread that it starts, yields the processor to browsing.
  enum class Priority : std::uint8_t { Interactive, Background };

  struct Context {
    std::stop_token stop;
    /// Runs a function on the UI thread, unless the task has been replaced or cancelled by then. Any thread may call
    /// it.
    std::function<void(std::function<void()>)> post;
  };
  using Task = std::function<void(const Context&)>;

  explicit Job(Priority priority = Priority::Interactive);
  /// Waits for the task, so declare a job after whatever its tasks use.
  ~Job() override;

  void start(Task task);
  /// Stops the task and drops its results.
  void cancel();
  /// Asks the task to stop, and still delivers what it posts.
  void interrupt() { stop_.request_stop(); }

  /// From `start` until all that the task posted has been delivered.
  [[nodiscard]] bool busy() const { return busy_; }

  /// Told on the UI thread when any task ends in an exception, such as for lack of memory.
  static void setFailureHandler(std::function<void(const QString&)> handler);

 signals:
  void busyChanged();
  /// The task ended in an exception, so its result will not come.
  void threw();

 private:
  void serve(const std::stop_token& quit, Priority priority);
  void setBusy(bool busy);
  Q_INVOKABLE void deliverNext();

  std::uint64_t generation_ = 0;
  bool busy_ = false;
  std::stop_source stop_;
  std::mutex mutex_;
  std::condition_variable_any wake_;
  std::function<void()> pending_;
  /// Results with their generation. They cross threads under our lock, since ThreadSanitizer cannot see Qt's.
  std::deque<std::pair<std::uint64_t, std::function<void()>>> posted_;
  std::jthread thread_;
};

}  // namespace rs
