#include "core/example/feature.h"

#include <array>

namespace rs {
namespace {

[[gnu::always_inline]] inline std::optional<std::uint32_t> countValues(FeatureType type, Bytes piece) {
  if (type == FeatureType::Binary) return 1;
  if (type == FeatureType::Int64) return countVarints(piece);
  return piece.size() % 4 == 0 ? std::optional(static_cast<std::uint32_t>(piece.size() / 4)) : std::nullopt;
}

bool holdsValues(FeatureType type, const WireField& field) {
  return field.number == 1 && (field.type == WireType::Sized ||  //
                               (type == FeatureType::Int64 && field.type == WireType::Varint) ||
                               (type == FeatureType::Float && field.type == WireType::Fixed32));
}

}  // namespace

std::string_view typeName(FeatureType type) {
  constexpr std::array names{"none", "bytes", "float", "int64"};
  return names.at(static_cast<std::size_t>(type));
}

std::string_view emptinessName(Emptiness emptiness) {
  constexpr std::array names{"", "absent", "no kind", "no values", "empty string"};
  return names.at(static_cast<std::size_t>(emptiness));
}

bool Feature::parse(Bytes message) {
  const int number = message.empty() ? 0 : message[0] >> 3 & 3;
  lists = run = message;
  if (number == 0 || !enterOnlyField(run, number) || !enterOnlyField(run, 1)) return parseAnyLayout(message);
  type = static_cast<FeatureType>(number);
  const auto values = countValues(type, run);
  count = values.value_or(0);
  return values.has_value();
}

bool Feature::parseAnyLayout(Bytes message) {
  type = FeatureType::None;
  count = 0;
  lists = message;
  run = {};
  std::size_t pieces = 0;
  WireField list;
  WireField piece;
  WireReader outer(message);
  while (outer.next(list)) {
    if (list.type != WireType::Sized || list.number > 3) continue;
    // As in any oneof, a list of another type replaces what came before, and one of the same type adds to it.
    if (const auto listType = static_cast<FeatureType>(list.number); listType != type) {
      type = listType;
      count = 0;
      pieces = 0;
      lists = {list.start, message.data() + message.size()};
    }
    WireReader inner(list.bytes);
    while (inner.next(piece)) {
      if (!holdsValues(type, piece)) continue;
      const auto values = countValues(type, piece.bytes);
      if (!values) return false;
      count += *values;
      run = piece.bytes;
      ++pieces;
    }
    if (!inner.finished()) return false;
  }
  if (pieces != 1) run = {};
  return outer.finished();
}

Emptiness Feature::emptiness() const {
  if (type == FeatureType::None) return Emptiness::NoKind;
  if (count == 0) return Emptiness::NoValues;
  return type == FeatureType::Binary && count == 1 && run.empty() ? Emptiness::EmptyString : Emptiness::NotEmpty;
}

std::vector<std::int64_t> Feature::ints() const {
  std::vector<std::int64_t> values;
  forEachInt([&](std::int64_t value, Bytes) { values.push_back(value); });
  return values;
}

std::vector<float> Feature::floats() const {
  std::vector<float> values;
  forEachFloat([&](float value, Bytes) { values.push_back(value); });
  return values;
}

std::vector<Bytes> Feature::strings() const {
  std::vector<Bytes> values;
  forEachString([&](Bytes value) { values.push_back(value); });
  return values;
}

Bytes Feature::stringAt(std::size_t index) const {
  Bytes found;
  std::size_t seen = 0;
  forEachString([&](Bytes value) {
    if (seen++ == index) found = value;
  });
  return found;
}

Array Feature::toArray() const {
  constexpr std::array dtypes{DType::String, DType::String, DType::Float32, DType::Int64};
  Array array{.dtype = dtypes.at(static_cast<std::size_t>(type)), .shape = {count}};
  array.data.reserve(count * dtypeSize(array.dtype));
  forEachPiece(FeatureType::Float, WireType::Fixed32, [&](Bytes piece) { array.data += piece; });
  forEachInt([&](std::int64_t value, Bytes) { appendRaw(array.data, value); });
  forEachString([&](Bytes value) { array.strings.emplace_back(value); });
  return array;
}

}  // namespace rs
