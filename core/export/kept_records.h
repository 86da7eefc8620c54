// Which records an export keeps. Blocks its caller; usable on any thread.
#pragma once

#include "core/diagnose/rule.h"

namespace rs {

struct Weeding {
  /// Leaves out the records that repeat an earlier one. From a survey of the same records, with nothing silenced.
  std::span<const Finding> repeatsIn;
  /// Leaves out the records that a warning or an error about their content names.
  std::span<const Finding> faultsIn;
  Readings readings;
  ScanOptions scan;
};

struct KeptRecords {
  RecordSet records;
  std::uint64_t repeats = 0;
  std::uint64_t faulty = 0;
  /// If the findings left no record: a sentence that names the widest of them.
  std::optional<std::string> whyNone;
};

Result<KeptRecords> keptRecords(const Dataset& dataset, const RecordSet& records, const Weeding& weeding);

}  // namespace rs
