// A set of record numbers at a bit each, for members that come in any order or are too scattered for ranges.
// A plain value, usable on any thread.
#pragma once

#include <vector>

#include "core/base/record_set.h"

namespace rs {

class RecordBitmap {
 public:
  void add(std::uint64_t record) {
    if (record / 64 >= words_.size()) words_.resize(record / 64 + 1);
    size_ += contains(record) ? 0 : 1;
    words_[record / 64] |= std::uint64_t{1} << record % 64;
  }
  void add(const RecordSet& records);

  [[nodiscard]] bool contains(std::uint64_t record) const {
    return record / 64 < words_.size() && (words_[record / 64] >> record % 64 & 1) != 0;
  }
  [[nodiscard]] std::uint64_t size() const { return size_; }
  /// The lowest members: all, unless they make more than a million ranges.
  [[nodiscard]] RecordSet listed() const;
  /// Those of `records` that are not members.
  [[nodiscard]] RecordSet removedFrom(const RecordSet& records) const;

 private:
  std::vector<std::uint64_t> words_;
  std::uint64_t size_ = 0;
};

}  // namespace rs
