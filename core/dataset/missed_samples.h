// The requests that failed while a dataset was sampled. Usable on any thread.
#pragma once

#include <mutex>

#include "core/base/result.h"

namespace rs {

/// Code that guesses from a few records has no way to fail, and takes a failed read for a smaller sample. So a job
/// takes the `count` before it guesses, and asks `since` before it believes the guess.
class MissedSamples {
 public:
  void note(const Status& read) {
    if (read || read.error().remedy != Remedy::TryAgain) return;
    const std::scoped_lock lock(mutex_);
    last_ = read;
    ++count_;
  }

  [[nodiscard]] std::size_t count() const {
    const std::scoped_lock lock(mutex_);
    return count_;
  }

  [[nodiscard]] Status since(std::size_t count) const {
    const std::scoped_lock lock(mutex_);
    return count_ > count ? last_ : Status();
  }

 private:
  mutable std::mutex mutex_;
  std::size_t count_ = 0;
  Status last_;
};

}  // namespace rs
