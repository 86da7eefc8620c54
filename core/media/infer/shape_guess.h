// Finds the rows, channels and planes of a picture in flat numbers, by where neighbours are alike. Stateless.
// Each function takes samples that all have the same number of elements, and ignores their shapes.
#pragma once

#include <span>
#include <vector>

#include "core/base/array.h"
#include "core/media/layout.h"

namespace rs {

struct ShapeGuess {
  Shape shape;
  Axes axes = Axes::ChannelsLast;
};

/// Fewer elements than this are never taken for a picture.
inline constexpr std::size_t kMinPictureSize = 64;

/// Likeliest first; empty for a signal, an embedding, token ids or noise.
std::vector<ShapeGuess> guessShapes(std::span<const Array> samples);

struct AlternativeShapes {
  std::vector<Shape> shapes;
  /// Whether one of them fits so much better that the samples are no picture.
  bool refute = false;
};
/// What else the samples could be than the first of `guesses`, which `guessShapes` gave.
AlternativeShapes alternativesTo(std::span<const ShapeGuess> guesses, std::span<const Array> samples);

/// The square pictures, grey, RGB or RGBA, that have this many elements. Only arithmetic.
std::vector<ShapeGuess> squareShapes(std::size_t count);

/// The mean difference between neighbouring pixels if the samples had this geometry.
double roughness(std::span<const Array> samples, const Geometry& geometry);
/// Whether neighbours are much more alike than distant pixels, both across and down.
bool looksLikePicture(std::span<const Array> samples, const Geometry& geometry);
/// Whether every pixel of each sample is the same.
bool isPlainColour(std::span<const Array> samples, std::size_t channels);

}  // namespace rs
