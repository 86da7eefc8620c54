// Writes records to a new file or folder. These block their caller; usable on any thread. After a failure or a stop,
// nothing is left behind.
#pragma once

#include "core/diagnose/rule.h"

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
};

/// Fails if `path` is one of the dataset's files, under any name.
Status refuseInput(const Dataset& dataset, const Path& path);

Result<Exported> exportRecords(const Dataset& dataset, const RecordSet& records, const Path& path, ExportFormat format,
                               const ScanOptions& options = {});

/// An encoded picture is written as it is stored, any other as a PNG for each frame. `key` names one feature to take.
/// The folder must be new or empty.
Result<Exported> exportPictures(const Dataset& dataset, const RecordSet& records, const Path& folder,
                                const Readings& readings, const std::optional<std::string>& key = {},
                                const ScanOptions& options = {});

/// `records`, less those that a warning or an error about their content names.
Result<RecordSet> withoutFindings(const Dataset& dataset, RecordSet records, std::span<const Finding> findings,
                                  const Readings& readings, const ScanOptions& options = {});
/// `records`, less those that repeat an earlier one. `findings` are a survey's of the same records, none silenced.
Result<RecordSet> withoutRepeats(const RecordSet& records, std::span<const Finding> findings);

}  // namespace rs
