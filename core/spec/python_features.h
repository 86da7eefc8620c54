// The calls of `tf.io.FixedLenFeature` and its kin, as entries of a spec. Stateless.
#pragma once

#include "core/python/value.h"
#include "core/spec/spec.h"

namespace rs {

bool isFeatureCall(const python::Value& value);

/// A SparseFeature, or a RaggedFeature with partitions, reads several keys.
Result<std::vector<FeatureSpec>> featuresOfCall(const std::string& key, const python::Value& value);

/// "line 3: the shape of `x` depends on `SIZE`, …".
tl::unexpected<Error> cannotKnow(std::string_view what, const python::Unknown& cause);

}  // namespace rs
