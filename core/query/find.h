// Finds the records that match filters. These block their caller; usable on any thread.
#pragma once

#include <span>
#include <vector>

#include "core/dataset/scan.h"
#include "core/media/infer/readings.h"
#include "core/query/filter.h"
#include "core/query/type_check.h"

namespace rs {

/// A search that can be taken up again when there are more records. One thread at a time.
class Finder {
 public:
  explicit Finder(Filter filter) : filter_(std::move(filter)), seen_(filter_.keys().size()) {}

  /// Goes through those of `among` that it has not yet. `onProgress` may look at `matches` and `searched`.
  ExpressionResult<void> search(const Dataset& dataset, const RecordSet& among, const QueryOptions& options);
  /// As `checkExpression`, by what the search has seen.
  ExpressionResult<void> checkKeys(const Dataset& dataset, const QueryOptions& options);
  /// See `numbersMoved`.
  void renumber(const Dataset& before, const Dataset& after);

  [[nodiscard]] const RecordSet& matches() const& { return matches_; }
  [[nodiscard]] RecordSet matches() && { return std::move(matches_); }
  [[nodiscard]] const RecordSet& searched() const { return searched_; }
  /// Those for which a part of the filter could not be computed.
  [[nodiscard]] std::uint64_t failures() const { return failures_; }

 private:
  Filter filter_;
  std::vector<KeyUsage> seen_;
  RecordSet matches_;
  RecordSet searched_;
  std::uint64_t failures_ = 0;
};

/// Damaged records never match. Fails as `Finder::checkKeys` does. After a stop, gives the matches so far.
ExpressionResult<RecordSet> findRecords(const Dataset& dataset, const Filter& filter, const RecordSet& among,
                                        const QueryOptions& options = {});

struct Search {
  Filter filter;
  /// If known beforehand, the search ends once it has this many, or has no room for more.
  std::optional<std::uint64_t> count;
  /// The first of the matches.
  RecordSet records;
  ValuePlaces places;
};

/// Runs many searches in one pass, and sets each one's count. Each keeps at least its first `listed` matches.
Status searchTogether(const Dataset& dataset, std::span<Search> searches, const RecordSet& among, std::uint64_t listed,
                      const Readings& readings, const ScanOptions& options = {});

}  // namespace rs
