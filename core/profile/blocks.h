// Counts of records by where they lie, which merge before it is known how many records there are. Stateless.
#pragma once

#include <absl/container/flat_hash_map.h>

#include "core/dataset/accumulator.h"
#include "core/dataset/dataset.h"
#include "core/profile/profile.h"

namespace rs {

/// By the bits of the first id in each block. A block is a power of two of one file's records, at most a hundredth of
/// the dataset; or with many files, a group of them. Blocks of any width add up to the profile's stretches.
using BlockCounts = absl::flat_hash_map<std::uint64_t, std::uint64_t>;

/// The bits of the ids in the block of a piece's record.
Range blockOf(RecordId id, const PieceInfo& piece);

/// About fifty stretches of whole blocks, and the groups of files.
std::vector<Stretch> positionsOf(const Dataset& dataset);
std::vector<Stretch> fileGroupsOf(const Dataset& dataset);

std::vector<std::uint64_t> countsByStretch(const BlockCounts& counts, const Dataset& dataset,
                                           std::span<const Stretch> stretches);

}  // namespace rs
