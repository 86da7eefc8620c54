// The values of a serialized TensorProto, in a record or in a graph's constant. Stateless.
#pragma once

#include "core/base/array.h"
#include "core/base/bytes.h"

namespace rs {

/// Fills an empty `array` whose dtype and shape are set, and small enough to allocate. False if the tensor's content or
/// its list of strings is not the size of that shape.
bool readTensorValues(Bytes tensor, Array& array);

}  // namespace rs
