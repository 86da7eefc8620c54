// What a format implements, and the helpers that formats share. Other code calls `probe`, `decode` and `verify`.
// Codecs are stateless, so usable on any thread.
#pragma once

#include <bit>
#include <initializer_list>

#include "core/media/codecs/decode.h"

namespace rs {

class Codec {
 public:
  virtual ~Codec() = default;

  /// Called once, when the codec is registered.
  [[nodiscard]] virtual MediaFormat format() const = 0;
  /// Whether bytes that start with the magic are in this format. Runs for every value, so it must not allocate.
  [[nodiscard]] virtual bool sniff(Bytes /*bytes*/) const { return true; }
  /// Fills in the header, and should be quick too. One that is left with no shape is reported as damaged.
  virtual void probe(Bytes bytes, Header& header) const = 0;
  /// Gets a header whose shape is within the limits. It may ignore the target size: the caller scales the result.
  [[nodiscard]] virtual Result<Decoded> decode(Bytes bytes, const Header& header,
                                               const DecodeOptions& options) const = 0;
  /// How many channels TensorFlow gives a picture when it is asked for those stored.
  [[nodiscard]] virtual std::int64_t tensorFlowChannels(const Header& header) const { return header.shape().back(); }
};

/// The outcome of decoding a picture, which may succeed in part.
struct Attempt {
  Decoded decoded;
  /// TensorFlow would fail where we got this far.
  bool rejected = false;
  /// Not one pixel was decoded.
  bool nothing = true;
};

/// The base of every codec of `Medium::Picture`. Both `decode` and `verify` follow from `decodePicture`.
class PictureCodec : public Codec {
 public:
  [[nodiscard]] virtual Attempt decodePicture(Bytes bytes, const Header& header,
                                              const DecodeOptions& options) const = 0;
  [[nodiscard]] Result<Decoded> decode(Bytes bytes, const Header& header, const DecodeOptions& options) const final;
};

#define CODEC(Name) const Codec& codec##Name();
#include "core/media/codecs/formats.inc"
#undef CODEC

/// `kind` must be one of `codecKinds`.
const Codec& codecOf(Kind kind);

/// The unsigned number in `size` bytes at `at`, or 0 past the end.
inline std::uint32_t numberAt(Bytes bytes, std::size_t at, std::size_t size, std::endian order = std::endian::little) {
  if (at + size > bytes.size()) return 0;
  std::uint32_t number = 0;
  for (std::size_t i = 0; i < size; ++i) {
    number = number << 8 | unsignedData(bytes)[at + (order == std::endian::big ? i : size - 1 - i)];
  }
  return number;
}

void setShape(Header& header, std::initializer_list<std::int64_t> sizes);
/// Sets no shape if a size is not positive.
void setPicture(Header& header, std::int64_t frames, std::int64_t height, std::int64_t width, std::int64_t channels);
/// False, with a fault, if the header has too many axes.
bool addAxis(Header& header, std::int64_t size);
/// Sets a fault unless the content is exactly the elements of the shape.
void checkContentSize(Header& header);
/// From EXIF data, which is laid out as a TIFF file.
std::uint8_t exifOrientation(Bytes tiff);

/// The header's dtype and shape, with no data yet.
Array emptyArray(const Header& header);
/// Zeros in a picture's shape; only its first frame for a thumbnail.
Array blankPicture(const Header& header, const DecodeOptions& options);

}  // namespace rs
