// Recognises base64 without decoding all of it. Stateless.
#pragma once

#include <cstddef>
#include <string>

#include "core/base/bytes.h"

namespace rs {

/// Whether the start is in either base64 alphabet, and long enough to be more than a word.
bool startsLikeBase64(Bytes text);
/// How many bytes it decodes to, if it does.
std::size_t base64Size(Bytes text);
/// What about the first `letters` decode to; empty if they do not.
std::string base64Start(Bytes text, std::size_t letters);

}  // namespace rs
