// A record on its way through the steps of a repair. Belongs to one thread.
#pragma once

#include "core/checks/parallel_lists.h"
#include "core/dataset/record_reader.h"
#include "core/query/columns.h"
#include "core/query/scalar.h"

namespace rs {

class Draft {
 public:
  /// The record's bytes must stay until the next is given.
  void moveTo(const Record& record);

  /// With the payload as it is now. Each change ends the life of all views into it.
  [[nodiscard]] const Record& record() const { return record_; }
  [[nodiscard]] const Example& example() const { return *example_; }
  /// How often it has been changed.
  [[nodiscard]] std::size_t edits() const { return edits_; }

  /// Equal values are no change.
  void set(Bytes key, const Array& values);
  void replace(std::string payload);
  /// Takes objects out of each list that the record has filled. False, with no change, if one has another length.
  bool keepObjects(std::span<const ParallelList> lists, const std::vector<bool>& kept);

  bool dropped = false;

 private:
  Record record_;
  std::string edited_;
  LazyExample example_;
  std::size_t edits_ = 0;
};

/// Nothing if the type cannot hold one of them. With `rounds`, a fraction need not be a float exactly.
std::optional<Array> castValues(const Values& values, FeatureType type, bool rounds);

}  // namespace rs
