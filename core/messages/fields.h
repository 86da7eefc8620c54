// Picks fields out of a message by their numbers. Stateless.
#pragma once

#include <initializer_list>
#include <vector>

#include "core/example/wire.h"

namespace rs {

inline std::vector<Bytes> sizedFields(Bytes message, std::uint32_t number) {
  std::vector<Bytes> all;
  WireReader reader(message);
  for (WireField field; reader.next(field);) {
    if (field.isSized(number)) all.push_back(field.bytes);
  }
  return all;
}

/// Goes down through nested messages. Its data is null if a field is absent.
inline Bytes sizedField(Bytes message, std::initializer_list<std::uint32_t> path) {
  for (const std::uint32_t number : path) {
    const std::vector<Bytes> all = sizedFields(message, number);
    message = all.empty() ? Bytes() : all.back();
  }
  return message;
}

/// 0 if it is absent.
inline std::int64_t numberField(Bytes message, std::uint32_t number) {
  WireReader reader(message);
  for (WireField field; reader.next(field);) {
    if (field.number == number && field.type == WireType::Varint) return static_cast<std::int64_t>(field.value);
  }
  return 0;
}

}  // namespace rs
