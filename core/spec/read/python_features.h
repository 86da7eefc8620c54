// The calls of `tf.io.FixedLenFeature` and the like, as entries of a spec. Stateless.
#pragma once

#include "core/spec/python/value.h"
#include "core/spec/spec.h"

namespace rs {

bool isFeatureCall(const python::Value& value);

/// Adds an entry of a dict. A SparseFeature, or a RaggedFeature with partitions, reads several keys.
Status addFeaturesOfCall(const std::string& key, const python::Value& value, bool isList, ParseSpec& spec);

/// "line 3: the shape of `x` depends on `SIZE`, …".
tl::unexpected<Error> cannotKnow(std::string_view what, const python::Unknown& cause);

/// Of a `default_value`: whether it is not even known that there is one.
bool mayBeNone(const python::Value& value);

/// Why TensorFlow refuses it as the entry's default or padding; empty if it does not. Nothing if that is not known.
std::optional<std::string> refusalOfDefault(const FeatureSpec& entry, const python::Value& value);

}  // namespace rs
