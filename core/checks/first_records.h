// The first of the records that have something in common, by their ids. It merges in any order. A plain value.
#pragma once

#include "core/base/record_set.h"
#include "core/checks/finding.h"
#include "core/dataset/record_id.h"

namespace rs {

struct FirstRecords {
  /// Records must come in ascending order; a repeat is ignored.
  void add(RecordId record) {
    if (cutoff != UINT64_MAX) return;
    ids.add(record.bits);
    if (ids.size() > kListedRecords) keep(kListedRecords);
  }
  void merge(const FirstRecords& other);
  void keep(std::uint64_t count);

  /// The bits of the ids of all that are below `cutoff`.
  RecordSet ids;
  std::uint64_t cutoff = UINT64_MAX;
  /// Where it lies in the first of them.
  ValuePlace place;
};

}  // namespace rs
