// The files of a saved scan as a dataset, which reads nothing until a record is asked for. Usable on any thread.
#pragma once

#include "core/scans/scan_state.h"

namespace rs {

struct ScannedDataset {
  DatasetPtr dataset;
  /// Why each of the local files that are no longer as they were scanned cannot be read.
  std::vector<std::string> losses;
};

/// `settings` has no files yet. A read fails if its file has changed or gone.
ScannedDataset datasetOfScan(const ScanHead& head, FileList settings);

}  // namespace rs
