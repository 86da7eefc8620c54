#include "core/base/record_set.h"

#include <algorithm>
#include <string>

#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>

#include "core/base/text.h"

namespace rs {

Result<RecordSet> RecordSet::parse(std::string_view text) {
  RecordSet set;
  const std::vector<std::string> parts = absl::StrSplit(std::string(text), ',', absl::SkipWhitespace());
  for (const std::string& part : parts) {
    const std::vector<std::string> ends = absl::StrSplit(part, '-');
    std::uint64_t first = 0;
    std::uint64_t last = 0;
    if (ends.size() > 2 || !absl::SimpleAtoi(ends.front(), &first) || !absl::SimpleAtoi(ends.back(), &last) ||
        last == UINT64_MAX) {
      return fail("{} is neither a record number nor a range such as 5-9", quoteName(part));
    }
    if (last < first) return fail("the range {} runs backwards", quoteName(part));
    set.add({first, last + 1});
  }
  if (set.empty()) return fail("no records are named; write them like 0,5-9");
  return set;
}

void RecordSet::add(Range range) {
  if (range.begin >= range.end) return;
  if (ranges_.empty() || range.begin > ranges_.back().end) {
    ranges_.push_back(range);
  } else if (range.begin == ranges_.back().end) {
    ranges_.back().end = range.end;
  } else {
    const auto first = std::ranges::lower_bound(ranges_, range.begin, {}, &Range::end);
    auto last = first;
    for (; last != ranges_.end() && last->begin <= range.end; ++last) {
      range = {std::min(range.begin, last->begin), std::max(range.end, last->end)};
      size_ -= last->size();
    }
    ranges_.insert(ranges_.erase(first, last), range);
  }
  size_ += range.size();
}

void RecordSet::add(const RecordSet& more) {
  std::vector<Range> all = more.ranges_;
  if (!empty() && !more.empty() && more.ranges_.front().begin < ranges_.back().end) {
    all.clear();
    std::ranges::merge(ranges_, more.ranges_, std::back_inserter(all), {}, &Range::begin, &Range::begin);
    *this = {};
  }
  for (const Range& range : all) add(range);
}

void RecordSet::remove(Range range) {
  *this = without(RecordSet(range));
}

bool RecordSet::contains(std::uint64_t number) const {
  const auto range = std::ranges::upper_bound(ranges_, number, {}, &Range::end);
  return range != ranges_.end() && range->contains(number);
}

bool RecordSet::containsAll(Range range) const {
  const auto around = std::ranges::upper_bound(ranges_, range.begin, {}, &Range::end);
  return around != ranges_.end() && around->begin <= range.begin && range.end <= around->end;
}

RecordSet RecordSet::within(Range bounds) const {
  RecordSet part;
  auto range = std::ranges::upper_bound(ranges_, bounds.begin, {}, &Range::end);
  for (; range != ranges_.end() && range->begin < bounds.end; ++range) {
    part.add({std::max(range->begin, bounds.begin), std::min(range->end, bounds.end)});
  }
  return part;
}

RecordSet RecordSet::among(const RecordSet& others) const {
  RecordSet common;
  for (const Range& bounds : others.ranges_) {
    for (const RecordSet part = within(bounds); const Range& range : part.ranges_) common.add(range);
  }
  return common;
}

RecordSet RecordSet::without(const RecordSet& unwanted) const {
  RecordSet rest;
  for (Range range : ranges_) {
    for (const RecordSet holes = unwanted.within(range); const Range& hole : holes.ranges_) {
      rest.add({range.begin, hole.begin});
      range.begin = hole.end;
    }
    rest.add(range);
  }
  return rest;
}

std::vector<std::uint64_t> RecordSet::first(std::size_t limit) const {
  std::vector<std::uint64_t> numbers;
  for (const Range& range : ranges_) {
    for (std::uint64_t number = range.begin; number < range.end; ++number) {
      if (numbers.size() == limit) return numbers;
      numbers.push_back(number);
    }
  }
  return numbers;
}

}  // namespace rs
