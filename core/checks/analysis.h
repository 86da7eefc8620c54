// The profile and the findings of a dataset, from one scan. Blocks its caller; usable on any thread.
#pragma once

#include <functional>
#include <optional>

#include "core/checks/label_map.h"
#include "core/checks/rule.h"

namespace rs {

struct Analysis {
  ProfilePtr profile;
  /// Errors first, then warnings, then notes. Those about the files are among them.
  Findings findings;
  /// Otherwise it is of the first records only, and findings that have a filter may lack their records and count.
  bool complete = false;
};

struct AnalysisOptions {
  ScanOptions scan;
  Readings readings;
  std::optional<LabelMap> labels;
  /// Each finding lists at least this many of its records, if it has that many.
  std::uint64_t listed = 1000;
  /// Gets the survey so far, a few times a second at most. One call at a time, on any thread.
  std::function<void(Analysis)> onPartial;
};

/// After a stop, gives what there is so far.
Result<Analysis> analyzeRecords(const Dataset& dataset, const RecordSet& records, const AnalysisOptions& options);

/// For a profile that left features out. `done` is what did not happen to them, such as "checked".
Finding tooManyFeatures(std::string_view done);

void sortBySeverity(Findings& findings);

}  // namespace rs
