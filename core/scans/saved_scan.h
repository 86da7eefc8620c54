// A saved scan, opened: the profile and the findings that one run over its files would give. Immutable, so usable on
// any thread.
#pragma once

#include "core/checks/analysis/analysis.h"
#include "core/checks/dry_run/dry_run.h"
#include "core/checks/silence.h"

namespace rs {

struct MergedScan;

struct SavedScan {
  DatasetPtr dataset;
  /// Those that were scanned; or with a `choice`, the first of them.
  RecordSet records;
  /// How the records were chosen, if not all were: "--where label == 7".
  std::string choice;
  Readings readings;
  /// With every finding, silenced or not.
  Analysis analysis;
  std::optional<DryRun> specRun;
  std::vector<Silence> silences;
  /// As `ScannedDataset::losses`.
  std::vector<std::string> losses;
};

using SavedScanPtr = std::shared_ptr<const SavedScan>;

/// Reads none of the records. `names`, `closed` and `onlyLooking` are as in `FileList`.
Result<SavedScanPtr> finishScan(MergedScan& merged, std::span<const std::string> names, const std::stop_token& closed,
                                bool onlyLooking = false);

}  // namespace rs
