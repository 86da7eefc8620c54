// Parallel work whose results are taken in order, so that they do not depend on the number of threads.
#pragma once

#include <cstddef>
#include <functional>
#include <stop_token>

namespace rs {

/// The cores that this process may use, or RECORDSCOPE_THREADS.
std::size_t threadCount();

/// What a piece of work leaves to be done in order.
using Delivery = std::function<void()>;

struct ParallelOptions {
  std::size_t threads = threadCount();
  /// How many pieces may be started beyond the first one not yet delivered; 0 for two a thread.
  std::size_t lead = 0;
};

/// Gives the delivery of one piece of work.
using Work = std::function<Delivery()>;

/// Calls `next(thread)`, one call at a time, until it gives no work, and runs each piece on the thread that asked for
/// it: the calling one or another. Deliveries run one at a time, on any of those threads, in the order of their pieces.
/// After a stop, those delivered are still a prefix. An exception from any of them ends the work and is rethrown here.
void runPipeline(const std::function<Work(std::size_t thread)>& next, const std::stop_token& stop,
                 ParallelOptions options = {});

/// The same for `work(piece, thread)`, for each piece below `count`.
void runInOrder(std::size_t count, const std::function<Delivery(std::size_t piece, std::size_t thread)>& work,
                const std::stop_token& stop, ParallelOptions options = {});

}  // namespace rs
