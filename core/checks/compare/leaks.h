// The records and pictures that two datasets share. One thread at a time.
#pragma once

#include "core/base/fingerprint_sorter.h"
#include "core/base/key_table.h"
#include "core/checks/compare/compare.h"
#include "core/profile/profiler.h"

namespace rs {

class LeakFinder {
 public:
  /// For the scan of the first or the second dataset. It must outlive the watcher.
  std::shared_ptr<RecordWatcher> watcher(const Dataset& dataset, bool second);
  /// In place of a scan, after `watcher`: the fingerprints of whole records, each owned by the bits of its id.
  void addRecords(FingerprintSorter& fingerprints, bool second);
  /// Once both are scanned, and `comparison` has their profiles: adds its pairs and its findings about leaks.
  Status report(Comparison& comparison, const std::stop_token& stop);

 private:
  class Watcher;

  std::array<std::shared_ptr<Watcher>, 2> watchers_;
};

}  // namespace rs
