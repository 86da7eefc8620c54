// The parts of a parsed expression. Immutable, so usable on any thread.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/query/scalar.h"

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
  Text,
  Missing,
  Empty,
  NotFinite,
};

/// In the order of `Measure`.
inline constexpr std::array<std::string_view, 13> kMeasureNames{"",        "len",    "steplen",  "size",  "channels",
                                                                "type",    "format", "dtype",    "shape", "text",
                                                                "missing", "empty",  "nonfinite"};
inline constexpr std::array<std::string_view, 13> kMeasureMeanings{"",
                                                                   "the number of values, or of steps",
                                                                   "the number of values in a step",
                                                                   "the bytes of a value",
                                                                   "the channels of a picture",
                                                                   "int64, float, bytes or none",
                                                                   "jpeg, png, tensor, raw, text, …",
                                                                   "uint8, float32, …",
                                                                   "such as \"28x28\"",
                                                                   "token ids, read by the vocabulary",
                                                                   "the key is absent",
                                                                   "no kind, no values or an empty string",
                                                                   "holds NaN or an infinity"};

inline bool measuresNumber(Measure measure) {
  return measure >= Measure::Length && measure <= Measure::Channels;
}
inline bool measuresWord(Measure measure) {
  return measure >= Measure::Type && measure <= Measure::Text;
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
};

/// Those that take expressions. A `Measure` takes a key.
enum class Function : std::uint8_t {
  Abs,
  Floor,
  Round,
  Bin,
  Clip,
  If,
  Sum,
  Mean,
  Min,
  Max,
  Count,
  Any,
  All,
  Missing,
  Index
};

struct FunctionInfo {
  std::string_view name;
  std::string_view arguments;
  std::string_view meaning;
};

/// In the order of `Function`. `missing` is named as a measure is, and an index is written in brackets.
inline constexpr std::array<FunctionInfo, 13> kFunctions{{
    {"abs", "X", "the size without the sign"},
    {"floor", "X", "the whole number at or below"},
    {"round", "X", "the nearest whole number"},
    {"bin", "X, WIDTH", "the start of its bin"},
    {"clip", "X, LOW, HIGH", "kept within bounds"},
    {"if", "TEST, A, B", "A where the test holds, or else B"},
    {"sum", "X", "of a list"},
    {"mean", "X", "of a list"},
    {"min", "X", "of a list"},
    {"max", "X", "of a list"},
    {"count", "TEST", "how many values meet a test"},
    {"any", "TEST", "whether one value meets all of a test"},
    {"all", "TEST", "whether every value meets a test"},
}};

/// What a key holds is not known until records are read. `Truth` may be used as a number.
enum class ValueType : std::uint8_t { Unknown, Number, Text, Truth };

struct ExpressionNode {
  /// A `Test` holds its one part, or with none its key, to conditions. `Compare` and `Arithmetic` are chains.
  enum class Kind : std::uint8_t { Test, All, Any, Not, Compare, Literal, Key, Arithmetic, Call };

  Kind kind = Kind::Test;
  std::vector<ExpressionNode> parts;
  Measure measure = Measure::Value;
  bool computed = false;
  /// Among the expression's keys, or if `computed` among its columns.
  std::size_t key = 0;
  /// Of a `Test`, one and the same value must meet them all. `Compare` has one between each two parts, and a `Literal`
  /// one that holds it.
  std::vector<Condition> conditions;
  /// Where it stands in the text; for one that names a key, where that does.
  std::size_t begin = 0;
  std::size_t end = 0;
  /// One between each two parts of `Arithmetic`.
  std::string signs;
  Function function = Function::Abs;
  /// Of a `Literal` that is no text.
  Scalar constant;
  /// What the key's values are used as.
  ValueType wanted = ValueType::Unknown;
  /// Whether the key stands where the user may have meant a word in quotes.
  bool mayBeText = false;

  [[nodiscard]] bool namesKey() const { return kind == Kind::Key || (kind == Kind::Test && parts.empty()); }
  [[nodiscard]] bool isTest() const {
    return kind <= Kind::Compare || (kind == Kind::Call && function >= Function::Any && function <= Function::Missing);
  }

  template <class Visit>
  void forEachKey(Visit&& visit) const {
    if (namesKey()) visit(*this);
    for (const ExpressionNode& part : parts) part.forEachKey(visit);
  }
};

}  // namespace rs
