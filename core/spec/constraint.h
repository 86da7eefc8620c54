// What a schema demands of a feature beyond what parsing does. Plain values, usable on any thread.
#pragma once

#include <optional>
#include <set>
#include <string>

#include "core/example/feature.h"

namespace rs {

/// Both ends count.
template <class Number>
struct Bounds {
  std::optional<Number> min;
  std::optional<Number> max;

  [[nodiscard]] bool excludes(Number number) const { return (min && number < *min) || (max && number > *max); }

  bool operator==(const Bounds&) const = default;
};

struct Constraint {
  std::string key;
  bool isList = false;

  /// Of the records that have the feature.
  double minFraction = 0;
  std::int64_t minCount = 0;
  /// Whether only some of the schema's environments have it, so that a dataset may lack it altogether.
  bool dependsOnEnvironment = false;

  /// Values in a record, or in each step of a list; and the steps.
  Bounds<std::int64_t> values;
  Bounds<std::int64_t> steps;

  /// The domain. Strings under a domain of numbers must spell such numbers.
  std::optional<Bounds<std::int64_t>> ints;
  std::optional<Bounds<float>> floats;
  std::optional<std::set<std::string, std::less<>>> strings;
  bool forbidsNan = false;
  bool forbidsInfinity = false;
  bool onlyZeroOrOne = false;
  /// The share of all values that must lie in `strings`.
  double minDomainMass = 1;

  /// Why this many values or steps are wrong; empty if they are not.
  [[nodiscard]] std::string countBreach(std::size_t count, bool ofSteps) const;
  /// `first` gets what is wrong with the first such value, unless it has a text already.
  std::uint64_t countOutsideDomain(const Feature& feature, std::string& first) const;

  bool operator==(const Constraint&) const = default;
};

}  // namespace rs
