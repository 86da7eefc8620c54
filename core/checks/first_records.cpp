#include "core/checks/first_records.h"

namespace rs {

void FirstRecords::merge(const FirstRecords& other) {
  cutoff = std::min(cutoff, other.cutoff);
  if (!other.ids.empty() && other.ids.ranges()[0].begin < cutoff) {
    if (ids.empty() || other.ids.ranges()[0].begin < ids.ranges()[0].begin) place = other.place;
    ids.add(other.ids);
  }
  if (!ids.empty() && ids.ranges().back().end > cutoff) ids = ids.within({0, cutoff});
  keep(kListedRecords);
}

void FirstRecords::keep(std::uint64_t count) {
  if (ids.size() <= count) return;
  auto range = ids.ranges().begin();
  for (; count >= range->size(); ++range) count -= range->size();
  cutoff = range->begin + count;
  ids = ids.within({0, cutoff});
}

}  // namespace rs
