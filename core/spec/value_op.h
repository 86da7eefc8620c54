// The ops that a parser applies to a feature after parsing it. Plain values, usable on any thread.
#pragma once

#include <string>
#include <vector>

#include "core/base/array.h"

namespace rs {

/// One node of a tree whose root is the parsed feature. Shapes are those of a batch of one record.
struct ValueOp {
  /// Each with what its `sizes` are.
  enum class Kind : std::uint8_t {
    /// The parsed shape, in which one size may follow from the number of values.
    Parsed,
    Base64,
    Zlib,
    Gzip,
    Raw,
    /// The fixed length in bytes.
    PaddedRaw,
    Tensor,
    /// The crop window, if there is one.
    Image,
    /// The desired samples and channels.
    Wav,
    /// The target.
    Reshape,
    EnsureShape,
    /// The axes.
    Squeeze,
    ExpandDims,
    Reduce,
    /// The axis, and the index that is taken from it.
    Index,
    /// The height and the width.
    Resize,
    /// The dense shape that a vector of sparse values is padded to.
    PadTo,
  };
  /// DecodeImage, DecodeJpeg, DecodeAndCropJpeg, DecodePng, DecodeGif and DecodeBmp.
  enum class Decoder : std::uint8_t { Any, Jpeg, CropJpeg, Png, Gif, Bmp };

  Kind kind = Kind::Parsed;
  Shape sizes;
  /// The index of the earlier op whose result this one takes.
  std::size_t input = 0;
  DType dtype = DType::UInt8;

  Decoder decoder = Decoder::Any;
  int channels = 0;
  int ratio = 1;
  bool expandsAnimations = true;
  bool recoversTruncated = false;

  /// Of `Raw`: the bytes before the elements, and whether one call takes all of a record's strings.
  std::size_t headerSize = 0;
  bool takesAllStrings = false;

  /// Of `Reshape`: the int features that give its sizes, as in `Decoding`, and whether its first size is the batch.
  std::vector<std::string> sizeKeys;
  std::string shapeKey;
  bool spillsIntoBatch = false;

  [[nodiscard]] bool changesOnlyShape() const { return kind >= Kind::Reshape; }

  bool operator==(const ValueOp&) const = default;
};

/// Applies an op that changes only the shape. Unknown sizes pass every check. Gives why it fails, or an empty string.
std::string applyToShape(const ValueOp& op, Shape& shape);

}  // namespace rs
