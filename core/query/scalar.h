// The values of expressions, and their arithmetic. Plain values, usable on any thread.
#pragma once

#include <compare>
#include <optional>
#include <string>
#include <variant>

#include <absl/container/inlined_vector.h>

#include "core/base/array.h"
#include "core/base/bytes.h"

namespace rs {

class JsonWriter;

/// The first alternative is "no value". A stored float stays a float until it is computed with, so that it equals the
/// text that it is shown as. Text is a view.
using Scalar = std::variant<std::monostate, bool, std::int64_t, float, double, Bytes>;
using OwnedScalar = std::variant<std::monostate, bool, std::int64_t, float, double, std::string>;
/// An absent key is a list with one `Scalar` that has no value, so it combines with a list of any length.
using Values = absl::InlinedVector<Scalar, 1>;

OwnedScalar ownedCopy(const Scalar& value);
Scalar viewOf(const OwnedScalar& value);

inline bool hasValue(const Scalar& value) {
  return value.index() != 0;
}

/// Of an integer or a truth value.
inline std::optional<std::int64_t> wholeOf(const Scalar& value) {
  if (const auto* whole = std::get_if<std::int64_t>(&value)) return *whole;
  if (const auto* truth = std::get_if<bool>(&value)) return *truth ? 1 : 0;
  return std::nullopt;
}

/// Of any number. It is wide enough for every int64.
inline std::optional<long double> numberOf(const Scalar& value) {
  if (const auto* real = std::get_if<double>(&value)) return *real;
  if (const auto* real = std::get_if<float>(&value)) return *real;
  return wholeOf(value);
}

/// Nothing unless both are numbers or both text.
std::optional<std::partial_ordering> compareScalars(const Scalar& one, const Scalar& other);

/// `sign` is one of + - * / %. There is no value after an overflow or a division by zero, or for text.
Scalar arithmetic(char sign, const Scalar& left, const Scalar& right);
/// The start of the bin of this width that a number lies in.
Scalar binOf(const Scalar& value, const Scalar& width);

Scalar elementOf(const Array& array, std::size_t index);
/// Nothing if one has no value, or if text and numbers are mixed.
std::optional<Array> arrayOf(const Values& values);

/// Exact, and printable. Empty for no value.
std::string exactText(const Scalar& value);
/// The same, with a float as `roughNumber` gives it.
std::string roughText(const Scalar& value);
/// As an expression spells it. There must be a value.
std::string literalText(const Scalar& value);
/// Bytes that are no text become {"base64": …}.
void writeScalar(JsonWriter& json, const Scalar& value);
/// A list, or null for an absent key.
void writeValues(JsonWriter& json, const Values& values);
/// One value stands by itself; any other number of them is a JSON list.
std::string csvCellOf(const Values& values);

}  // namespace rs
