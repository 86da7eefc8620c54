// A set of record numbers, kept as ranges so that "all" costs nothing. A plain value, usable on any thread.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "core/base/result.h"

namespace rs {

/// From `begin` up to, but not including, `end`.
struct Range {
  std::uint64_t begin = 0;
  std::uint64_t end = 0;

  [[nodiscard]] std::uint64_t size() const { return end - begin; }
  [[nodiscard]] bool contains(std::uint64_t number) const { return begin <= number && number < end; }
  bool operator==(const Range&) const = default;
};

class RecordSet {
 public:
  RecordSet() = default;
  explicit RecordSet(Range range) { add(range); }

  /// Reads "0,5-9", where both ends count.
  static Result<RecordSet> parse(std::string_view text);

  /// Constant time when adding in ascending order.
  void add(Range range);
  void add(std::uint64_t number) { add({number, number + 1}); }
  void add(const RecordSet& more);
  void remove(Range range);

  [[nodiscard]] bool contains(std::uint64_t number) const;
  [[nodiscard]] bool containsAll(Range range) const;
  [[nodiscard]] bool empty() const { return ranges_.empty(); }
  [[nodiscard]] std::uint64_t size() const { return size_; }
  /// Ascending, neither overlapping nor touching.
  [[nodiscard]] const std::vector<Range>& ranges() const { return ranges_; }
  [[nodiscard]] RecordSet within(Range bounds) const;
  [[nodiscard]] RecordSet among(const RecordSet& others) const;
  [[nodiscard]] RecordSet without(const RecordSet& unwanted) const;
  /// The lowest members, at most `limit` of them.
  [[nodiscard]] std::vector<std::uint64_t> first(std::size_t limit) const;

  bool operator==(const RecordSet&) const = default;

 private:
  std::vector<Range> ranges_;
  std::uint64_t size_ = 0;
};

}  // namespace rs
