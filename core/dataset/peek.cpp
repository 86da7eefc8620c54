#include "core/dataset/peek.h"

#include <cmath>

#include "core/base/text.h"
#include "core/dataset/open.h"
#include "core/records/index_cache.h"
#include "core/records/indexer.h"

namespace rs {
namespace {

double bytesOfRecord(const FileIndex& index) {
  return static_cast<double>(index.bytesDone) / static_cast<double>(index.records());
}

double bytesOfRecord(const Dataset& dataset) {
  FileIndex all;
  all.layout.end.record = dataset.recordCount();
  for (const auto& shard : dataset.shards()) all.bytesDone += shard->index.records() > 0 ? shard->index.bytesDone : 0;
  return all.records() > 0 ? bytesOfRecord(all) : 0;
}

DatasetPtr withShard(const Dataset& dataset, std::size_t file, Shard shard) {
  std::vector<std::shared_ptr<const Shard>> shards = dataset.shards();
  if (shard.index.complete && IndexCache::admits(shard.index.version)) IndexCache().store(shard.index);
  shards[file] = std::make_shared<const Shard>(std::move(shard));
  return std::make_shared<const Dataset>(dataset.sharedFileList(), std::move(shards), 0);
}

/// The file's bytes that hold the records from one mark to another.
Range bytesOf(const FileIndex& index, Range records) {
  const std::vector<Mark>& marks = index.layout.marks;
  const std::uint64_t begin = std::prev(std::ranges::upper_bound(marks, records.begin, {}, &Mark::record))->offset;
  const auto after = std::ranges::lower_bound(marks, records.end, {}, &Mark::record);
  const std::uint64_t end = after == marks.end() ? index.layout.end.offset : after->offset;
  if (index.compression == Compression::None) return {begin, end};
  const auto& checkpoints = index.stream.checkpoints;
  const auto first = std::ranges::upper_bound(checkpoints, begin, {}, &Checkpoint::offset);
  const auto last = std::ranges::lower_bound(checkpoints, end, {}, &Checkpoint::offset);
  return {first == checkpoints.begin() ? 0 : std::prev(first)->compressedOffset,
          last == checkpoints.end() ? index.bytesDone : last->compressedOffset};
}

std::vector<PlannedRead> remoteReadsOf(const Dataset& dataset, const RecordSet& records) {
  std::vector<PlannedRead> reads;
  for (const Range& chunk : dataset.chunks()) {
    const std::size_t number = dataset.shardOf(chunk.begin);
    const Shard& shard = dataset.shard(number);
    if (!shard.file.fileSystem->isRemote() || records.within(chunk).size() * 4 < chunk.size()) continue;
    const std::uint64_t first = dataset.recordsOf(number).begin;
    const Range bytes = bytesOf(shard.index, {chunk.begin - first, chunk.end - first});
    if (PlannedRead* last = reads.empty() ? nullptr : &reads.back();
        last != nullptr && last->path == shard.file.path && last->bytes.end >= bytes.begin) {
      last->bytes.end = bytes.end;
    } else {
      reads.push_back({shard.file.path, bytes});
    }
  }
  return reads;
}

}  // namespace

DatasetPtr unreadDataset(FileList list) {
  std::vector<std::shared_ptr<const Shard>> shards;
  const std::uint64_t spacing = checkpointSpacingFor(list.remoteBytes());
  for (const ListedFile& file : list.files) {
    const FileVersion version = file.version().value_or(FileVersion());
    shards.push_back(std::make_shared<const Shard>(
        Shard{file, IndexCache().load(version, spacing).value_or(FileIndex{.version = version})}));
  }
  return std::make_shared<const Dataset>(std::make_shared<const FileList>(std::move(list)), std::move(shards), 0);
}

Result<Shard> shardUpTo(Shard shard, std::uint64_t records, const std::stop_token& stop) {
  const auto file = shard.file.open();
  auto index =
      file.and_then([&](const FilePtr& opened) { return indexUpTo(std::move(shard.index), *opened, 1, stop); });
  // Records so far tell the size of the rest. The steps grow, since a first record may be unlike the others.
  while (index && !index->complete && index->records() < records && !stop.stop_requested()) {
    constexpr std::uint64_t kGrowth = 64;
    const std::uint64_t wanted = std::min(records, index->records() * kGrowth);
    const auto bytes = static_cast<std::uint64_t>(bytesOfRecord(*index) * static_cast<double>(wanted));
    const auto fetching =
        shard.file.fileSystem->readAhead({{shard.file.path, {index->bytesDone, std::min(bytes, index->version.size)}}});
    index = indexUpTo(std::move(*index), **file, wanted, stop);
  }
  if (stop.stop_requested()) return fail("reading was cancelled");
  if (!index && index.error().remedy == Remedy::TryAgain) return fail(index);
  return index ? Shard{shard.file, std::move(*index)} : Shard{shard.file, {.complete = true}, index.error().message};
}

Result<DatasetPtr> peekFurther(DatasetPtr dataset, std::size_t file, const std::stop_token& stop) {
  constexpr double kLeastStep = 1 << 20;
  constexpr double kMostStep = 8 << 20;
  // A folder may hold a million files of another kind. After a few, only those named like records are tried.
  constexpr int kMaxTried = 16;
  int tried = 0;
  for (const std::uint64_t before = dataset->recordCount();
       file < dataset->shards().size() && dataset->recordCount() == before; ++file) {
    if (dataset->shard(file).index.complete && dataset->recordsOf(file).size() > 0) break;
    if (dataset->shard(file).index.complete || (tried >= kMaxTried && !dataset->shard(file).file.expected)) continue;
    if (++tried > 2 * kMaxTried) break;
    auto shard = shardUpTo(dataset->shard(file), 1, stop);
    if (shard && !shard->index.complete) {
      const FileIndex& index = shard->index;
      const double step = std::clamp(static_cast<double>(index.bytesDone) / 4, kLeastStep, kMostStep);
      shard = shardUpTo(*shard, index.records() + 1 + static_cast<std::uint64_t>(step / bytesOfRecord(index)), stop);
    }
    if (!shard) return fail(shard);
    dataset = withShard(*dataset, file, std::move(*shard));
  }
  return dataset;
}

Result<DatasetPtr> peekTo(DatasetPtr dataset, std::uint64_t record, const std::stop_token& stop,
                          const std::function<void(double)>& onProgress) {
  while (!dataset->complete() && dataset->numberedRecords() <= record) {
    const std::size_t file = dataset->countedShards();
    const std::uint64_t first = dataset->recordsOf(file).begin;
    auto shard = shardUpTo(dataset->shard(file), std::min(record - first, UINT64_MAX - 1) + 1, stop);
    if (!shard) return fail(shard);

    dataset = withShard(*dataset, file, std::move(*shard));
    if (onProgress)
      onProgress(std::min(1.0, static_cast<double>(dataset->numberedRecords()) / (static_cast<double>(record) + 1)));
  }
  return dataset;
}

std::uint64_t estimatedRecords(const Dataset& dataset) {
  if (dataset.recordCount() == 0) return 0;
  const double records = std::max(1.0, static_cast<double>(dataset.fileList().remoteBytes()) / bytesOfRecord(dataset));
  const double unit = std::pow(10, std::max(0.0, std::floor(std::log10(records)) - 1));
  return std::max(dataset.recordCount(), static_cast<std::uint64_t>(std::round(records / unit) * unit));
}

std::uint64_t estimatedBytes(const Dataset& dataset, std::uint64_t records) {
  return static_cast<std::uint64_t>(std::min(bytesOfRecord(dataset) * static_cast<double>(records),
                                             static_cast<double>(dataset.fileList().remoteBytes())));
}

Result<std::shared_ptr<void>> announceReads(const Dataset& dataset, const RecordSet& records) {
  const FileList& list = dataset.fileList();
  if (!list.remote) return nullptr;
  const std::vector<PlannedRead> reads = remoteReadsOf(dataset, records);
  std::uint64_t bytes = 0;
  for (const PlannedRead& read : reads) bytes += read.bytes.size();
  if (list.onlyLooking && bytes > 4 * kSmallDownload)
    return fail("that would fetch up to {}; choose File > Read all first", roughSize(bytes));
  return reads.empty() ? nullptr : list.remote->readAhead(reads);
}

}  // namespace rs
