// Counts records, and sums up numbers, by the values of expressions.
#pragma once

#include "core/dataset/accumulator.h"
#include "core/query/tally.h"
#include "core/query/type_check.h"

namespace rs {

struct Grouping {
  /// Those with the lowest keys are kept, and the rest only counted.
  static constexpr std::size_t kMaxGroups = 10'000;
  static constexpr std::size_t kMaxKeyBytes = 4096;

  std::vector<Expression> by;
  /// Each must give numbers.
  std::vector<Expression> of;
  bool quantiles = false;
  /// Otherwise a list's every value counts, beside the values of `of` at its place.
  bool oncePerRecord = false;
};

struct Group {
  /// One for each of `by`.
  std::vector<OwnedScalar> key;
  std::uint64_t count = 0;
  std::vector<NumberTally> of;
};

/// A plain value, usable on any thread.
struct Groups {
  Grouping grouping;
  /// By key: numbers, then NaN, text, and no value.
  std::vector<Group> groups;
  std::uint64_t records = 0;
  /// Whether some record had a list to group by, so that the counts are of values.
  bool ofValues = false;
  /// What falls in groups past the limit, or has a key that is too long.
  std::uint64_t pastLimit = 0;
  std::uint64_t tooLong = 0;
  /// Records with an empty list to group by; those in which an expression failed; and damaged ones.
  std::uint64_t empty = 0;
  std::uint64_t failures = 0;
  std::uint64_t damaged = 0;

  /// A sentence for each kind of thing that is left out.
  [[nodiscard]] std::vector<std::string> caveats() const;
  /// The filter that finds a group's records.
  [[nodiscard]] std::string filterOf(const Group& group) const;
  /// "card", "10 to 15", "no value". Printable.
  [[nodiscard]] std::string titleOf(const Group& group, std::size_t key) const;
  /// If that key is `bin(X, WIDTH)`, with a literal width.
  [[nodiscard]] std::optional<double> binWidthOf(std::size_t key) const;
};

/// The arguments must outlive it.
class GroupCounter final : public Accumulator {
 public:
  GroupCounter(const Dataset& dataset, const Grouping& grouping, const QueryOptions& options);

  [[nodiscard]] std::unique_ptr<Accumulator> fork() const override;
  void add(const SoundRecord& record) override;
  void end(std::uint64_t damagedRecords) override { totals_.damaged += damagedRecords; }
  [[nodiscard]] bool accepts(const Accumulator& other) const override;
  void merge(Accumulator& other) override;
  [[nodiscard]] Groups finish();

 private:
  /// Null if it is past a limit.
  Group* groupAt(std::size_t place);
  void keepLowest(std::size_t count);

  const Dataset& dataset_;
  const Grouping& grouping_;
  const QueryOptions& options_;
  std::vector<Expression> expressions_;
  Interpreter interpreter_;
  /// Of the current record: those of `by`, then those of `of`.
  std::vector<Values> values_;
  std::string encoded_;
  /// By their keys, encoded so that the bytes sort as the keys do.
  absl::flat_hash_map<std::string, Group> groups_;
  /// No key from this one on is kept.
  std::optional<std::string> cutoff_;
  Groups totals_;
};

/// Blocks its caller; usable on any thread. The expressions must have been checked.
Result<Groups> groupRecords(const Dataset& dataset, const RecordSet& records, const Grouping& grouping,
                            const QueryOptions& options);

/// The expression inside `bin`, with a round width that gives about this many bins over most of its numbers. It stays
/// as it is if it has no numbers, or only that few integers. Reads the records.
Result<Expression> binned(const Dataset& dataset, const RecordSet& records, const Expression& expression,
                          std::size_t bins, const QueryOptions& options);

}  // namespace rs
