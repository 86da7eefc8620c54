// Measures one feature over one piece of a scan. One thread at a time.
#pragma once

#include <array>
#include <optional>
#include <utility>
#include <vector>

#include "core/example/column.h"
#include "core/profile/feature_sums.h"
#include "core/profile/scanned_record.h"

namespace rs {

/// The hash by which a value is counted. A string must be whole.
std::uint64_t hashOfValue(const SeenValue& value);

/// What all features need of the record that is being measured.
struct ProfiledRecord {
  const LazyExample& example;
  /// For `FormReader`.
  std::uint64_t siblingFingerprint = 0;
  const Readings& readings;
  std::uint32_t priority = 0;
  std::vector<ClassifiedValue>& values;
};

class FeatureProfiler {
 public:
  /// `sums` are empty.
  FeatureProfiler(FeatureSums&& sums, std::size_t fileGroup) : sums_(std::move(sums)), fileGroup_(fileGroup) {}

  /// Gives a hash of the values; of one string, its `hashOf`.
  std::uint64_t add(const ProfiledRecord& record, const Feature& feature);
  void add(const ProfiledRecord& record, const FeatureList& list);

  /// Where values like this one, which was just added, may be put instead. Null if they may not.
  Column* columnFor(const Feature& feature);
  /// Empties the column.
  void measureColumn();

  /// The records since the last call lie in this block.
  void closeBlock(std::uint64_t block);
  std::unique_ptr<FeatureSums> finish() &&;

 private:
  /// Most records are like the one before, so the counts of classes are updated only when that ends.
  template <class Class>
  struct Run {
    Class which{};
    std::uint64_t count = 0;
  };

  /// Long strings push the counter's table out of the cache. So each is counted at the next, once its place is fetched.
  struct Uncounted {
    std::uint64_t hash = 0;
    std::uint32_t priority = 0;
    /// 0 if there is none.
    std::uint32_t size = 0;
    std::array<char, FeatureValue::kMaxKeptLength> start{};
  };

  void countLongString();
  void addFilling(FeatureType type, std::uint32_t length, bool emptyString, std::uint64_t times = 1);
  void addSize(std::uint64_t size, std::uint64_t times = 1);
  std::uint64_t addValues(const ProfiledRecord& record, const Feature& feature, std::uint32_t priority);
  std::uint64_t addString(const ProfiledRecord& record, const Feature& feature, Bytes value, std::uint32_t priority);
  template <class Measure>
  void addCells(std::span<const Column::Cell> cells, Measure measure, SeenValue (*valueIn)(const Column::Cell&));
  template <class Number>
  void addNumbers(std::span<const Column::Cell> cells);
  const ValueInfo& classify(const ProfiledRecord& record, const Feature& feature, Bytes value);
  void addForm(const ValueInfo& info, std::uint64_t times = 1);
  std::uint64_t addRecord(std::uint64_t hash);
  void endFillings();
  void endSizes();
  void endForms();

  std::optional<Column> column_;
  /// The number of values, whether the one string is empty, and the type.
  Run<std::uint64_t> fillings_;
  Run<std::uint64_t> sizes_;
  Run<const ValueInfo*> forms_;
  std::uint64_t present_ = 0;
  std::uint64_t changes_ = 0;
  bool wordsAreText_ = false;
  std::uint64_t firstHash_ = 0;
  std::uint64_t lastHash_ = 0;
  FeatureSums sums_;
  std::size_t fileGroup_;
  Uncounted uncounted_;
  std::uint64_t inBlocks_ = 0;
  std::unique_ptr<FormReader> reader_;
};

}  // namespace rs
