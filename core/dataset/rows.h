// The lines of a list of records, with gaps in their places. Immutable, so usable on any thread.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "core/dataset/dataset.h"

namespace rs {

struct Row {
  /// For a gap, the number that the next record has or would have.
  std::uint64_t record = 0;
  /// Null for a record. Lives as long as the `Rows`.
  const Damage* gap = nullptr;
  std::size_t gapShard = 0;
};

class Rows {
 public:
  Rows() = default;
  /// `records` in ascending order.
  explicit Rows(RecordSet records);
  /// `records` in the order given, which holds each of them once.
  Rows(RecordSet records, std::vector<std::uint64_t> order);
  /// The records and gaps of some shards, ascending; or of all.
  static Rows ofShards(const DatasetPtr& dataset, const std::vector<std::size_t>& shards);
  static Rows ofDataset(const DatasetPtr& dataset);

  [[nodiscard]] std::uint64_t size() const { return records_.size() + gaps_.size(); }
  [[nodiscard]] const RecordSet& records() const { return records_; }
  [[nodiscard]] Row at(std::uint64_t row) const;
  [[nodiscard]] std::optional<std::uint64_t> rowOf(std::uint64_t record) const;
  [[nodiscard]] RecordSet recordsIn(Range rows) const;

 private:
  struct Gap {
    Row content;
    std::uint64_t row = 0;
  };

  [[nodiscard]] std::size_t gapsBefore(std::uint64_t row) const;
  [[nodiscard]] std::uint64_t ascendingRecord(std::uint64_t place) const;
  [[nodiscard]] std::uint64_t placeOf(std::uint64_t record) const;

  DatasetPtr dataset_;
  RecordSet records_;
  /// How many records come before each range of `records_`.
  std::vector<std::uint64_t> before_;
  std::vector<std::uint64_t> order_;
  /// The inverse of `order_`: the row of the lowest record, of the next, and so on.
  std::vector<std::uint64_t> rowOfPlace_;
  std::vector<Gap> gaps_;
};

/// When a shard grows, the records of later shards get higher numbers. These carry numbers over to the new dataset.
bool numbersMoved(const Dataset& before, const Dataset& after);
std::uint64_t renumbered(const Dataset& before, const Dataset& after, std::uint64_t record);
RecordSet renumbered(const Dataset& before, const Dataset& after, const RecordSet& records);

}  // namespace rs
