// Finds the records that match filters. These block their caller; usable on any thread.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "core/dataset/scan.h"
#include "core/media/readings.h"
#include "core/query/filter.h"

namespace rs {

struct FindOptions {
  ScanOptions scan;
  /// Only needed if the filter `needsReadings`.
  Readings readings;
  /// Gets the matches of each piece as they are found, in order. One call at a time, on any thread.
  std::function<void(const RecordSet&)> onMatches;
};

/// Damaged records never match. Fails, pointing at the key, if no record of the dataset has it, or if it never holds
/// the type that it is compared with. After a stop, gives the matches so far.
FilterResult<RecordSet> findRecords(const Dataset& dataset, const Filter& filter, const RecordSet& among,
                                    const FindOptions& options = {});

struct Search {
  Filter filter;
  /// If known beforehand, the search ends once it has this many, or has no room for more.
  std::optional<std::uint64_t> count;
  /// The first of the matches.
  RecordSet records;
};

/// Runs many searches in one pass, and sets each one's count. Each keeps at least its first `listed` matches.
Status searchTogether(const Dataset& dataset, std::span<Search> searches, const RecordSet& among, std::uint64_t listed,
                      const Readings& readings, const ScanOptions& options = {});

}  // namespace rs
