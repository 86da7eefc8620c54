#include "core/query/scalar.h"

#include <cmath>

#include <absl/strings/escaping.h>

#include "core/base/csv.h"
#include "core/base/json_writer.h"
#include "core/base/text.h"
#include "core/query/expression.h"

namespace rs {
namespace {

/// A remainder has the sign of the divisor, as in Python.
Scalar wholeArithmetic(char sign, std::int64_t left, std::int64_t right) {
  std::int64_t result = 0;
  switch (sign) {
    case '+': return __builtin_add_overflow(left, right, &result) ? Scalar() : result;
    case '-': return __builtin_sub_overflow(left, right, &result) ? Scalar() : result;
    case '*': return __builtin_mul_overflow(left, right, &result) ? Scalar() : result;
    default:
      if (right == 0) return {};
      if (sign == '/') return static_cast<double>(left) / static_cast<double>(right);
      result = right == -1 ? 0 : left % right;
      return result != 0 && (result < 0) != (right < 0) ? result + right : result;
  }
}

Scalar realArithmetic(char sign, double left, double right) {
  double result = 0;
  switch (sign) {
    case '+': result = left + right; break;
    case '-': result = left - right; break;
    case '*': result = left * right; break;
    default:
      if (right == 0) return {};
      result = sign == '/' ? left / right : std::fmod(left, right);
      if (sign == '%' && result != 0 && (result < 0) != (right < 0)) result += right;
  }
  return std::isinf(result) && std::isfinite(left) && std::isfinite(right) ? Scalar() : result;
}

std::string base64Of(Bytes bytes) {
  return absl::Base64Escape({bytes.data(), bytes.size()});
}

}  // namespace

OwnedScalar ownedCopy(const Scalar& value) {
  return std::visit(
      []<class Held>(const Held& held) -> OwnedScalar {
        return std::conditional_t<std::is_same_v<Held, Bytes>, std::string, Held>(held);
      },
      value);
}

Scalar viewOf(const OwnedScalar& value) {
  return std::visit(
      []<class Held>(const Held& held) -> Scalar {
        return std::conditional_t<std::is_same_v<Held, std::string>, Bytes, Held>(held);
      },
      value);
}

std::optional<std::partial_ordering> compareScalars(const Scalar& one, const Scalar& other) {
  if (const auto first = numberOf(one), second = numberOf(other); first && second) return *first <=> *second;
  const auto* first = std::get_if<Bytes>(&one);
  const auto* second = std::get_if<Bytes>(&other);
  if (first == nullptr || second == nullptr) return std::nullopt;
  return *first <=> *second;
}

Scalar arithmetic(char sign, const Scalar& left, const Scalar& right) {
  if (const auto first = wholeOf(left), second = wholeOf(right); first && second)
    return wholeArithmetic(sign, *first, *second);
  const auto first = numberOf(left);
  const auto second = numberOf(right);
  return first && second ? realArithmetic(sign, static_cast<double>(*first), static_cast<double>(*second)) : Scalar();
}

Scalar binOf(const Scalar& value, const Scalar& width) {
  const auto number = numberOf(value);
  const auto step = static_cast<double>(numberOf(width).value_or(0));
  if (!number || !(step > 0) || std::isinf(step)) return {};
  if (wholeOf(value) && wholeOf(width)) return arithmetic('-', value, arithmetic('%', value, width));
  // Three tenths are 3 / 10, which is 0.3, where 3 * 0.1 is not.
  const double perUnit = std::round(1 / step);
  const auto edge = [&](double place) { return 1 / perUnit == step ? place / perUnit : place * step; };
  const auto isReached = [&](double start) {
    return (std::holds_alternative<float>(value) ? static_cast<float>(start) : start) <= *number;
  };
  const double place = std::floor(static_cast<double>(*number) / step);
  if (isReached(edge(place + 1))) return edge(place + 1);
  return edge(isReached(edge(place)) ? place : place - 1);
}

Scalar elementOf(const Array& array, std::size_t index) {
  if (array.dtype == DType::String) return Bytes(array.strings[index]);
  if (array.dtype == DType::Int64) return load<std::int64_t>(array.data.data() + 8 * index);
  if (array.dtype == DType::UInt64) {
    const auto whole = load<std::uint64_t>(array.data.data() + 8 * index);
    return whole <= INT64_MAX ? Scalar(static_cast<std::int64_t>(whole)) : static_cast<double>(whole);
  }
  const double number = array.number(index);
  const bool isComplex = array.dtype == DType::Complex64 || array.dtype == DType::Complex128;
  if (array.dtype == DType::Float64 || isComplex) return number;
  return isFloating(array.dtype) ? Scalar(static_cast<float>(number)) : static_cast<std::int64_t>(number);
}

std::optional<Array> arrayOf(const Values& values) {
  const auto allAre = [&](auto test) { return std::ranges::all_of(values, test); };
  Array array{.shape = {std::ssize(values)}};
  if (allAre([](const Scalar& each) { return wholeOf(each).has_value(); })) {
    array.dtype = DType::Int64;
    for (const Scalar& each : values) appendRaw(array.data, wholeOf(each).value_or(0));
  } else if (allAre([](const Scalar& each) { return std::holds_alternative<float>(each); })) {
    array.dtype = DType::Float32;
    for (const Scalar& each : values) appendRaw(array.data, std::get<float>(each));
  } else if (allAre([](const Scalar& each) { return numberOf(each).has_value(); })) {
    array.dtype = DType::Float64;
    for (const Scalar& each : values) appendRaw(array.data, static_cast<double>(numberOf(each).value_or(0)));
  } else if (allAre([](const Scalar& each) { return std::holds_alternative<Bytes>(each); })) {
    array.dtype = DType::String;
    for (const Scalar& each : values) array.strings.emplace_back(std::get<Bytes>(each));
  } else {
    return std::nullopt;
  }
  return array;
}

std::string exactText(const Scalar& value) {
  if (const auto* truth = std::get_if<bool>(&value)) return *truth ? "true" : "false";
  if (const auto* whole = std::get_if<std::int64_t>(&value)) return std::to_string(*whole);
  if (const auto* real = std::get_if<float>(&value)) return shortest(*real);
  if (const auto* real = std::get_if<double>(&value)) return shortest(*real);
  return hasValue(value) ? printable(std::get<Bytes>(value)) : "";
}

std::string roughText(const Scalar& value) {
  const auto number = wholeOf(value) ? std::nullopt : numberOf(value);
  return number ? roughNumber(static_cast<double>(*number)) : exactText(value);
}

std::string literalText(const Scalar& value) {
  const auto* text = std::get_if<Bytes>(&value);
  return text != nullptr ? filterString(*text) : exactText(value);
}

void writeScalar(JsonWriter& json, const Scalar& value) {
  std::visit(
      [&]<class Held>(const Held& held) {
        if constexpr (std::is_same_v<Held, std::monostate>) {
          json.null();
        } else if constexpr (std::is_same_v<Held, Bytes>) {
          isText(held) ? json.value(held) : json.beginObject().field("base64", base64Of(held)).endObject();
        } else {
          json.value(held);
        }
      },
      value);
}

void writeValues(JsonWriter& json, const Values& values) {
  if (values.size() == 1 && !hasValue(values[0])) return writeScalar(json, values[0]);
  json.beginList();
  for (const Scalar& value : values) writeScalar(json, value);
  json.endList();
}

std::string csvCellOf(const Values& values) {
  if (values.size() != 1) {
    JsonWriter json;
    writeValues(json, values);
    return csvText(json.take());
  }
  const auto* text = std::get_if<Bytes>(values.data());
  if (text == nullptr) return exactText(values[0]);
  return isPlainText(*text) && !text->starts_with("base64:") ? csvText(*text) : "base64:" + base64Of(*text);
}

}  // namespace rs
