#include "core/profile/blocks.h"

#include <bit>

namespace rs {
namespace {

constexpr std::size_t kMaxFilesCutIntoBlocks = 64;

std::uint64_t blockWidth(std::uint64_t records) {
  return std::bit_floor(std::max<std::uint64_t>(1, records / 100));
}

std::uint64_t dividedUp(std::uint64_t count, std::uint64_t divisor) {
  return (count + divisor - 1) / divisor;
}

std::vector<Stretch> stretchesOfFiles(const Dataset& dataset, std::size_t filesInEach) {
  std::vector<Stretch> stretches;
  for (std::size_t first = 0; first < dataset.shards().size(); first += filesInEach) {
    const std::size_t end = std::min(first + filesInEach, dataset.shards().size());
    stretches.push_back({{dataset.recordsOf(first).begin, dataset.recordsOf(end - 1).end}, {first, end}});
  }
  return stretches;
}

}  // namespace

Range blockOf(RecordId id, const PieceInfo& piece) {
  const std::uint64_t width = piece.fileCount > kMaxFilesCutIntoBlocks
                                  ? RecordId::of(piece.keepsFilesApart ? 1 : filesPerGroup(piece.fileCount), 0).bits
                                  : blockWidth(piece.minRecords);
  const std::uint64_t first = id.bits - id.bits % width;
  return {first, first + width};
}

std::vector<Stretch> positionsOf(const Dataset& dataset) {
  constexpr std::uint64_t kPositions = 50;
  const std::size_t files = dataset.shards().size();
  std::vector<Stretch> positions;
  if (files > kMaxFilesCutIntoBlocks) {
    positions = stretchesOfFiles(dataset, dividedUp(files, kPositions * filesPerGroup(files)) * filesPerGroup(files));
    std::erase_if(positions, [](const Stretch& each) { return each.records.size() == 0; });
    return positions;
  }
  const std::uint64_t width = blockWidth(dataset.recordCount());
  const std::uint64_t size = dividedUp(dataset.recordCount(), kPositions * width) * width;
  for (std::size_t file = 0; file < files; ++file) {
    const Range records = dataset.recordsOf(file);
    for (std::uint64_t first = records.begin; first < records.end; first += size)
      positions.push_back({{first, std::min(first + size, records.end)}});
  }
  return positions;
}

std::vector<Stretch> fileGroupsOf(const Dataset& dataset) {
  return stretchesOfFiles(dataset, filesPerGroup(dataset.shards().size()));
}

std::vector<std::uint64_t> countsByStretch(const BlockCounts& counts, const Dataset& dataset,
                                           std::span<const Stretch> stretches) {
  std::vector<std::uint64_t> sums(stretches.size());
  const auto endOf = [](const Stretch& each) { return each.records.end; };
  for (const auto& [first, count] : counts)
    sums[std::ranges::upper_bound(stretches, dataset.numberOf({first}), {}, endOf) - stretches.begin()] += count;
  return sums;
}

}  // namespace rs
