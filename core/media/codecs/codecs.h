// One decoder for each format, behind `decode` and `verify`. Each takes a header with a shape that is within the
// limits. Stateless.
#pragma once

#include "core/media/codecs/decode.h"
#include "core/media/codecs/probe.h"

namespace rs {

struct Attempt {
  Decoded decoded;
  /// TensorFlow would fail where we got this far.
  bool rejected = false;
  /// Not one pixel was decoded.
  bool nothing = true;
};

/// Scales by eighths, to no less than the target size.
Attempt decodeJpeg(Bytes bytes, const DecodeOptions& options);
Attempt decodePng(Bytes bytes, const Header& header, const DecodeOptions& options);
Attempt decodeGif(Bytes bytes, const Header& header, const DecodeOptions& options);
Attempt decodeBmp(Bytes bytes, const Header& header);
Attempt decodeWebP(Bytes bytes, const Header& header, const DecodeOptions& options);
/// Whichever of the above the header calls for.
Attempt decodePicture(Bytes bytes, const Header& header, const DecodeOptions& options);

/// A tensor, an .npy array or a sound.
Result<Array> decodeArray(Bytes bytes, const Header& header);

/// Fails for what is too large to decode. `storedSize` is that of an encoded picture.
Status checkLimits(Kind kind, DType dtype, std::span<const std::int64_t> shape, std::size_t storedSize);

/// Zeros in a picture's shape; only its first frame for a thumbnail.
Array blankPicture(const Header& header, const DecodeOptions& options);

}  // namespace rs
