// What a TensorFlow Datasets features.json says of each stored feature. Plain values, usable on any thread.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>

#include "core/base/array.h"
#include "core/base/bytes.h"
#include "core/base/result.h"

namespace rs {

/// How the four numbers of a box are stored. The default is TensorFlow's: fractions, with top first.
struct BoxFormat {
  bool xFirst = false;
  /// The last two are its extent, and not its far corner.
  bool extent = false;
  bool inPixels = false;

  /// Top, left, bottom and right.
  [[nodiscard]] std::array<float, 4> edgesOf(std::array<float, 4> stored) const;
};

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
  std::string unknownDType;
  /// Set for a box, unless its format is one that we do not know.
  std::optional<BoxFormat> box;
  std::string strangeBoxFormat;
  /// Of a stored feature: the key of the one that gives each item's shape, if any does.
  std::string shapeKey;

  /// Whether records may have any number of values.
  [[nodiscard]] bool variesInLength() const;
};

/// By the feature's key in the records, such as "steps/observation/image".
using FeatureHints = std::map<std::string, FeatureHint, std::less<>>;

Result<FeatureHints> parseFeatureHints(Bytes json);
/// The same under the keys that records have, where TFDS stores one feature as several.
FeatureHints storedHints(const FeatureHints& hints);

}  // namespace rs
