// The first records of each type, length, size and form of every feature. Which of those are faults is known only once
// all files are merged, and a saved scan cannot search for their records then. One thread at a time.
#pragma once

#include <map>
#include <set>

#include "core/checks/first_records.h"
#include "core/profile/scanned_record.h"
#include "core/query/expression_tree.h"
#include "core/query/find.h"

namespace rs {

/// What a measure of a filter gives for a value. The channels go with `Measure::ElementType`.
struct Trait {
  Measure measure = Measure::Missing;
  std::uint64_t number = 0;
  std::string word;

  auto operator<=>(const Trait&) const = default;
};

class RecordsByTrait final : public RecordWatcher {
 public:
  RecordsByTrait();
  ~RecordsByTrait() override;

  [[nodiscard]] std::unique_ptr<RecordWatcher> fork() const override { return std::make_unique<RecordsByTrait>(); }
  void begin(const PieceInfo& piece) override;
  void add(const ScannedRecord& record) override;
  void end(std::uint64_t damagedRecords) override;
  [[nodiscard]] bool accepts(const RecordWatcher& /*other*/) const override { return true; }
  void merge(RecordWatcher& other) override;

  /// Gives the search its first matches, and its count if those are all. False if the traits cannot tell.
  bool answer(Search& search, const Dataset& dataset) const;
  [[nodiscard]] const FirstRecords& examples() const { return examples_; }

 private:
  friend struct Stored;
  class Collector;

  struct Traits {
    std::map<Trait, FirstRecords> records;
    /// Those that gave too many different answers to keep.
    std::set<Measure> dropped;
  };

  void shrink();
  [[nodiscard]] std::optional<FirstRecords> matchesOf(const ExpressionNode& node, const Filter& filter) const;

  /// Serves while it is given a piece.
  std::unique_ptr<Collector> collector_;
  std::map<std::string, Traits, std::less<>> byKey_;
  FirstRecords examples_;
  /// Then none is kept.
  bool hasTooManyKeys_ = false;
};

}  // namespace rs
