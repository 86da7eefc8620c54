// The kinds of value, and the facts about each kind's format. Constants, usable on any thread.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

namespace rs {

enum class Kind : std::uint8_t {
  Unknown,
  Text,
#define CODEC(Name) Name,
#include "core/media/codecs/formats.inc"
#undef CODEC
  /// Numbers with no header.
  Raw,
  Protobuf,
  /// A whole float or int64 feature.
  List,
};

/// What a format encodes. `None` is for the kinds that have no codec.
enum class Medium : std::uint8_t { None, Picture, Sound, Array };

struct MediaFormat {
  /// In lower case, for filters and JSON.
  std::string_view name;
  /// For a sentence or a cell: "JPEG", "WebP", "tensor", "bytes".
  std::string_view title;
  Medium medium = Medium::None;
  /// Of an exported file, with no dot.
  std::string_view extension = name;
  /// Other lower-case words by which a record may declare the format.
  std::array<std::string_view, 4> aliases{};
  /// The bytes that every value starts with.
  std::string_view magic;
  /// Or, if there is no one magic, the letters that a value may start with.
  std::string_view firstBytes;
  /// The magic proves nothing, so `Codec::probe` decides, and resets the header if the value is something else.
  bool weakMagic = false;
  /// The functions of tf.io that read it; none if TensorFlow cannot.
  std::array<std::string_view, 6> tensorFlowOps{};

  // The rest are for pictures.
  /// Whether TensorFlow can be asked for one channel, and for four.
  bool convertsToGrey = true;
  bool convertsToRgba = true;
  /// TensorFlow gives it an axis of frames, even if it has only one.
  bool hasFrameAxis = false;
  /// Its decoders can scale down as they go, and can stop early in a damaged picture.
  bool decodesInPart = false;
  /// Four stored channels are inks, not colours and alpha.
  bool mayBeCmyk = false;
  /// A few bytes can hold any number of pixels, so a small file with a huge size is not proof of damage.
  bool unboundedRatio = false;

  /// True if we have a codec for it and TensorFlow has none.
  [[nodiscard]] bool unknownToTensorFlow() const { return medium != Medium::None && tensorFlowOps[0].empty(); }
};

const MediaFormat& mediaFormat(Kind kind);
/// The kinds that have a codec, in the order of formats.inc.
std::span<const Kind> codecKinds();
/// Takes a lower-case name, extension or alias. `Unknown` if no codec has it.
Kind kindNamed(std::string_view word);

inline std::string_view kindName(Kind kind) {
  return mediaFormat(kind).name;
}
inline std::string_view kindTitle(Kind kind) {
  return mediaFormat(kind).title;
}
inline bool isEncodedPicture(Kind kind) {
  return mediaFormat(kind).medium == Medium::Picture;
}
inline bool isEncodedSound(Kind kind) {
  return mediaFormat(kind).medium == Medium::Sound;
}
inline bool isEncodedArray(Kind kind) {
  return mediaFormat(kind).medium == Medium::Array;
}
/// Whether TensorFlow's decode_image reads it.
inline bool isTensorFlowPicture(Kind kind) {
  return isEncodedPicture(kind) && !mediaFormat(kind).unknownToTensorFlow();
}

}  // namespace rs
