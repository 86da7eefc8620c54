// What the sampled values of one feature have in common, and how that is used to read another value.
// Plain values, usable on any thread.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "core/media/codecs/reading.h"
#include "core/media/infer/dtype_guess.h"
#include "core/media/infer/shape_guess.h"
#include "core/media/infer/siblings.h"
#include "core/media/infer/tfds.h"
#include "core/media/view.h"

namespace rs {

/// One string of a bytes feature, or a whole list, in its record, which it borrows.
struct Subject {
  const Example* example = nullptr;
  const Feature* feature = nullptr;
  Bytes stored;
  Wrapping wrapping = Wrapping::None;
  /// If `stored` was inflated from a string of the record: where that starts.
  const char* origin = nullptr;

  [[nodiscard]] bool isList() const { return feature->type != FeatureType::Binary; }
  [[nodiscard]] DType listDType() const { return feature->type == FeatureType::Float ? DType::Float32 : DType::Int64; }
  /// The values of a list, or the bytes inside the wrapping.
  [[nodiscard]] std::size_t size() const;
  /// How much of `size` one element takes.
  [[nodiscard]] std::size_t unit(DType dtype) const { return isList() ? 1 : dtypeSize(dtype); }
  /// "784 bytes" or "784 values".
  [[nodiscard]] std::string sizeText() const;
  [[nodiscard]] Subject wrappedIn(Wrapping other) const { return {example, feature, stored, other, origin}; }
  [[nodiscard]] Subject inflatedTo(Bytes content) const {
    return {example, feature, content, Wrapping::None, stored.data()};
  }
  /// A flat copy of the content. A list keeps its own dtype.
  [[nodiscard]] Array toArray(DType dtype) const;
};

struct FeatureTraits {
  SiblingKeys siblings;
  std::optional<FeatureHint> hint;
  bool namedPicture = false;
  /// How the values are compressed, if they are. All that follows is about what is inside.
  Wrapping compression = Wrapping::None;
  /// The format that most values state, if they do.
  Kind stated = Kind::Unknown;

  /// Of the values that do not state their own format: `Text`, `Protobuf`, `Raw`, `List` or `Unknown`.
  Kind kind = Kind::Unknown;
  Wrapping wrapping = Wrapping::None;
  /// Nothing if every sample was blank.
  std::optional<DTypeGuess> element;
  /// Other types that the samples fit about as well.
  std::vector<DType> otherDTypes;

  /// The commonest size, and whether nearly all samples had it.
  std::size_t size = 0;
  bool steadySize = false;
  /// The picture that values of that size hold, and why we think so.
  std::optional<ShapeGuess> picture;
  std::string pictureEvidence;
  /// Other shapes that they fit about as well, or better.
  std::vector<Shape> otherShapes;

  /// Whether the sibling features fitted most samples.
  bool described = false;
  /// Bytes for each pixel, by the siblings' height and width.
  std::size_t pixelSize = 0;
  /// Whether channels given by siblings are stored one after another.
  bool planar = false;
  /// Whether the samples looked like pictures in the shape that they state or are described to have.
  std::optional<bool> pictureLike;
};

/// What is known of a feature before any of its values is seen.
FeatureTraits traitsOfKey(std::string_view key, std::span<const std::string> siblingKeys, const FeatureHints& hints);
/// Adds what the samples show. With `dtype`, takes that for their element type.
FeatureTraits learn(FeatureTraits traits, std::span<const Subject> samples, std::optional<DType> dtype = {});

/// Costs only headers and arithmetic.
Reading interpret(const FeatureTraits& traits, const Subject& subject);
Reading interpret(const FeatureTraits& traits, const Subject& subject, const View& view);

/// Whether the value is one repeated number or colour, which says nothing about its type or shape.
bool isBlank(const Feature& feature, Bytes value);
/// Judges a long value by its start.
bool startsAsText(Bytes bytes);

}  // namespace rs
