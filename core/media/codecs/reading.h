// What one bytes value, or one whole list of numbers, is taken to be, and why. A plain value, usable on any thread.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "core/base/array.h"
#include "core/media/codecs/format.h"
#include "core/media/layout.h"

namespace rs {

/// `Described` is by sibling features or features.json; `Chosen` is by the user.
enum class Certainty : std::uint8_t { Guessed, Described, Stated, Chosen };
/// "guessed", "described", "stated" or "chosen".
std::string_view certaintyName(Certainty certainty);

/// The best way to show a value. `Numbers` are too few to plot; `Hex` is bytes with no better reading.
/// A `Curve` of rank 2 is one curve for each column.
enum class Display : std::uint8_t { Hex, Numbers, Text, Fields, Curve, HeatMap, Picture, Sound };

/// What a value's header or compression tells of whether it decodes. Only decoding tells that of a picture.
enum class Soundness : std::uint8_t { Sound, Broken, UnknownFormat, TooLarge };

struct Reading {
  Kind kind = Kind::Unknown;
  Wrapping wrapping = Wrapping::None;
  /// Set when the value decodes to an array, of this `shape`. A picture's height always comes before its width.
  std::optional<DType> dtype;
  Shape shape;
  PictureLayout layout;
  Certainty certainty = Certainty::Guessed;
  Display display = Display::Hex;
  /// "28×28 from `height`, `width`". Printable, as is `problem`.
  std::string evidence;
  /// A sentence, if the value is damaged, too large, or does not fit what is said of it.
  std::string problem;
  Soundness soundness = Soundness::Sound;

  /// For a table cell: "tensor uint8 28×28", "JPEG 480×640×3", "base64 uint8 24×40×3", "text", "bytes".
  [[nodiscard]] std::string summary() const;
  /// Set if the value can be drawn, as a picture or a heat map.
  [[nodiscard]] std::optional<Geometry> geometry() const;

  bool operator==(const Reading&) const = default;
};

}  // namespace rs
