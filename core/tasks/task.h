// A task is one thing that a user does: a request in, an outcome out. The window and the command line only build
// requests and show outcomes. Tasks block their caller, and are usable on any thread.
#pragma once

#include <functional>
#include <stop_token>

#include "core/dataset/scan.h"

namespace rs {

/// The callbacks may be unset. They are called one at a time, on any thread.
struct TaskContext {
  std::stop_token stop;
  /// `stage` is a static word or two, such as "Indexing", and `share` runs from 0 to 1 within it.
  std::function<void(std::string_view stage, double share)> onProgress;
  /// For a dataset that the task has opened, unless the faults of its files are part of the outcome.
  std::function<void(const Dataset&)> onOpened;
  /// For what the user should know of the outcome. The message starts in lower case.
  std::function<void(const std::string&)> onNote;
  /// Before a pass over whole files.
  std::function<void(const FileList&)> onListed;
  /// As `OpenOptions::onProgress`.
  std::function<void(const DatasetPtr&)> onIndexed;

  void progress(std::string_view stage, double share) const {
    if (onProgress) onProgress(stage, share);
  }

  /// For a scan that ends before this context does.
  [[nodiscard]] ScanOptions scanning(std::string_view stage) const {
    return {stop, [this, stage](double share) { progress(stage, share); }};
  }
};

}  // namespace rs
