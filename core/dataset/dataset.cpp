#include "core/dataset/dataset.h"

#include <algorithm>
#include <set>

#include "core/base/output.h"
#include "core/base/text.h"
#include "core/records/indexer.h"
#include "core/storage/address.h"

namespace rs {

bool Shard::stillHolds() const {
  const auto now = file.version();
  if (!now || !now->sameFile(index.version) || now->sameContent(index.version)) return true;
  const auto opened = file.open();
  return opened && hasOnlyGrown(index, **opened);
}

Dataset::Dataset(std::shared_ptr<const FileList> list, std::vector<std::shared_ptr<const Shard>> shards,
                 double progress)
    : list_(std::move(list)), shards_(std::move(shards)), firstRecords_{0}, progress_(progress) {
  for (const auto& each : shards_) firstRecords_.push_back(firstRecords_.back() + each->index.records());
  while (countedShards_ < shards_.size() && shards_[countedShards_]->index.complete) ++countedShards_;
}

std::string Dataset::labelOf(std::uint64_t record) const {
  if (record < numberedRecords() || record >= recordCount()) return grouped(record);
  const RecordId id = idOf(record);
  return fmt::format("{}:{}", id.file(), grouped(id.numberInFile()));
}

std::size_t Dataset::shardOf(std::uint64_t record) const {
  return std::ranges::upper_bound(firstRecords_, record) - firstRecords_.begin() - 1;
}

RecordId Dataset::idOf(std::uint64_t record) const {
  const std::size_t file = shardOf(record);
  return RecordId::of(file, record - firstRecords_[file]);
}

RecordSet Dataset::numbersOf(const RecordSet& ids) const {
  RecordSet numbers;
  for (const Range& range : ids.ranges())
    numbers.add({numberOf({range.begin}), numberOf({range.begin}) + range.size()});
  return numbers;
}

Status Dataset::requireRecord(std::uint64_t record) const {
  if (record < recordCount()) return {};
  if (recordCount() == 0) return fail("there is no record {}: the dataset has no records", record);
  return fail("there is no record {}: the dataset has {}{}, numbered 0 to {}", record, counted(recordCount(), "record"),
              complete() ? "" : " so far", recordCount() - 1);
}

std::vector<Range> Dataset::chunks(std::uint64_t bytes) const {
  std::vector<Range> chunks;
  for (std::size_t number = 0; number < shards_.size(); ++number) {
    const FileIndex& index = shard(number).index;
    const Range records = recordsOf(number);
    const auto nextCut = [&](std::uint64_t offset) {
      if (index.compression == Compression::None) return offset + bytes;
      const auto& checkpoints = index.stream.checkpoints;
      const auto next = std::ranges::upper_bound(checkpoints, offset + bytes / 2, {}, &Checkpoint::offset);
      return next == checkpoints.end() ? UINT64_MAX : next->offset;
    };
    const std::vector<Mark>& marks = index.layout.marks;
    for (auto mark = marks.begin(); mark != marks.end();) {
      const std::uint64_t begin = records.begin + mark->record;
      mark = std::ranges::lower_bound(mark, marks.end(), nextCut(mark->offset), {}, &Mark::offset);
      chunks.push_back({begin, mark == marks.end() ? records.end : records.begin + mark->record});
    }
  }
  return chunks;
}

std::vector<std::string> splitsOf(const Dataset& dataset, const RecordSet& records) {
  std::set<std::string> named;
  for (std::size_t shard = 0; shard < dataset.shards().size(); ++shard) {
    const Range own = dataset.recordsOf(shard);
    const auto next = std::ranges::upper_bound(records.ranges(), own.begin, {}, &Range::end);
    if (own.size() > 0 && next != records.ranges().end() && next->begin < own.end)
      named.insert(splitOf(dataset.shard(shard).file.path));
  }
  named.erase("");
  std::vector<std::string> splits(named.begin(), named.end());
  std::ranges::stable_partition(splits, [](const std::string& split) { return split == "train"; });
  return splits;
}

RecordSet recordsOfSplit(const Dataset& dataset, std::string_view split) {
  RecordSet records;
  for (std::size_t shard = 0; shard < dataset.shards().size(); ++shard) {
    if (splitOf(dataset.shard(shard).file.path) == split) records.add(dataset.recordsOf(shard));
  }
  return records;
}

Status refuseInput(const Dataset& dataset, const Path& path) {
  if (Status local = requireLocalOutput(path.native()); !local) return local;
  std::vector<Path> inputs;
  for (const ListedFile& file : dataset.fileList().files) inputs.push_back(file.path);
  return refuseOverwrite(inputs, path);
}

}  // namespace rs
