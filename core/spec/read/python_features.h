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

}  // namespace rs
