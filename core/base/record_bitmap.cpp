#include "core/base/record_bitmap.h"

#include <bit>

namespace rs {

void RecordBitmap::add(const RecordSet& records) {
  for (const Range& range : records.ranges()) {
    for (std::uint64_t record = range.begin; record < range.end; ++record) add(record);
  }
}

RecordSet RecordBitmap::listed() const {
  constexpr std::size_t kMaxRanges = 1'000'000;
  RecordSet records;
  for (std::size_t word = 0; word < words_.size() && records.ranges().size() < kMaxRanges; ++word) {
    for (std::uint64_t bits = words_[word]; bits != 0; bits &= bits - 1)
      records.add(word * 64 + std::countr_zero(bits));
  }
  return records;
}

RecordSet RecordBitmap::removedFrom(const RecordSet& records) const {
  if (size_ == 0) return records;
  RecordSet rest;
  for (const Range& range : records.ranges()) {
    for (std::uint64_t record = range.begin; record < range.end; ++record) {
      if (!contains(record)) rest.add(record);
    }
  }
  return rest;
}

}  // namespace rs
