// Profiles a dataset in one scan, and lets others look at each record on the way. Blocks its caller; any thread.
#pragma once

#include <functional>
#include <memory>

#include "core/dataset/scan.h"
#include "core/profile/profile.h"
#include "core/profile/scanned_record.h"

namespace rs {

/// Sees the records of one piece, on that piece's thread.
class PieceWatcher {
 public:
  PieceWatcher() = default;
  PieceWatcher(const PieceWatcher&) = delete;
  PieceWatcher& operator=(const PieceWatcher&) = delete;
  virtual ~PieceWatcher() = default;

  /// Before the first record of the piece that has this feature.
  virtual void meet(Bytes key) = 0;
  virtual void see(const ScannedRecord& record) = 0;
  /// One piece at a time, in record order.
  virtual void merge(std::size_t fileGroup) = 0;
};

struct ProfileOptions {
  ScanOptions scan;
  Readings readings;
  /// Called for each piece, on any thread.
  std::function<std::unique_ptr<PieceWatcher>()> watch;
  /// Gets the profile of the records so far, a few times a second at most, while no watcher merges. On any thread.
  std::function<void(Profile)> onPartial;
};

/// After a stop, the profile is that of the first records.
Result<Profile> profileRecords(const Dataset& dataset, const RecordSet& records, const ProfileOptions& options);

}  // namespace rs
