// The records and pictures that two datasets share. One thread at a time.
#pragma once

#include "core/base/fingerprint_sorter.h"
#include "core/base/key_table.h"
#include "core/checks/compare/compare.h"
#include "core/profile/profiler.h"

namespace rs {

class LeakFinder {
 public:
  /// For one piece of the scan of the first or the second dataset. The finder must outlive it.
  std::unique_ptr<PieceWatcher> watcher(bool second);
  /// Once both are scanned, and `comparison` has their profiles: adds its pairs and its findings about leaks.
  Status report(Comparison& comparison, const std::stop_token& stop);

 private:
  class Watcher;

  FingerprintSorter records_;
  FingerprintSorter pictures_;
  /// Numbers the keys of `pictures_`.
  KeyTable keys_;
};

}  // namespace rs
