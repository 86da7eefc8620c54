// Recognises base64 without decoding all of it, and values that are compressed. Stateless.
#pragma once

#include <cstddef>
#include <string>

#include "core/base/bytes.h"
#include "core/media/codecs/reading.h"

namespace rs {

/// Whether the start is in either base64 alphabet, and long enough to be more than a word.
bool startsLikeBase64(Bytes text);
/// How many bytes it decodes to, if it does.
std::size_t base64Size(Bytes text);
/// What about the first `letters` decode to; empty if they do not.
std::string base64Start(Bytes text, std::size_t letters);

enum class Inflation : std::uint8_t { Whole, CutOff, Damaged, TooLarge };
/// `compression` is `Zlib` or `Gzip`.
Inflation inflateValue(Bytes stored, Wrapping compression, std::string& out);
/// A sentence, for any outcome but `Whole`.
std::string inflationProblem(Inflation outcome, Wrapping compression);
/// `Zlib` or `Gzip` if the value inflates as that, at least as far as it goes; otherwise `None`.
Wrapping compressionOfValue(Bytes stored);

}  // namespace rs
