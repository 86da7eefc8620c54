// Element types, shapes and dense arrays. Plain values, usable on any thread.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/json_writer.h"

namespace rs {

/// Numbered as TensorFlow numbers them.
enum class DType : std::uint8_t {
  Float32 = 1,
  Float64 = 2,
  Int32 = 3,
  UInt8 = 4,
  Int16 = 5,
  Int8 = 6,
  String = 7,
  Complex64 = 8,
  Int64 = 9,
  Bool = 10,
  BFloat16 = 14,
  UInt16 = 17,
  Complex128 = 18,
  Float16 = 19,
  UInt32 = 22,
  UInt64 = 23,
};

/// As numpy spells it, and "string".
std::string_view dtypeName(DType dtype);
std::optional<DType> dtypeNamed(std::string_view name);
std::optional<DType> dtypeNumbered(std::int64_t number);
/// Bytes per element; 0 for strings.
std::size_t dtypeSize(DType dtype);
bool isFloating(DType dtype);

using Shape = std::vector<std::int64_t>;
inline constexpr std::int64_t kUnknownSize = -1;

/// Nothing if a size is unknown or the product overflows.
std::optional<std::uint64_t> elementCount(const Shape& shape);
/// "28×28", "?×10" or "scalar".
std::string shapeText(const Shape& shape);
/// A list with null for each unknown size, or null for an unknown rank.
void writeShape(JsonWriter& json, const std::optional<Shape>& shape);

/// Row-major. Numbers are little-endian in `data`; strings are in `strings`.
struct Array {
  DType dtype = DType::UInt8;
  Shape shape;
  std::string data;
  std::vector<std::string> strings;

  [[nodiscard]] std::size_t size() const;
  /// For drawing and arithmetic: large integers round, a complex number gives its magnitude, a string NaN.
  [[nodiscard]] double number(std::size_t index) const;
  /// The exact value, printable.
  [[nodiscard]] std::string text(std::size_t index) const;

  bool operator==(const Array&) const = default;
};

/// Nested lists, or one value for a scalar. Strings that are not text become {"base64": …}.
void writeValues(JsonWriter& json, const Array& array);

}  // namespace rs
