// Guesses the element type of headerless bytes from the bytes themselves. Stateless.
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "core/base/array.h"
#include "core/base/bytes.h"

namespace rs {

struct DTypeGuess {
  /// UInt8 when nothing suggests a wider type.
  DType dtype = DType::UInt8;
  /// A static phrase; empty for UInt8.
  std::string_view evidence;
};

/// Looks at about `budget` bytes of the values together. Nothing if those are all zero.
std::optional<DTypeGuess> guessDType(std::span<const Bytes> values, std::size_t budget);
/// The other dtypes that also fit the values, given in record order, for which `guess` was made.
std::vector<DType> alternativesTo(DType guess, std::span<const Bytes> values, std::size_t budget);

}  // namespace rs
