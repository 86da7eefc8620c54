// The `default_value` of a feature in Python. Stateless.
#pragma once

#include "core/spec/python/value.h"
#include "core/spec/spec.h"

namespace rs {

/// Whether it is not even known that there is a default.
bool mayBeNone(const python::Value& value);

/// Why TensorFlow refuses it as the entry's default or padding; empty if it does not. Nothing if that is not known.
std::optional<std::string> refusalOfDefault(const FeatureSpec& entry, const python::Value& value);

}  // namespace rs
