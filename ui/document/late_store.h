// Stores a setting that changes with every move of a drag once the drag rests, since each store syncs the file.
// UI thread only.
#pragma once

#include <QTimer>
#include <functional>
#include <utility>

namespace rs {

class LateStore {
 public:
  LateStore() {
    timer_.setSingleShot(true);
    timer_.callOnTimeout([this] { flush(); });
  }
  LateStore(const LateStore&) = delete;
  LateStore& operator=(const LateStore&) = delete;
  ~LateStore() { flush(); }

  /// Takes the place of one that still waits. It must own what it stores.
  void schedule(std::function<void()> store) {
    store_ = std::move(store);
    timer_.start(300);
  }
  void flush() {
    if (const auto store = std::exchange(store_, {})) store();
  }

 private:
  std::function<void()> store_;
  QTimer timer_;
};

}  // namespace rs
