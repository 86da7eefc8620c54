// The protobuf wire format, read in place: no allocation, no exceptions, and every value keeps its span.
// A reader borrows its bytes and belongs to one thread.
#pragma once

#include <cstdint>
#include <optional>

#include "core/base/bytes.h"

namespace rs {

enum class WireType : std::uint8_t { Varint = 0, Fixed64 = 1, Sized = 2, Fixed32 = 5 };

struct WireField {
  std::uint32_t number = 0;
  WireType type = WireType::Varint;
  /// The number, for all types but `Sized`.
  std::uint64_t value = 0;
  /// The value's own bytes, without its tag and length.
  Bytes bytes;
  /// Where the tag starts.
  const char* start = nullptr;

  [[nodiscard]] bool isSized(std::uint32_t wanted) const { return number == wanted && type == WireType::Sized; }
  /// Tag, length and value.
  [[nodiscard]] Bytes whole() const { return {start, bytes.data() + bytes.size()}; }
};

/// Moves `at` past one varint. False if it is cut off or longer than ten bytes.
[[gnu::always_inline]] inline bool readVarint(const char*& at, const char* end, std::uint64_t& value) {
  if (at != end && static_cast<signed char>(*at) >= 0) [[likely]] {
    value = static_cast<unsigned char>(*at++);
    return true;
  }
  if (end - at >= 2 && static_cast<signed char>(at[1]) >= 0) {
    value = (at[0] & 0x7F) | at[1] << 7;
    at += 2;
    return true;
  }
  value = 0;
  for (int shift = 0; shift < 70 && at != end; shift += 7) {
    const auto byte = static_cast<unsigned char>(*at++);
    value |= std::uint64_t{byte & 0x7FU} << shift;
    if (byte < 0x80) return true;
  }
  return false;
}

/// The number of varints in a packed run; nothing if one is cut off or too long.
inline std::optional<std::uint32_t> countVarints(Bytes packed) {
  std::uint32_t count = 0;
  int pending = 0;
  for (const char byte : packed) {
    const bool last = static_cast<signed char>(byte) >= 0;
    count += last ? 1 : 0;
    pending = last ? 0 : pending + 1;
    if (pending == 10) return std::nullopt;
  }
  return pending == 0 ? std::optional(count) : std::nullopt;
}

/// If `message` starts with this sized field, under a tag of one byte, gives its bytes and leaves what follows it.
[[gnu::always_inline]] inline bool takeSized(Bytes& message, int number, Bytes& field) {
  const char* at = message.data();
  std::uint64_t size = 0;
  if (message.empty() || *at++ != (number << 3 | static_cast<int>(WireType::Sized)) ||
      !readVarint(at, message.end(), size) || size > static_cast<std::uint64_t>(message.end() - at))
    return false;
  field = {at, size};
  message = {at + size, message.end()};
  return true;
}

/// Narrows `message` to this sized field's bytes, if it has nothing else. A short cut for the usual layouts.
[[gnu::always_inline]] inline bool enterOnlyField(Bytes& message, int number) {
  Bytes rest = message;
  Bytes field;
  if (!takeSized(rest, number, field) || !rest.empty()) return false;
  message = field;
  return true;
}

class WireReader {
 public:
  explicit WireReader(Bytes message) : at_(message.data()), end_(message.data() + message.size()) {}

  /// False at the end, or at the first bytes that are not a field. Groups, which TensorFlow never writes, are not.
  [[gnu::always_inline]] bool next(WireField& field) {
    const char* at = at_;
    std::uint64_t tag = 0;
    if (!readVarint(at, end_, tag) || tag < 8 || tag > UINT32_MAX) return false;
    field.start = at_;
    field.number = static_cast<std::uint32_t>(tag >> 3);
    field.type = static_cast<WireType>(tag & 7);
    const char* value = at;
    if (field.type == WireType::Sized) {
      std::uint64_t size = 0;
      if (!readVarint(at, end_, size) || size > static_cast<std::uint64_t>(end_ - at)) return false;
      value = at;
      at += size;
    } else if (field.type == WireType::Varint) {
      if (!readVarint(at, end_, field.value)) return false;
    } else if (field.type == WireType::Fixed32 && end_ - at >= 4) {
      field.value = load<std::uint32_t>(at);
      at += 4;
    } else if (field.type == WireType::Fixed64 && end_ - at >= 8) {
      field.value = load<std::uint64_t>(at);
      at += 8;
    } else {
      return false;
    }
    field.bytes = {value, at};
    at_ = at;
    return true;
  }

  /// After `next` has said false: whether that was the message's proper end.
  [[nodiscard]] bool finished() const { return at_ == end_; }
  [[nodiscard]] Bytes rest() const { return {at_, end_}; }

 private:
  const char* at_;
  const char* end_;
};

}  // namespace rs
