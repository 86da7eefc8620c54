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
  /// Whether a record holds a sequence of such items, one after another.
  bool repeated = false;
  bool zlib = false;
};

/// By the feature's key in the records, such as "steps/observation/image".
using FeatureHints = std::map<std::string, FeatureHint, std::less<>>;

Result<FeatureHints> parseFeatureHints(Bytes json);

}  // namespace rs
