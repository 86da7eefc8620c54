// Joins scans of different files, in any order and grouping. Blocks its caller; usable on any thread.
#pragma once

#include "core/scans/scan_file.h"

namespace rs {

struct MergeOptions {
  /// Otherwise many files are pooled as one run would, and the result can be shown but not saved.
  bool keepsFilesApart = true;
  /// Whether to read fingerprints even if the repeats are known.
  bool wantsFingerprints = false;
  std::stop_token stop;
  std::function<void(double)> onProgress;
};

struct MergedScan {
  ScanHead head;
  ScanState state;
  /// Of every record, if they were read.
  std::unique_ptr<FingerprintSorter> fingerprints;
};

/// `names` are scans, fingerprints, or folders of both. Fingerprints that lie beside their scans are found.
Result<MergedScan> mergeScans(std::span<const std::string> names, const MergeOptions& options);

}  // namespace rs
