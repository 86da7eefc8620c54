#include "core/base/parallel.h"

#include <algorithm>
#include <condition_variable>
#include <cstdlib>
#include <map>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

#include <absl/strings/numbers.h>
#include <sched.h>

namespace rs {
namespace {

class OrderedRun {
 public:
  using Source = std::function<Work(std::size_t)>;

  OrderedRun(std::size_t lead, const Source& next, std::stop_token stop)
      : lead_(lead), next_(next), stop_(std::move(stop)) {}

  void serve(std::size_t thread) {
    try {
      while (workOnOnePiece(thread)) {
      }
    } catch (...) {
      const std::scoped_lock lock(mutex_);
      failure_ = std::current_exception();
      advanced_.notify_all();
    }
  }

  void rethrowFailure() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  bool workOnOnePiece(std::size_t thread) {
    std::unique_lock lock(mutex_);
    advanced_.wait(lock, stop_, [&] { return failure_ || ended_ || (!asking_ && started_ < delivered_ + lead_); });
    if (failure_ || ended_ || stop_.stop_requested()) return false;
    const std::size_t piece = started_++;
    asking_ = true;
    lock.unlock();
    const Work work = next_(thread);
    lock.lock();
    asking_ = false;
    ended_ = !work;
    advanced_.notify_all();
    if (ended_) return false;
    lock.unlock();
    Delivery delivery = work();
    lock.lock();
    waiting_.emplace(piece, std::move(delivery));
    // The next piece is due only once `delivered_` moves on, so one thread delivers at a time.
    while (!stop_.stop_requested() && waiting_.contains(delivered_)) {
      delivery = std::move(waiting_.extract(delivered_).mapped());
      lock.unlock();
      if (delivery) std::exchange(delivery, nullptr)();
      lock.lock();
      ++delivered_;
      advanced_.notify_all();
    }
    return true;
  }

  const std::size_t lead_;
  const Source& next_;
  const std::stop_token stop_;
  std::mutex mutex_;
  std::condition_variable_any advanced_;
  bool asking_ = false;
  bool ended_ = false;
  std::size_t started_ = 0;
  std::size_t delivered_ = 0;
  std::map<std::size_t, Delivery> waiting_;
  std::exception_ptr failure_;
};

}  // namespace

std::size_t threadCount() {
  constexpr std::size_t kMaxThreads = 16;
  const char* asked = std::getenv("RECORDSCOPE_THREADS");
  if (std::size_t count = 0; asked != nullptr && absl::SimpleAtoi(asked, &count)) {
    return std::clamp<std::size_t>(count, 1, 256);
  }
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof cores, &cores) != 0) return kMaxThreads;
  return std::min<std::size_t>(CPU_COUNT(&cores), kMaxThreads);
}

void runPipeline(const std::function<Work(std::size_t)>& next, const std::stop_token& stop, ParallelOptions options) {
  OrderedRun run(options.lead != 0 ? options.lead : 2 * options.threads, next, stop);
  {
    std::vector<std::jthread> others;
    for (std::size_t thread = 1; thread < options.threads; ++thread)
      others.emplace_back([&run, thread] { run.serve(thread); });
    run.serve(0);
  }
  run.rethrowFailure();
}

void runInOrder(std::size_t count, const std::function<Delivery(std::size_t, std::size_t)>& work,
                const std::stop_token& stop, ParallelOptions options) {
  std::size_t taken = 0;
  const auto next = [&](std::size_t thread) -> Work {
    if (taken == count) return nullptr;
    return [&work, piece = taken++, thread] { return work(piece, thread); };
  };
  options.threads = std::clamp<std::size_t>(count, 1, options.threads);
  runPipeline(next, stop, options);
}

}  // namespace rs
