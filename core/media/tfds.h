// What a TensorFlow Datasets features.json says of each stored feature. Plain values, usable on any thread.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/base/array.h"
#include "core/base/bytes.h"
#include "core/base/result.h"

namespace rs {

struct FeatureHint {
  enum class Role : std::uint8_t { Tensor, Image, Audio, Text };

  Role role = Role::Tensor;
  std::optional<DType> dtype;
  /// Of one item, perhaps with unknown sizes.
  Shape shape;
  /// The lengths of the sequences that the items lie in, outermost first, perhaps unknown.
  Shape sequences;
  /// Whether an item is stored as one string, and whether that is compressed.
  bool inBytes = false;
  bool zlib = false;
  bool optional = false;
  /// As written, if it names no dtype that we know.
  std::string strangeDType;
};

/// By the feature's key in the records, such as "steps/observation/image".
using FeatureHints = std::map<std::string, FeatureHint, std::less<>>;

Result<FeatureHints> parseFeatureHints(Bytes json);

}  // namespace rs
