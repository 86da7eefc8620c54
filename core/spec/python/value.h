// What a Python expression is known to be without running it. Values belong to the `StaticEvaluator` that made them,
// and to its thread.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <variant>

#include "core/spec/python/syntax.h"

namespace rs::python {

struct None {};
struct List;
struct Dict;
struct Call;
struct Function;

/// A name that the source does not define, such as `tf.int64` or `FLAGS.size`, or whatever is computed from one.
struct Unknown {
  std::string name;
  int line = 0;
  /// A static string, if the source does define it and we cannot evaluate that.
  std::string_view why;
  /// The values that it may be, which change if it is changed.
  List* candidates = nullptr;
  /// The call whose result it is.
  const Call* call = nullptr;
  bool isParameter = false;
  /// Whether it is made from a parsed record.
  bool fromRecord = false;
};

/// A bool is an int, as in Python.
using Value = std::variant<None, std::int64_t, double, std::string, List*, Dict*, const Call*, Function*, Unknown>;

struct List {
  std::vector<Value> items;
  int line = 0;
  /// How many conditional blocks had begun when it was made.
  std::size_t createdAt = 0;
  bool isTuple = false;
  /// Whether a feature has it for its shape or default.
  bool inUse = false;
  /// Why its items are not known.
  std::optional<Unknown> unsure;
};

struct Dict {
  int line = 0;
  std::size_t createdAt = 0;
  std::vector<std::pair<std::string, Value>> entries;
  std::map<std::string, std::size_t, std::less<>> places;
  /// Why it may have other entries than these.
  std::optional<Unknown> unsure;
  /// Whether its entries were copied into another dict.
  bool merged = false;
  /// Whether a parse function has been given it.
  bool inUse = false;
  /// The variable that first held it.
  std::string name;

  void set(const std::string& key, Value value);
  void erase(const std::string& key);
  [[nodiscard]] const Value* find(std::string_view key) const;
};

/// Of a function that the source does not define; or an operator or subscript on a record's values, named as written.
struct Call {
  Unknown function;
  std::vector<Value> positional;
  std::map<std::string, Value, std::less<>> keywords;
  /// Whether it parses records, or gets something that is made from one.
  bool fromRecord = false;

  /// Null if it was not given.
  [[nodiscard]] const Value* argument(std::size_t place, std::string_view keyword) const;
};

/// "int64" of "tf.dtypes.int64".
std::string_view lastName(const Unknown& unknown);
/// The name that keeps the value from being known, if there is one. It does not look into lists and dicts.
std::optional<Unknown> unknownIn(const Value& value);
std::optional<bool> truthOf(const Value& value);

/// Each gives nothing where it does not know what Python would give.
std::optional<Value> numberOf(std::string literal);
std::optional<Value> arithmetic(std::string_view operation, const Value& left, const Value& right);
std::optional<bool> comparison(std::string_view operation, const Value& left, const Value& right);
std::optional<std::string> formatted(const Value& value, std::string_view format);
/// `pattern % values`, and `pattern.format(…)`.
std::optional<std::string> percentFormatted(std::string_view pattern, std::span<const Value> values);
std::optional<std::string> braceFormatted(std::string_view pattern, const Call& call);

}  // namespace rs::python
