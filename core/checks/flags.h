// The records that checks have found fault with one by one. One thread at a time.
#pragma once

#include <map>

#include <absl/functional/function_ref.h>

#include "core/dataset/accumulator.h"
#include "core/dataset/dataset.h"
#include "core/example/value_place.h"
#include "core/profile/class_counts.h"
#include "core/profile/scanned_record.h"

namespace rs {

struct FlaggedRecords {
  Tally tally;
  /// The first of them; all, unless there are very many.
  RecordSet records;
  /// What was wrong with the first.
  std::string detail;
  ValuePlaces places;
};

/// By the name of a fault, and by a feature's key.
class Flags {
 public:
  using ByKey = std::map<std::string, FlaggedRecords, std::less<>>;

  [[nodiscard]] const ByKey& of(std::string_view fault) const;
  /// With a count of 0 if there are none.
  [[nodiscard]] const FlaggedRecords& of(std::string_view fault, Bytes key) const;

 private:
  friend class FlagCounter;

  std::map<std::string_view, ByKey> faults_;
};

/// Gathers flags during a scan, as a part of an accumulator.
class FlagCounter {
 public:
  void begin(const PieceInfo& piece) { fileGroup_ = fileGroupOf(piece); }

  /// `fault` is a string that outlives the flags. Records must come in ascending order; a repeat is ignored.
  void raise(std::string_view fault, Bytes key, RecordId record, absl::FunctionRef<std::string()> detail);
  void raise(std::string_view fault, Bytes key, RecordId record);
  /// For a value that may lie in a list.
  void raise(std::string_view fault, const ScannedRecord& record, const ClassifiedValue& value,
             absl::FunctionRef<std::string()> detail);
  void raise(std::string_view fault, const ScannedRecord& record, const ClassifiedValue& value);
  void merge(const FlagCounter& other);

  /// With the numbers that `dataset` gives the records.
  [[nodiscard]] Flags finish(const Dataset& dataset) const;

 private:
  friend struct Stored;

  struct Entry {
    /// Its records are the bits of ids.
    FlaggedRecords flagged;
    /// None from here on is listed.
    std::uint64_t cutoff = UINT64_MAX;
  };

  std::map<std::string_view, std::map<std::string, Entry, std::less<>>> faults_;
  std::size_t fileGroup_ = 0;
  std::size_t ranges_ = 0;
};

}  // namespace rs
