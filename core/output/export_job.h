// An export from its request to its summary, the same for the window and the command line.
// Blocks its caller; usable on any thread.
#pragma once

#include "core/checks/finding.h"
#include "core/output/export.h"

namespace rs {

struct ExportRequest {
  RecordSet records;
  Path output;
  /// Nothing for a folder of pictures, which `pictureKey` may narrow to one feature.
  std::optional<ExportFormat> format;
  std::optional<std::string> pictureKey;
  Readings readings;
  bool withoutRepeats = false;
  /// If set, the records that a warning or an error among these names are left out.
  std::optional<std::vector<Finding>> withoutFindings;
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
Result<ExportOutcome> runExport(const Dataset& dataset, const ExportRequest& request, const ScanOptions& options);

}  // namespace rs
