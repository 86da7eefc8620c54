#include "core/dataset/rows.h"

#include <algorithm>
#include <numeric>

namespace rs {

Rows::Rows(RecordSet records) : records_(std::move(records)) {
  before_.reserve(records_.ranges().size());
  std::uint64_t count = 0;
  for (const Range& range : records_.ranges()) {
    before_.push_back(count);
    count += range.size();
  }
}

Rows::Rows(RecordSet records, std::vector<std::uint64_t> order) : Rows(std::move(records)) {
  order_ = std::move(order);
  rowOfPlace_.resize(order_.size());
  for (std::uint64_t row = 0; row < order_.size(); ++row) rowOfPlace_[placeOf(order_[row])] = row;
}

Rows Rows::ofShards(const DatasetPtr& dataset, const std::vector<std::size_t>& shards) {
  RecordSet records;
  std::vector<Gap> gaps;
  for (const std::size_t shard : shards) {
    if (shard >= dataset->shards().size()) break;
    const Range range = dataset->recordsOf(shard);
    for (const Damage& damage : dataset->shard(shard).index.layout.damage) {
      if (!damage.isGap()) continue;
      const std::uint64_t local = damage.start.record;
      gaps.push_back({{range.begin + local, &damage, shard}, records.size() + local + gaps.size()});
    }
    records.add(range);
  }
  Rows rows(std::move(records));
  rows.dataset_ = dataset;
  rows.gaps_ = std::move(gaps);
  return rows;
}

Rows Rows::ofDataset(const DatasetPtr& dataset) {
  std::vector<std::size_t> shards(dataset->shards().size());
  std::iota(shards.begin(), shards.end(), 0);
  return ofShards(dataset, shards);
}

std::size_t Rows::gapsBefore(std::uint64_t row) const {
  return std::ranges::lower_bound(gaps_, row, {}, &Gap::row) - gaps_.begin();
}

std::uint64_t Rows::ascendingRecord(std::uint64_t place) const {
  const std::size_t range = std::ranges::upper_bound(before_, place) - before_.begin() - 1;
  return records_.ranges()[range].begin + place - before_[range];
}

std::uint64_t Rows::placeOf(std::uint64_t record) const {
  const auto range = std::ranges::upper_bound(records_.ranges(), record, {}, &Range::end);
  return before_[range - records_.ranges().begin()] + record - range->begin;
}

Row Rows::at(std::uint64_t row) const {
  if (!order_.empty()) return {order_[row]};
  const std::size_t gaps = gapsBefore(row);
  return gaps < gaps_.size() && gaps_[gaps].row == row ? gaps_[gaps].content : Row{ascendingRecord(row - gaps)};
}

std::optional<std::uint64_t> Rows::rowOf(std::uint64_t record) const {
  if (!records_.contains(record)) return std::nullopt;
  if (!order_.empty()) return rowOfPlace_[placeOf(record)];
  const auto gap = std::ranges::upper_bound(gaps_, record, {}, [](const Gap& each) { return each.content.record; });
  return placeOf(record) + (gap - gaps_.begin());
}

RecordSet Rows::recordsIn(Range rows) const {
  if (rows.size() == size()) return records_;
  if (order_.empty()) {
    const Range places{rows.begin - gapsBefore(rows.begin), rows.end - gapsBefore(rows.end)};
    if (places.size() == 0) return {};
    return records_.within({ascendingRecord(places.begin), ascendingRecord(places.end - 1) + 1});
  }
  RecordSet records;
  if (constexpr std::uint64_t kFew = 100'000; rows.size() <= kFew) {
    const auto part = std::span(order_).subspan(rows.begin, rows.size());
    std::vector<std::uint64_t> ascending(part.begin(), part.end());
    std::ranges::sort(ascending);
    for (const std::uint64_t record : ascending) records.add(record);
    return records;
  }
  // Marking is linear, where sorting millions of rows would hold up the window.
  std::vector<bool> chosen(records_.ranges().back().end);
  for (std::uint64_t row = rows.begin; row < rows.end; ++row) chosen[order_[row]] = true;
  for (std::uint64_t record = 0; record < chosen.size(); ++record) {
    if (chosen[record]) records.add(record);
  }
  return records;
}

bool numbersMoved(const Dataset& before, const Dataset& after) {
  const std::size_t shards = before.shards().size();
  return shards > 0 && before.recordsOf(shards - 1).begin != after.recordsOf(shards - 1).begin;
}

std::uint64_t renumbered(const Dataset& before, const Dataset& after, std::uint64_t record) {
  const std::size_t shard = before.shardOf(record);
  return record - before.recordsOf(shard).begin + after.recordsOf(shard).begin;
}

RecordSet renumbered(const Dataset& before, const Dataset& after, const RecordSet& records) {
  RecordSet moved;
  for (std::size_t shard = 0; shard < before.shards().size(); ++shard) {
    const std::uint64_t shift = after.recordsOf(shard).begin - before.recordsOf(shard).begin;
    const RecordSet part = records.within(before.recordsOf(shard));
    for (const Range& range : part.ranges()) moved.add({range.begin + shift, range.end + shift});
  }
  return moved;
}

}  // namespace rs
