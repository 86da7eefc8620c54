// Which records may share a call, and whether sharing one changed a record's outputs. Stateless.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/example/example.h"
#include "core/model/run/prediction.h"

namespace rs {

/// Equal for records whose fed `values` have the same shapes, and whose features of these `keys` the same lengths.
Shape batchKeyOf(const Example& example, std::span<const std::string> keys, std::span<const Array> values);

/// Floats may differ in their last digits, which depend on the order of summing and so on the size of the batch.
bool sameOutputs(std::span<const NamedArray> one, std::span<const NamedArray> other);

}  // namespace rs
