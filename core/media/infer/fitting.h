// The arithmetic of giving a value the shape that its header, siblings or features.json state. Stateless.
#pragma once

#include <optional>
#include <string>

#include "core/media/infer/feature_traits.h"

namespace rs {

/// A reading of a list or of raw bytes, lacking only its evidence.
Reading shapedReading(const FeatureTraits& traits, const Subject& subject, DType dtype, ShapeGuess shape,
                      Certainty certainty);
/// How an array of the reading's shape is best shown.
Display displayOf(const Reading& reading, std::optional<bool> pictureLike);

/// Nothing if the value, or what its base64 holds, does not state its own format.
std::optional<Reading> fitHeader(const FeatureTraits& traits, const Subject& subject);
/// Nothing if features.json describes no such value. Bytes that do not fit what it says are broken, and have no dtype.
std::optional<Reading> fitHint(const FeatureTraits& traits, const Subject& subject);
/// Nothing if the siblings give no size, or one that does not fit. `dtype` overrules the content.
std::optional<Reading> fitSiblings(const FeatureTraits& traits, const Subject& subject,
                                   std::optional<DType> dtype = {});

/// "28×28 from `height`, `width`", or empty if this record's siblings give no size.
std::string siblingSizeText(const SiblingKeys& keys, const SiblingValues& values);

/// The element type that this one value's bytes suggest.
std::optional<DTypeGuess> ownElement(const Subject& subject);

/// Works out the one unknown size, if there is one. False if the shape cannot have `count` elements.
bool completeShape(Shape& shape, std::uint64_t count);

}  // namespace rs
