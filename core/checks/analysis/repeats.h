// The records that have the keys and values of an earlier one. These block their caller; usable on any thread.
#pragma once

#include "core/base/fingerprint_sorter.h"
#include "core/base/record_bitmap.h"
#include "core/checks/finding.h"
#include "core/dataset/scan.h"

namespace rs {

struct Repeats {
  RecordBitmap records;
  /// The first of them, and the record that it repeats.
  std::uint64_t first = UINT64_MAX;
  std::uint64_t original = 0;
};

/// From the fingerprints of records, each owned by the bits of its id.
Result<Repeats> repeatsAmong(FingerprintSorter& fingerprints, const Dataset& dataset, const std::stop_token& stop);
/// Makes a scan of its own.
Result<Repeats> findRepeats(const Dataset& dataset, const RecordSet& records, const ScanOptions& options);
struct Profile;

/// The rule `duplicate`, for `count` repeats. `records` has the first of them, which repeats `original`.
Finding duplicateFinding(std::uint64_t count, RecordSet records, std::uint64_t original, const Profile& profile);

}  // namespace rs
