#include "core/base/array.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <limits>

#include <absl/strings/escaping.h>
#include <fmt/format.h>

#include "core/base/bytes.h"
#include "core/base/text.h"

namespace rs {
namespace {

struct DTypeFacts {
  DType dtype;
  std::string_view name;
  std::size_t size;
};

constexpr std::array<DTypeFacts, 16> kDTypes{{
    {DType::UInt8, "uint8", 1},
    {DType::Float32, "float32", 4},
    {DType::Int64, "int64", 8},
    {DType::Float64, "float64", 8},
    {DType::Int32, "int32", 4},
    {DType::Int16, "int16", 2},
    {DType::Int8, "int8", 1},
    {DType::String, "string", 0},
    {DType::Complex64, "complex64", 8},
    {DType::Bool, "bool", 1},
    {DType::BFloat16, "bfloat16", 2},
    {DType::UInt16, "uint16", 2},
    {DType::Complex128, "complex128", 16},
    {DType::Float16, "float16", 2},
    {DType::UInt32, "uint32", 4},
    {DType::UInt64, "uint64", 8},
}};

const DTypeFacts& factsOf(DType dtype) {
  return *std::ranges::find(kDTypes, dtype, &DTypeFacts::dtype);
}

float widenHalf(std::uint16_t bits) {
  const int exponent = bits >> 10 & 0x1F;
  const auto fraction = static_cast<float>(bits & 0x3FF);
  float size = exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(fraction + 1024, exponent - 25);
  if (exponent == 0x1F) size = fraction == 0 ? std::numeric_limits<float>::infinity() : std::nanf("");
  return (bits & 0x8000) != 0 ? -size : size;
}

/// Calls `use` with the element in a C++ type that holds it exactly.
template <class Use>
auto withElement(const Array& array, std::size_t index, Use use) {
  const char* data = array.data.data();
  switch (array.dtype) {
    case DType::Float32: return use(load<float>(data + index * 4));
    case DType::Float64: return use(load<double>(data + index * 8));
    case DType::Float16: return use(widenHalf(load<std::uint16_t>(data + index * 2)));
    case DType::BFloat16: return use(std::bit_cast<float>(std::uint32_t{load<std::uint16_t>(data + index * 2)} << 16));
    case DType::Int8: return use(load<std::int8_t>(data + index));
    case DType::Int16: return use(load<std::int16_t>(data + index * 2));
    case DType::Int32: return use(load<std::int32_t>(data + index * 4));
    case DType::Int64: return use(load<std::int64_t>(data + index * 8));
    case DType::UInt8: return use(load<std::uint8_t>(data + index));
    case DType::UInt16: return use(load<std::uint16_t>(data + index * 2));
    case DType::UInt32: return use(load<std::uint32_t>(data + index * 4));
    case DType::UInt64: return use(load<std::uint64_t>(data + index * 8));
    case DType::Bool: return use(data[index] != 0);
    case DType::Complex64: return use(std::complex(load<float>(data + index * 8), load<float>(data + index * 8 + 4)));
    case DType::Complex128:
      return use(std::complex(load<double>(data + index * 16), load<double>(data + index * 16 + 8)));
    case DType::String: break;
  }
  return use(Bytes(array.strings[index]));
}

template <class Element>
concept ComplexElement = requires(Element element) { element.imag(); };

void writeElement(JsonWriter& json, const Array& array, std::size_t index) {
  withElement(array, index, [&]<class Element>(Element element) {
    if constexpr (ComplexElement<Element>) {
      json.beginList().value(element.real()).value(element.imag()).endList();
    } else if constexpr (std::is_same_v<Element, Bytes>) {
      if (isText(element)) {
        json.value(element);
      } else {
        json.beginObject().field("base64", absl::Base64Escape({element.data(), element.size()})).endObject();
      }
    } else {
      json.value(element);
    }
  });
}

void writeAxis(JsonWriter& json, const Array& array, std::size_t axis, std::size_t& next) {
  if (axis == array.shape.size()) {
    writeElement(json, array, next++);
    return;
  }
  json.beginList();
  for (std::int64_t i = 0; i < array.shape[axis]; ++i) writeAxis(json, array, axis + 1, next);
  json.endList();
}

}  // namespace

std::string_view dtypeName(DType dtype) {
  return factsOf(dtype).name;
}

std::optional<DType> dtypeNamed(std::string_view name) {
  const auto* facts = std::ranges::find(kDTypes, name, &DTypeFacts::name);
  return facts == kDTypes.end() ? std::nullopt : std::optional(facts->dtype);
}

std::optional<DType> dtypeNumbered(std::int64_t number) {
  for (const DTypeFacts& facts : kDTypes) {
    if (static_cast<std::int64_t>(facts.dtype) == number) return facts.dtype;
  }
  return std::nullopt;
}

std::size_t dtypeSize(DType dtype) {
  return factsOf(dtype).size;
}

bool isFloating(DType dtype) {
  return dtype == DType::Float16 || dtype == DType::BFloat16 || dtype == DType::Float32 || dtype == DType::Float64;
}

std::optional<std::uint64_t> elementCount(const Shape& shape) {
  std::int64_t count = 1;
  for (const std::int64_t size : shape) {
    if (size < 0 || __builtin_mul_overflow(count, size, &count)) return std::nullopt;
  }
  return count;
}

std::string shapeText(const Shape& shape) {
  std::string text;
  for (const std::int64_t size : shape) text += (text.empty() ? "" : "×") + (size < 0 ? "?" : std::to_string(size));
  return shape.empty() ? "scalar" : text;
}

void writeShape(JsonWriter& json, const std::optional<Shape>& shape) {
  if (!shape) {
    json.null();
    return;
  }
  json.beginList();
  for (const std::int64_t size : *shape) json.raw(size < 0 ? "null" : std::to_string(size));
  json.endList();
}

std::size_t Array::size() const {
  return dtype == DType::String ? strings.size() : data.size() / dtypeSize(dtype);
}

double Array::number(std::size_t index) const {
  return withElement(*this, index, []<class Element>([[maybe_unused]] Element element) -> double {
    if constexpr (ComplexElement<Element>) {
      return std::abs(element);
    } else if constexpr (std::is_same_v<Element, Bytes>) {
      return std::nan("");
    } else {
      return static_cast<double>(element);
    }
  });
}

std::string Array::text(std::size_t index) const {
  return withElement(*this, index, []<class Element>(Element element) -> std::string {
    if constexpr (ComplexElement<Element>) {
      return fmt::format("{}{:+}j", element.real(), element.imag());
    } else if constexpr (std::is_same_v<Element, Bytes>) {
      return printable(element);
    } else if constexpr (std::is_floating_point_v<Element>) {
      return shortest(element);
    } else {
      return fmt::format("{}", element);
    }
  });
}

void writeValues(JsonWriter& json, const Array& array) {
  std::size_t next = 0;
  writeAxis(json, array, 0, next);
}

}  // namespace rs
