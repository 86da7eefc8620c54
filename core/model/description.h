// A model in words, as JSON, and as Python to copy. Names from the model only ever appear as literals. Stateless.
#pragma once

#include "core/model/model.h"

namespace rs {

void writeModel(JsonWriter& json, const Model& model);

/// As they are declared: each sparse tensor once, under its own name, as its `SparseValues` of unknown rank.
std::vector<Port> wholePorts(std::span<const Port> ports);

/// "string scalar, required; then decode_raw as uint8, 28×28×1", "int64 scalar, default -1". Printable.
std::string parsedFeatureText(const Parsing& parsing, const FeatureSpec& feature);

/// Python that parses the same features from a vector of records, for TensorFlow 2 and for an Estimator.
std::string servingCode(const Signature& signature);
/// As JSON, what turns off a setting that is only for training, going by its name.
std::optional<std::string> usualConstant(const Port& input);
/// Python that restores a checkpoint or loads a SavedModel, and calls `session.run` for the signature.
std::string sessionRunCode(const Model& model, const Signature& signature,
                           const std::map<std::string, std::string>& constants = {});

}  // namespace rs
