// A copy of a record with other values in one feature, to try on a model. Stateless.
#pragma once

#include "core/base/result.h"
#include "core/example/example.h"

namespace rs {

/// The values as text to edit: "1, 2.5", one string as it is, or several as a JSON list. Fails for bytes that are no
/// text.
Result<std::string> editableText(const Feature& feature);

/// Before a path, in place of typed text: the file's content is the one value. No text from a record starts so.
inline constexpr std::string_view kFromFile = "\xFF";

/// `payload` with the feature's values read from such text. It keeps its type; an absent one takes `type`.
Result<std::string> withTypedValues(Bytes payload, std::string_view key, std::string_view typed,
                                    FeatureType type = FeatureType::None);

}  // namespace rs
