// Scans a dataset while it is indexed, so that compressed files are decoded once. Blocks its caller; any thread.
#pragma once

#include "core/dataset/accumulator.h"
#include "core/dataset/open.h"

namespace rs {

/// Makes an empty accumulator, with settings that may rest on a sample of the dataset's records.
using AccumulatorMaker = std::function<AccumulatorPtr(const DatasetPtr&)>;

struct FirstPass {
  DatasetPtr dataset;
  /// Has had every record; null if the files were only indexed. Its settings come from the starts of a few files. So
  /// make another from `dataset`: merge this one into it if it `accepts`, and otherwise scan.
  AccumulatorPtr accumulated;
};

/// As `openDataset`. Calls `make`, which may give null, only if reading the files twice would be costly.
Result<FirstPass> openAndScan(FileList list, const AccumulatorMaker& make, const OpenOptions& options);

}  // namespace rs
