// Measures one feature over one piece of a scan, and sums such pieces up. One thread at a time.
#pragma once

#include <array>
#include <optional>
#include <utility>
#include <vector>

#include "core/profile/moments.h"
#include "core/profile/value_counter.h"

namespace rs {

/// A value that is no text and no plain list, with what it was found to be. Valid while its record is.
struct StudiedBytes {
  const Feature* feature = nullptr;
  /// Empty for a list of numbers.
  Bytes value;
  const StudiedValue* studied = nullptr;
  const Habit* habit = nullptr;
};

/// What all features need of the record that is being measured.
struct MeteredRecord {
  const Example& example;
  const Readings& readings;
  std::uint64_t number = 0;
  std::uint32_t lot = 0;
  std::vector<StudiedBytes>& studied;
};

struct FeatureRoom {
  ValueCounter::Room values;
  std::size_t classes = 0;

  /// Each feature's share of a fixed budget.
  static FeatureRoom among(std::size_t features);
};

/// The state that merges.
struct FeatureSums {
  FeatureSums(Bytes key, bool isList, FeatureRoom room, ValueCounter::HeadStart headStart);

  void merge(const FeatureSums& piece, std::size_t fileGroup, FeatureRoom room);
  [[nodiscard]] FeatureProfile finished() const;

  ValueCounter values;
  Moments moments;
  std::uint64_t firstHash = 0;
  std::uint64_t lastHash = 0;
  /// All but its numbers and values.
  FeatureProfile profile;
};

class FeatureMeter {
 public:
  FeatureMeter(Bytes key, bool isList, FeatureRoom room, ValueCounter::HeadStart headStart);

  /// Each gives a hash of the key and the values.
  std::uint64_t add(const MeteredRecord& record, const Feature& feature);
  std::uint64_t add(const MeteredRecord& record, const FeatureList& list);

  /// The records since the last call lie in this stretch of the dataset.
  void closePosition(std::size_t position);
  FeatureSums finish() &&;

 private:
  friend class RecordMeter;

  /// Most records are like the one before, so censuses are only told when that ends.
  template <class Class>
  struct Run {
    Class which{};
    std::uint64_t count = 0;
  };

  void addFilling(FeatureType type, std::uint32_t count, bool emptyString);
  std::uint64_t addValues(const MeteredRecord& record, const Feature& feature, std::uint32_t lot);
  std::uint64_t addInt(std::int64_t value, std::uint32_t lot);
  std::uint64_t addFloat(float value, std::uint64_t hash, std::uint32_t lot);
  std::uint64_t addString(const MeteredRecord& record, const Feature& feature, Bytes value, std::uint64_t hash,
                          std::uint32_t lot);
  const StudiedValue& study(const MeteredRecord& record, const Feature& feature, Bytes value);
  void addForm(const StudiedValue& studied);
  std::uint64_t addRecord(const MeteredRecord& record, std::uint64_t hash);
  void endFillings();
  void endSizes();
  void endForms();

  /// The number of values, whether the one string is empty, and the type.
  Run<std::uint64_t> fillings_;
  Run<std::uint64_t> sizes_;
  Run<const StudiedValue*> forms_;
  std::uint64_t lastTurn_ = 0;
  std::uint64_t present_ = 0;
  std::uint64_t changes_ = 0;
  std::uint64_t keyHash_;
  const StudiedValue* word_ = nullptr;
  FeatureSums sums_;
  std::uint64_t positioned_ = 0;
  std::unique_ptr<FormReader> reader_;
};

/// Measures the features of one record together. Keys come in no set order, so it sorts them by what they hold: each
/// loop then takes the same branches throughout, and the counters' cache misses overlap.
class RecordMeter {
 public:
  void begin(std::size_t features);
  /// False if the meter has been given a feature since `begin`.
  [[gnu::always_inline]] bool put(FeatureMeter& meter, const Feature& feature) {
    const bool single = feature.count == 1 && feature.run.data() != nullptr;
    *ends_[static_cast<std::size_t>(feature.type) * single]++ = {&meter, &feature};
    return std::exchange(meter.lastTurn_, turn_) != turn_;
  }
  /// Gives the sum of the features' hashes.
  std::uint64_t measure(const MeteredRecord& record);

 private:
  struct Item {
    FeatureMeter* meter = nullptr;
    const Feature* feature = nullptr;
    std::uint64_t hash = 0;
  };

  /// The features with one value of this type; for `None`, all the others.
  std::span<Item> lane(FeatureType type);

  std::array<std::vector<Item>, 4> lanes_;
  std::array<Item*, 4> ends_{};
  std::uint64_t turn_ = 0;
};

}  // namespace rs
