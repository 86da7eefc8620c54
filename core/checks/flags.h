// The records that rules have found fault with one by one, as mergeable state. One thread at a time.
#pragma once

#include <map>
#include <string>

#include <absl/functional/function_ref.h>

#include "core/base/bytes.h"
#include "core/base/record_set.h"
#include "core/profile/class_counts.h"

namespace rs {

struct FlaggedRecords {
  Tally tally;
  /// The first of them; all, unless there are very many.
  RecordSet records;
  /// What was wrong with the first.
  std::string detail;
};

class Flags {
 public:
  using ByKey = std::map<std::string, FlaggedRecords, std::less<>>;

  /// `fault` is a string that outlives the flags. Records must come in ascending order; a repeat is ignored.
  void raise(std::string_view fault, Bytes key, std::uint64_t record, absl::FunctionRef<std::string()> detail);
  void raise(std::string_view fault, Bytes key, std::uint64_t record);
  void merge(const Flags& piece, std::size_t fileGroup);

  [[nodiscard]] const ByKey& of(std::string_view fault) const;
  /// With a count of 0 if there are none.
  [[nodiscard]] const FlaggedRecords& of(std::string_view fault, Bytes key) const;

 private:
  std::map<std::string_view, ByKey> faults_;
  std::size_t ranges_ = 0;
};

}  // namespace rs
