// One record as text, with every value exact. Stateless.
#pragma once

#include "core/example/example.h"

namespace rs {

/// Adds the members `features` and, for a SequenceExample, `feature_lists`; or `base64` for any other payload.
void writeRecordMembers(JsonWriter& json, const Example& example);
/// A list, or null for a feature with no kind. Bytes that are no text become {"base64": …}.
void writeFeatureValues(JsonWriter& json, const Feature& feature);

/// A list of those.
void writeSteps(JsonWriter& json, const FeatureList& list);
std::string recordJson(const Example& example);
/// As `str(example)` prints it in Python. Empty for a payload that is no Example.
std::string recordTextProto(const Example& example);

}  // namespace rs
