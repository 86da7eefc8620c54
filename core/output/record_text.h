// One record as text, with every value exact. Stateless.
#pragma once

#include "core/example/example.h"

namespace rs {

/// Adds the members `features` and, for a SequenceExample, `feature_lists`; or `base64` for any other payload.
/// With `only`, no other keys are written.
void writeRecordMembers(JsonWriter& json, const Example& example, std::span<const std::string> only = {});
/// A list, or null for a feature with no kind. Bytes that are no text become {"base64": …}.
void writeFeatureValues(JsonWriter& json, const Feature& feature);

std::string recordJson(const Example& example);
/// As `str(example)` prints it in Python. Empty for a payload that is no Example.
std::string recordTextProto(const Example& example);

}  // namespace rs
