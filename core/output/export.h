// Writes records to a new file or folder. These block their caller; usable on any thread. After a failure or a stop,
// nothing is left behind.
#pragma once

#include "core/checks/record_rule.h"
#include "core/query/output_columns.h"

namespace rs {

enum class ExportFormat : std::uint8_t { TfRecord, GzipTfRecord, JsonLines, Csv };

/// By the name's ending, in any letter case.
Result<ExportFormat> exportFormatOf(const Path& path);

struct Exported {
  std::uint64_t records = 0;
  /// Damaged records; for CSV, also those that are no Examples.
  std::uint64_t skipped = 0;
  /// Files, of an export of pictures.
  std::uint64_t pictures = 0;
  /// Values that claim to be pictures, and were left out.
  std::uint64_t undecodable = 0;
  /// Records for which a column could not be computed.
  std::uint64_t failures = 0;
};

/// Fails if there is no record to write. JSON Lines and CSV have the `columns`, if any, in place of the features.
Result<Exported> exportRecords(const Dataset& dataset, const RecordSet& records, const Path& path, ExportFormat format,
                               const QueryOptions& options = {}, std::span<const OutputColumn> columns = {});

/// An encoded picture is written as it is stored, any other as a PNG for each frame. `key` names one feature to take.
/// The folder must be new or empty.
Result<Exported> exportPictures(const Dataset& dataset, const RecordSet& records, const Path& folder,
                                const Readings& readings, const std::optional<std::string>& key = {},
                                const ScanOptions& options = {});

}  // namespace rs
