// Debounces saving a setting that changes all through a drag, since each save syncs the file.
// UI thread only.
#pragma once

#include <QTimer>
#include <functional>
#include <utility>

namespace rs {

class DeferredSave {
 public:
  DeferredSave() {
    timer_.setSingleShot(true);
    timer_.callOnTimeout([this] { flush(); });
  }
  DeferredSave(const DeferredSave&) = delete;
  DeferredSave& operator=(const DeferredSave&) = delete;
  ~DeferredSave() { flush(); }

  /// Replaces a pending save. The function must own its data.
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
