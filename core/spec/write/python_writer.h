// Python that reads a dataset. Keys and other text from the data only ever appear as literals. Stateless.
#pragma once

#include "core/spec/write/infer.h"

namespace rs {

/// A module with `FEATURES`, a function for each feature that is decoded, `parse(serialized)` and `load(paths)`.
std::string parserModule(const Dataset& dataset, const InferredSpec& inferred);

/// Statements that decode one feature of the parsed record `features`; empty if it needs no decoding.
std::string decodingCode(const FeatureSpec& feature);
/// The same for a batch, as a TensorFlow Transform `preprocessing_fn` gets it in `inputs`.
std::string batchDecodingCode(const FeatureSpec& feature);

}  // namespace rs
