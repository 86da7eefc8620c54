// Where in a list a value lies. Plain values, usable on any thread.
#pragma once

#include <map>

#include "core/example/example.h"

namespace rs {

struct ValuePlace {
  /// Of a feature list; and of a feature, or a step, that has several values. From 0.
  std::optional<std::size_t> step;
  std::optional<std::size_t> value;

  [[nodiscard]] bool empty() const { return !step && !value; }
  /// "step 5", "value 2" or "step 5, value 2".
  [[nodiscard]] std::string text() const;
  bool operator==(const ValuePlace&) const = default;
};

/// `feature` is one of the example's, or a step of one of its lists. `value` is one of its strings, or null for all.
ValuePlace placeOf(const Example& example, const Feature& feature, Bytes value);

/// The place of the first fault in each of the lowest records.
class ValuePlaces {
 public:
  static constexpr std::size_t kMaxRecords = 1000;

  [[nodiscard]] bool full() const { return places_.size() >= kMaxRecords; }
  /// An empty place is not kept, nor a record's second.
  void add(std::uint64_t record, const ValuePlace& place);
  void merge(const ValuePlaces& other);
  /// Empty if it has none.
  [[nodiscard]] ValuePlace of(std::uint64_t record) const;
  [[nodiscard]] const std::map<std::uint64_t, ValuePlace>& all() const { return places_; }

 private:
  std::map<std::uint64_t, ValuePlace> places_;
};

}  // namespace rs
