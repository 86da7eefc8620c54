// Token ids, their mask and their padding. Stateless.
#pragma once

#include "core/base/record_set.h"
#include "core/example/example.h"

namespace rs {

bool holdsTokens(const Feature& feature);

/// The attention mask that goes with these ids, by its name and length; or null.
const Feature* maskBeside(const Example& example, const Feature& ids);

/// The places that are not padding: by the mask, or else up to a last run of zeros or of one id.
Range tokensIn(const Example& example, const Feature& ids);

}  // namespace rs
