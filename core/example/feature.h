// One feature of a record, as views into the record's bytes, which must outlive it. Usable on any thread.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "core/base/array.h"
#include "core/example/wire.h"

namespace rs {

/// Numbered as the fields of a Feature message.
enum class FeatureType : std::uint8_t { None = 0, Binary = 1, Float = 2, Int64 = 3 };

/// "none", "bytes", "float" or "int64".
std::string_view typeName(FeatureType type);

/// The four kinds of nothing.
enum class Emptiness : std::uint8_t { NotEmpty, Absent, NoKind, NoValues, EmptyString };

/// "absent", "no kind", "no values" or "empty string".
std::string_view emptinessName(Emptiness emptiness);

struct Feature {
  std::string_view key;
  FeatureType type = FeatureType::None;
  /// The number of values.
  std::uint32_t count = 0;
  /// The field that holds this feature, key and all.
  Bytes span;
  /// The Feature message, from the first of its lists that counts.
  Bytes lists;
  /// Set when the values lie in one run, as every TensorFlow writer puts them: packed numbers, or the one string.
  /// Otherwise its data is null.
  Bytes run;

  /// Reads a Feature message, leaving `key` and `span` alone. False if it is malformed.
  bool parse(Bytes message);

  [[nodiscard]] Emptiness emptiness() const;

  /// Each calls `use(value, span)` for every value in order, and does nothing on a feature of another type.
  template <class Use>
  void forEachInt(Use use) const;
  template <class Use>
  void forEachFloat(Use use) const;
  /// Calls `use(value)`; a string is its own span.
  template <class Use>
  void forEachString(Use use) const;

  [[nodiscard]] std::vector<std::int64_t> ints() const;
  [[nodiscard]] std::vector<float> floats() const;
  [[nodiscard]] std::vector<Bytes> strings() const;
  /// Empty if there is no such string. Takes time in proportion to `count`.
  [[nodiscard]] Bytes stringAt(std::size_t index) const;
  /// The value of an int feature that has exactly one.
  [[nodiscard]] std::optional<std::int64_t> onlyInt() const;
  /// A copy of the values, as a vector.
  [[nodiscard]] Array toArray() const;

 private:
  bool parseAnyLayout(Bytes message);
  /// Calls `use` with each string, packed run or unpacked number.
  template <class Use>
  void forEachPiece(FeatureType wanted, WireType unpacked, Use use) const;
};

[[gnu::always_inline]] inline std::optional<std::int64_t> Feature::onlyInt() const {
  if (count != 1 || type != FeatureType::Int64) return std::nullopt;
  const char* at = run.data();
  std::uint64_t value = 0;
  return at != nullptr && readVarint(at, at + run.size(), value) ? static_cast<std::int64_t>(value) : ints()[0];
}

template <class Use>
void Feature::forEachPiece(FeatureType wanted, WireType unpacked, Use use) const {
  if (type != wanted) return;
  if (run.data() != nullptr) {
    use(run);
    return;
  }
  WireField list;
  WireField piece;
  for (WireReader outer(lists); outer.next(list);) {
    if (!list.isSized(static_cast<std::uint32_t>(wanted))) continue;
    for (WireReader inner(list.bytes); inner.next(piece);) {
      if (piece.number == 1 && (piece.type == WireType::Sized || piece.type == unpacked)) use(piece.bytes);
    }
  }
}

template <class Use>
void Feature::forEachInt(Use use) const {
  forEachPiece(FeatureType::Int64, WireType::Varint, [&](Bytes piece) {
    const char* at = piece.data();
    std::uint64_t value = 0;
    for (const char* start = at; readVarint(at, piece.data() + piece.size(), value); start = at) {
      use(static_cast<std::int64_t>(value), Bytes(start, at));
    }
  });
}

template <class Use>
void Feature::forEachFloat(Use use) const {
  forEachPiece(FeatureType::Float, WireType::Fixed32, [&](Bytes piece) {
    for (std::size_t at = 0; at + 4 <= piece.size(); at += 4) {
      use(load<float>(piece.data() + at), Bytes(piece.data() + at, 4));
    }
  });
}

template <class Use>
void Feature::forEachString(Use use) const {
  forEachPiece(FeatureType::Binary, WireType::Sized, use);
}

}  // namespace rs
