// What a dataset's features hold, over every record that was scanned. Plain values, usable on any thread.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/base/record_set.h"
#include "core/example/feature.h"
#include "core/media/infer/value_form.h"
#include "core/profile/class_counts.h"

namespace rs {

struct Filling {
  FeatureType type = FeatureType::None;
  Emptiness emptiness = Emptiness::NotEmpty;

  auto operator<=>(const Filling&) const = default;
};

struct FeatureValue {
  /// Only the start of a longer string is kept.
  static constexpr std::size_t kMaxKeptLength = 120;

  FeatureType type = FeatureType::Int64;
  /// The int, the float's bits, or the string's whole size.
  std::int64_t bits = 0;
  std::string start;

  /// Large integers round; a string is NaN.
  [[nodiscard]] double number() const;
  [[nodiscard]] bool isCut() const {
    return type == FeatureType::Binary && start.size() != static_cast<std::size_t>(bits);
  }
  /// Exact and printable, but for a string that is cut or is no text.
  [[nodiscard]] std::string text() const;
  /// As a filter would write it; nothing if it cannot.
  [[nodiscard]] std::optional<std::string> literal() const;

  /// An order for maps, not that of the numbers.
  auto operator<=>(const FeatureValue&) const = default;
};

struct CountedValue {
  FeatureValue value;
  std::uint64_t count = 0;
};

/// From `low` up to, but not including, `high`. The first and last may be open-ended.
struct Bin {
  double low = 0;
  double high = 0;
  std::uint64_t count = 0;
};

/// Of a feature's ints and floats together. `least` to `deviation` cover the finite ones, and need `finite` above 0.
struct NumberSummary {
  std::uint64_t finite = 0;
  std::uint64_t zeros = 0;
  std::uint64_t nans = 0;
  std::uint64_t infinities = 0;
  FeatureValue least;
  FeatureValue most;
  double mean = 0;
  /// Of the population.
  double deviation = 0;
};

struct ValueSummary {
  static constexpr std::size_t kMaxTop = 100;

  std::uint64_t count = 0;
  /// Unless `exact`, there were too many distinct values to count each, and all that follows is estimated.
  bool exact = true;
  std::uint64_t distinct = 0;
  /// The commonest first. An estimate has only those that stand out.
  std::vector<CountedValue> top;
  /// The chance that two values picked at random are equal.
  double collision = 0;
  /// Of finite numbers, if there are any: the 101 percentiles, each a value that occurs, and a histogram.
  std::vector<FeatureValue> percentiles;
  std::vector<Bin> bins;
};

struct FeatureProfile {
  std::string key;
  /// A SequenceExample's feature list.
  bool isList = false;

  /// Records that have the key, and the first of them.
  std::uint64_t present = 0;
  std::uint64_t firstRecord = 0;
  /// The sorted hashes of all keys of that record.
  std::shared_ptr<const std::vector<std::uint64_t>> keysOfFirstRecord;
  /// `present`, for each of the profile's positions and file groups.
  std::vector<std::uint64_t> byPosition;
  std::vector<std::uint64_t> byFiles;

  /// These count records; for a list, steps.
  ClassCounts<Filling> fillings;
  SizeCounts lengths;
  /// Of a list: records by their number of steps.
  SizeCounts steps;

  /// These count strings, and long lists of numbers that make pictures. Empty strings have only a size.
  SizeCounts sizes;
  ClassCounts<Encoding> encodings;
  ClassCounts<ValueForm> forms;
  /// How many of them agree with the height and width, or the shape, that their record gives.
  std::uint64_t fitting = 0;

  NumberSummary numbers;
  ValueSummary values;
  /// Records, or steps, that hold a NaN or an infinity.
  std::uint64_t notFinite = 0;
  /// Records whose values differ from those of the one before that has the key.
  std::uint64_t changes = 0;

  /// Values in a record, or steps.
  [[nodiscard]] const SizeCounts& recordLengths() const { return isList ? steps : lengths; }
  [[nodiscard]] bool firstRecordHas(std::string_view otherKey) const;
  /// Records with no kind, no values or no steps.
  [[nodiscard]] std::uint64_t withNoValues() const;
  [[nodiscard]] Tally ofType(FeatureType type) const;
  [[nodiscard]] Tally ofEmptiness(Emptiness emptiness) const;
  /// `None` only if no record has a kind.
  [[nodiscard]] FeatureType commonestType() const;
};

/// A run of records: a stretch of the dataset, or some of its files.
struct Stretch {
  Range records;
  /// Of a file group.
  Range shards;
  /// The Examples in it that were scanned.
  std::uint64_t examples = 0;
};

struct Profile {
  /// Features met after this many are left out.
  static constexpr std::size_t kMaxFeatures = 10'000;

  /// Those scanned: Examples, damaged records and other messages.
  std::uint64_t records = 0;
  std::uint64_t examples = 0;
  std::uint64_t damaged = 0;
  bool featuresLeftOut = false;

  std::vector<Stretch> positions;
  std::vector<Stretch> fileGroups;
  /// Features by key, then lists by key.
  std::vector<FeatureProfile> features;

  /// Whether enough of the records are Examples for figures and rules about features to mean anything.
  [[nodiscard]] bool holdsExamples() const { return examples * 5 >= records - damaged; }
  /// A feature before a list of the same key; null if there is neither.
  [[nodiscard]] const FeatureProfile* find(std::string_view key) const;
  [[nodiscard]] Tally absenceOf(const FeatureProfile& feature) const;
};

using ProfilePtr = std::shared_ptr<const Profile>;

}  // namespace rs
