// Two datasets, or two parts of one, side by side. Blocks its caller; usable on any thread.
#pragma once

#include "core/base/fingerprint_sorter.h"
#include "core/checks/record_rule.h"

namespace rs {

struct ComparedSide {
  const Dataset& dataset;
  RecordSet records;
  Readings readings;
  /// If set, the records are not read.
  ProfilePtr profile;
  /// With `profile`, if they were kept: those of its records, each owned by the bits of its id.
  FingerprintSorter* fingerprints = nullptr;
};

struct LeakedPair {
  std::uint64_t first = 0;
  std::uint64_t second = 0;
  /// The picture that they share; nothing if they are the same record.
  std::optional<std::string> key;
};

struct Comparison {
  static constexpr std::size_t kMaxPairs = 10'000;

  ProfilePtr first;
  ProfilePtr second;
  /// Leaks and drift, worst first. Their records and filters are about the second dataset.
  Findings findings;
  /// The first of those that the `leak` findings count.
  std::vector<LeakedPair> pairs;
  bool leaksJudged = true;
};

/// Fails after a stop: half a comparison would show differences that are not there.
Result<Comparison> compareDatasets(const ComparedSide& first, const ComparedSide& second,
                                   const ScanOptions& options = {});

}  // namespace rs
