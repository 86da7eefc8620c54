// Saves the profile and the state of the checks, and joins what was saved of different files.
#pragma once

#include "core/tasks/check.h"

namespace rs {

/// Where a scan goes. Its name must end in .rscan.
struct ScanOutput {
  static constexpr std::uint64_t kMaxPartitions = 10'000;

  Path path;
  /// In how many files the records' fingerprints are written beside it; 0 for none.
  std::uint64_t partitions = 0;
};

struct ScanRequest {
  /// Its `spec` is made from `specText`.
  CheckRequest check;
  std::optional<std::string> specText;
  ScanOutput output;
  /// If the data is one file that is only a copy: the path or address of the original.
  std::optional<std::string> original;
  /// If set, nothing is read: the scan says that its one file could not be, and why.
  std::optional<std::string> problem;
};

struct ScanOutcome {
  std::uint64_t records = 0;
  std::size_t files = 0;
  bool repeatsAreWhole = true;
};

Result<ScanOutcome> runScan(ScanRequest request, const TaskContext& context);
/// `names` are as `mergeScans` takes them.
Result<ScanOutcome> runMerge(std::span<const std::string> names, const ScanOutput& output, const TaskContext& context);

}  // namespace rs
