#include "core/model/feed/arrays.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include <absl/strings/numbers.h>
#include <nlohmann/json.hpp>

#include "core/base/text.h"

namespace rs {
namespace {

std::uint16_t halfBits(double value) {
  if (std::isnan(value)) return 0x7E00;
  const int sign = std::signbit(value) ? 0x8000 : 0;
  const double size = std::min(std::abs(value), 65536.0);
  const int exponent = std::max(std::ilogb(size), -14);
  return sign | (((exponent + 14) << 10) + static_cast<int>(std::nearbyint(std::ldexp(size, 10 - exponent))));
}

std::uint16_t brainFloatBits(double value) {
  const auto bits = std::bit_cast<std::uint32_t>(static_cast<float>(value));
  return std::isnan(value) ? 0x7FC0 : (bits + 0x7FFF + (bits >> 16 & 1)) >> 16;
}

template <class Integer>
bool appendExactly(std::string& out, double value) {
  constexpr double kMaxExact = 0x1p53;
  using Limits = std::numeric_limits<Integer>;
  if (value != std::floor(value) || std::abs(value) >= kMaxExact || value < static_cast<double>(Limits::min()) ||
      value > static_cast<double>(Limits::max()))
    return false;
  appendRaw(out, static_cast<Integer>(value));
  return true;
}

bool appendNumber(Array& array, double value) {
  std::string& out = array.data;
  switch (array.dtype) {
    case DType::Float32: appendRaw(out, static_cast<float>(value)); return true;
    case DType::Float64: appendRaw(out, value); return true;
    case DType::Float16: appendRaw(out, halfBits(value)); return true;
    case DType::BFloat16: appendRaw(out, brainFloatBits(value)); return true;
    case DType::Bool: return appendExactly<bool>(out, value);
    case DType::Int8: return appendExactly<std::int8_t>(out, value);
    case DType::Int16: return appendExactly<std::int16_t>(out, value);
    case DType::Int32: return appendExactly<std::int32_t>(out, value);
    case DType::Int64: return appendExactly<std::int64_t>(out, value);
    case DType::UInt8: return appendExactly<std::uint8_t>(out, value);
    case DType::UInt16: return appendExactly<std::uint16_t>(out, value);
    case DType::UInt32: return appendExactly<std::uint32_t>(out, value);
    case DType::UInt64: return appendExactly<std::uint64_t>(out, value);
    default: return false;
  }
}

/// The two source positions that a target position lies between.
struct Interpolation {
  Interpolation(std::size_t at, std::size_t from, std::size_t to) {
    const auto last = static_cast<double>(from - 1);
    const double centre = (static_cast<double>(at) + 0.5) * static_cast<double>(from) / static_cast<double>(to) - 0.5;
    const double inside = std::clamp(centre, 0.0, last);
    before = static_cast<std::size_t>(inside);
    after = std::min(before + 1, from - 1);
    share = inside - std::floor(inside);
  }

  std::size_t before;
  std::size_t after;
  double share;
};

bool appendJson(Array& array, const nlohmann::json& value, std::size_t axis) {
  if (axis < array.shape.size()) {
    return value.is_array() && std::cmp_equal(value.size(), array.shape[axis]) &&
           std::all_of(value.begin(), value.end(), [&](const auto& each) { return appendJson(array, each, axis + 1); });
  }
  if (array.dtype == DType::String) {
    if (value.is_string()) array.strings.push_back(value.get<std::string>());
    return value.is_string();
  }
  if (array.dtype == DType::Int64 && value.is_number_integer() &&
      (!value.is_number_unsigned() || value.get<std::uint64_t>() <= INT64_MAX)) {
    appendRaw(array.data, value.get<std::int64_t>());
    return true;
  }
  if (value.is_boolean()) return appendNumber(array, value.get<bool>() ? 1 : 0);
  return value.is_number() && appendNumber(array, value.get<double>());
}

}  // namespace

Result<PixelRange> PixelRange::parse(std::string_view typed) {
  const std::size_t comma = typed.find(',');
  PixelRange range;
  if (comma != std::string_view::npos && absl::SimpleAtod(std::string(typed.substr(0, comma)), &range.low) &&
      absl::SimpleAtod(std::string(typed.substr(comma + 1)), &range.high) && std::isfinite(range.high - range.low) &&
      range.low != range.high)
    return range;
  return fail("{} is not two different numbers, such as 0,1 or -1,1", quoteName(typed));
}

Result<Array> castArray(Array array, DType dtype, const std::optional<PixelRange>& range) {
  if (array.dtype == dtype && !range) return array;
  if (array.dtype == DType::String || array.dtype == DType::Complex64 || array.dtype == DType::Complex128)
    return fail("{} values cannot be cast to {}", dtypeName(array.dtype), dtypeName(dtype));
  Array cast{dtype, array.shape};
  const std::size_t count = array.size();
  cast.data.reserve(count * dtypeSize(dtype));
  for (std::size_t i = 0; i < count; ++i) {
    const double value = range ? range->low + array.number(i) / 255 * (range->high - range->low) : array.number(i);
    if (!appendNumber(cast, value)) return fail("{} cannot hold the value {}", dtypeName(dtype), array.text(i));
  }
  return cast;
}

Result<Array> resamplePicture(const Array& picture, const Geometry& from, const Geometry& to, bool whole) {
  const bool same = from.channels == to.channels;
  if (!same && (from.channels > 4 || (to.channels != 1 && to.channels != 3)))
    return fail("{} cannot be made {}", counted(from.channels, "channel"), to.channels);
  const auto pixel = [&](std::size_t y, std::size_t x, std::size_t channel) {
    const auto stored = [&](std::size_t which) { return picture.number(from.indexOf(0, y, x, which)); };
    if (!same && from.channels < 3) return stored(0);
    return !same && to.channels == 1 ? 0.2989 * stored(0) + 0.587 * stored(1) + 0.114 * stored(2) : stored(channel);
  };
  Array made{.dtype = DType::Float32, .data = std::string(to.height * to.width * to.channels * sizeof(float), '\0')};
  for (std::size_t y = 0; y < to.height; ++y) {
    const Interpolation rows(y, from.height, to.height);
    for (std::size_t x = 0; x < to.width; ++x) {
      const Interpolation columns(x, from.width, to.width);
      for (std::size_t channel = 0; channel < to.channels; ++channel) {
        const auto along = [&](std::size_t row) {
          return std::lerp(pixel(row, columns.before, channel), pixel(row, columns.after, channel), columns.share);
        };
        const double exact = std::lerp(along(rows.before), along(rows.after), rows.share);
        const auto value = static_cast<float>(whole ? std::nearbyint(exact) : exact);
        std::memcpy(&made.data[to.indexOf(0, y, x, channel) * sizeof value], &value, sizeof value);
      }
    }
  }
  return made;
}

Result<Array> arrayFromJson(std::string_view typed, DType dtype) {
  constexpr std::size_t kMaxDepth = 32;
  auto value = nlohmann::json::parse(typed, nullptr, false);
  if (typed == "True" || typed == "False") value = typed == "True";
  if (dtype == DType::String && !value.is_string() && !value.is_array())
    return Array{.dtype = dtype, .strings = {std::string(typed)}};
  Array array{dtype};
  for (const auto* level = &value; level->is_array() && array.shape.size() < kMaxDepth; level = &level->front()) {
    array.shape.push_back(std::ssize(*level));
    if (level->empty()) break;
  }
  if (appendJson(array, value, 0)) return array;
  return fail("{} is not JSON for {} values, in lists of even length", quoteName(printable(typed, 60)),
              dtypeName(dtype));
}

}  // namespace rs
