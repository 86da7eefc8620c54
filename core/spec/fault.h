// What can be wrong with one feature of one record under a spec. Plain values, usable on any thread.
#pragma once

#include <cstdint>
#include <string>

#include <fmt/format.h>

namespace rs {

enum class Fault : std::uint8_t {
  None,
  /// Required, and absent or of no kind.
  Absent,
  WrongType,
  WrongCount,
  /// The feature's own bytes cannot be parsed.
  Malformed,
  /// It parses, and what follows fails.
  Undecodable,
  /// Its partitions or indices do not fit its values, and TensorFlow fails.
  BadPartition,
  /// The same, and TensorFlow builds the tensor regardless.
  UncheckedPartition,
  /// The reshape silently makes another number of rows than one.
  Spilled,
  /// We cannot tell what TensorFlow does with it; or could, were it not past one of our limits.
  NotJudged,
  PastLimit,
};

constexpr bool isRejection(Fault fault) {
  return fault != Fault::None && fault <= Fault::BadPartition;
}

struct ValueVerdict {
  Fault fault = Fault::None;
  /// The rest of a sentence; empty if there is no fault.
  std::string cause;

  /// Keeps the first rejection, or else the first fault.
  void add(ValueVerdict later) {
    if (fault == Fault::None || (!isRejection(fault) && isRejection(later.fault))) *this = std::move(later);
  }
};

template <class... Args>
ValueVerdict undecodable(fmt::format_string<Args...> format, Args&&... args) {
  return {Fault::Undecodable, fmt::format(format, std::forward<Args>(args)...)};
}

}  // namespace rs
