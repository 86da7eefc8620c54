// Opens a dataset to browse it, fetching no more than was asked for.
#pragma once

#include "core/checks/analysis/analysis.h"
#include "core/scans/saved_scan.h"
#include "core/tasks/selection.h"

namespace rs {

struct OpenRequest {
  std::vector<std::string> names;
  Readings::Views views;
  /// As `FileList::head`.
  std::uint64_t head = 0;
  /// Otherwise only the first records of large remote files are fetched, and the dataset is `onlyLooking`.
  bool whole = false;
  /// As `FileList::closed`.
  std::stop_token closed;
  TranslatorPtr translator;
};

struct OpenOutcome {
  DatasetPtr dataset;
  /// Large remote files are checked as they are indexed, so that they are fetched once.
  std::optional<Analysis> analysis;
  /// Set if the names are those of saved scans.
  SavedScanPtr scan;
};

/// `context.onIndexed` gets the dataset as it grows. After a stop, gives what was indexed.
Result<OpenOutcome> runOpen(const OpenRequest& request, const TaskContext& context);

}  // namespace rs
