// Writes records to a new file, or their pictures to a new folder.
#pragma once

#include "core/output/export.h"
#include "core/tasks/check.h"

namespace rs {

struct ExportRequest {
  DataRequest data;
  Path output;
  /// Nothing for a folder of pictures, which `pictureKey` may narrow to one feature.
  std::optional<ExportFormat> format;
  std::optional<std::string> pictureKey;
  /// Each is `[NAME=]EXPR`. If there are any, JSON Lines and CSV get these in place of the features.
  std::vector<std::string> columns;

  bool withoutRepeats = false;
  /// If set, the records that this check finds a warning or an error in are left out. With no dataset of its own, it is
  /// a check of the records to export.
  std::optional<CheckRequest> withoutFindings;
};

struct ExportOutcome {
  Exported written;
  std::uint64_t repeats = 0;
  std::uint64_t faulty = 0;
  /// Whether none of the input was lost or unread.
  bool complete = true;
  /// "Wrote 3 records to a.csv." and what was left out on request. Printable, as are the warnings.
  std::string summary;
  /// A sentence for each thing that the user may not expect: losses, and splits that were merged.
  std::vector<std::string> warnings;
};

/// Fails, with nothing written, if no record is left.
Result<ExportOutcome> runExport(const ExportRequest& request, const TaskContext& context);

}  // namespace rs
