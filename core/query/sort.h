// Puts records in the order of one column. Blocks its caller; usable on any thread.
#pragma once

#include <cstdint>
#include <vector>

#include "core/dataset/scan.h"
#include "core/media/infer/readings.h"
#include "core/query/columns.h"
#include "core/query/filter.h"

namespace rs {

struct SortKey {
  /// The first value; the number of values or steps; the bytes of all values. A computed column has only values.
  enum class By : std::uint8_t { Value, Length, Size };

  ColumnName column;
  By by = By::Value;
  bool descending = false;

  /// Reads any expression.
  static ExpressionResult<SortKey> parse(std::string_view text);
  /// What `parse` reads; it leaves out the direction.
  [[nodiscard]] std::string text() const;
  bool operator==(const SortKey&) const = default;
};

struct SortOptions {
  /// Strings that agree this far count as equal.
  static constexpr std::size_t kComparedBytes = 256;
  static constexpr std::uint64_t kBytesPerRecord = 24;

  ScanOptions scan;
  ComputedColumns columns = recordColumns();
  /// Sorting fails rather than take more: `kBytesPerRecord`, and the compared bytes of each string.
  std::uint64_t memory = std::uint64_t{1} << 30;
  Readings readings;
  /// Told how many records an expression could not be computed for, if any.
  std::function<void(std::uint64_t)> onFailures;
};

/// Numbers come before strings. In either direction they are followed by NaN, by features with no value and by
/// records without the feature, and equal records keep their order. After a stop, the result is empty.
Result<std::vector<std::uint64_t>> sortRecords(const Dataset& dataset, const SortKey& key, const RecordSet& records,
                                               const SortOptions& options = {});

}  // namespace rs
