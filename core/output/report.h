// A dataset's findings, profile and first pictures as one HTML page that needs no other file, no script and no network.
// Reads records, so not for the UI thread.
#pragma once

#include "core/checks/analysis/analysis.h"
#include "core/project/tags.h"

namespace rs {

/// `analysis` is that of `records`. `silenced` findings, or accepted ones, were taken out of it.
std::string reportPage(const Dataset& dataset, const RecordSet& records, const Analysis& analysis,
                       const Readings& readings, std::size_t silenced = 0, std::span<const TagListing> tags = {});

}  // namespace rs
