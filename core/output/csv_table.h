// Records as the rows of a CSV file, with a column for each key. Immutable once made, so usable on any thread.
#pragma once

#include "core/base/key_table.h"
#include "core/dataset/scan.h"
#include "core/query/output_columns.h"

namespace rs {

class CsvTable {
 public:
  /// The most that spreadsheets open.
  static constexpr std::size_t kMaxColumns = 16'384;

  /// Reads every record for its keys.
  static Result<CsvTable> of(const Dataset& dataset, const RecordSet& records, const ScanOptions& options);

  [[nodiscard]] std::string header(std::span<const OutputColumn> columns = {}) const;
  void appendRow(std::string& out, std::uint64_t number, const Example& example) const;

 private:
  /// Those of features, then those of feature lists.
  std::array<KeyTable, 2> keys_;
};

/// A row with the values of chosen columns, in place of the features.
void appendCsvRow(std::string& out, std::uint64_t number, const Example& example, std::span<const OutputColumn> columns,
                  std::span<const Values> values);

}  // namespace rs
