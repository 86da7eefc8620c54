// Whether an encoded picture decodes in full, fast enough for a whole dataset. Stateless.
#pragma once

#include <cstdint>
#include <string>

#include "core/base/bytes.h"

namespace rs {

struct PictureVerdict {
  enum class Outcome : std::uint8_t {
    Sound,
    /// TensorFlow decodes it, though the decoder had to skip or make up part of it.
    Blemished,
    /// TensorFlow's decode_image fails on it.
    Broken,
    /// Past `kMaxPixels`, so not judged.
    TooLarge,
  };

  Outcome outcome = Outcome::Sound;
  /// Empty for a sound picture.
  std::string complaint;
  /// Every pixel has the same colour.
  bool flat = false;
};

/// A format that TensorFlow cannot read is judged by our decoder alone. Bytes that are not a picture are `Broken`.
PictureVerdict verify(Bytes encoded);

}  // namespace rs
