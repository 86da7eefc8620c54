// Pictures of one dataset that are near copies of one another. Blocks its caller; usable on any thread.
#pragma once

#include "core/checks/finding.h"
#include "core/dataset/scan.h"
#include "core/media/infer/readings.h"

namespace rs {

/// A `leak` for those whose twin is in another split, and a `duplicate` for the rest. Each lists both twins.
Result<Findings> findNearCopies(const Dataset& dataset, const RecordSet& records, const Readings& readings,
                                const ScanOptions& options);

Finding tooManyPictures(std::uint64_t leftOut);

}  // namespace rs
