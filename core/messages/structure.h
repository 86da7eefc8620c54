// The tensors in a serialized StructuredValue, as `Dataset.save` and TF-Agents describe their records. Stateless.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/base/array.h"
#include "core/base/bytes.h"

namespace rs {

struct Component {
  /// Its names or places, joined by slashes.
  std::string key;
  std::optional<DType> dtype;
  Shape shape;
};

/// In the order of `tf.nest.flatten`.
std::vector<Component> componentsOf(Bytes structure);

}  // namespace rs
