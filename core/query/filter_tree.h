// The parts of a parsed filter. Immutable, so usable on any thread.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace re2 {
class RE2;
}

namespace rs {

/// What a test asks of a feature.
enum class Measure : std::uint8_t {
  Value,
  Length,
  StepLength,
  Size,
  Channels,
  Type,
  Format,
  ElementType,
  Dimensions,
  Missing,
  Empty,
  NotFinite,
};

/// In the order of `Measure`.
inline constexpr std::array<std::string_view, 12> kMeasureNames{
    "", "len", "steplen", "size", "channels", "type", "format", "dtype", "shape", "missing", "empty", "nonfinite"};
inline constexpr std::array<std::string_view, 12> kMeasureMeanings{"",
                                                                   "the number of values, or of steps",
                                                                   "the number of values in a step",
                                                                   "the bytes of a value",
                                                                   "the channels of a picture",
                                                                   "int64, float, bytes or none",
                                                                   "jpeg, png, tensor, raw, text, …",
                                                                   "uint8, float32, …",
                                                                   "such as \"28x28\"",
                                                                   "the key is absent",
                                                                   "no kind, no values or an empty string",
                                                                   "holds NaN or an infinity"};

inline bool measuresNumber(Measure measure) {
  return measure >= Measure::Length && measure <= Measure::Channels;
}
inline bool measuresWord(Measure measure) {
  return measure >= Measure::Type && measure <= Measure::Dimensions;
}
inline bool measuresTruth(Measure measure) {
  return measure >= Measure::Missing;
}
inline bool measuresForm(Measure measure) {
  return measure >= Measure::Channels && measure <= Measure::Dimensions && measure != Measure::Type;
}

enum class Relation : std::uint8_t { In, NotIn, Less, LessOrEqual, Greater, GreaterOrEqual, Contains, Matches };

/// Has numbers or strings, never both. `==` is `In` with one of them.
struct Condition {
  Relation relation = Relation::In;
  /// Wide enough for every int64.
  std::vector<long double> numbers;
  std::vector<std::string> strings;
  std::shared_ptr<const re2::RE2> pattern;
  /// In place of a number, the length of this key, and where that stands in the text.
  std::optional<std::size_t> lengthOf;
  std::size_t begin = 0;
  std::size_t end = 0;
};

struct FilterNode {
  enum class Kind : std::uint8_t { Test, All, Any, Not };

  Kind kind = Kind::Test;
  std::vector<FilterNode> parts;

  Measure measure = Measure::Value;
  bool computed = false;
  /// Among the filter's keys, or if `computed` among its columns.
  std::size_t key = 0;
  /// One and the same value must meet them all.
  std::vector<Condition> conditions;
  /// Where the key stands in the text.
  std::size_t begin = 0;
  std::size_t end = 0;

  template <class Visit>
  void forEachTest(Visit&& visit) const {
    if (kind == Kind::Test) visit(*this);
    for (const FilterNode& part : parts) part.forEachTest(visit);
  }
};

}  // namespace rs
