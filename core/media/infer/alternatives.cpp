#include "core/media/infer/alternatives.h"

#include <algorithm>

#include "core/base/text.h"
#include "core/media/codecs/decode.h"
#include "core/media/codecs/field_tree.h"

namespace rs {
namespace {

using Alternatives = std::vector<Alternative>;

View viewOfShape(DType dtype, const Shape& shape, PictureLayout layout = {}) {
  return {.dtype = dtype, .sizes = {shape.begin(), shape.end()}, .layout = layout};
}

void addByContent(Alternatives& all, const Array& flat) {
  for (const ShapeGuess& guess : guessShapes({&flat, 1})) {
    const PictureLayout layout{.axes = guess.axes};
    all.push_back({viewOfShape(flat.dtype, guess.shape, layout),
                   fmt::format("rows of {} line up", geometryOf(guess.shape, layout)->width), true});
  }
}

void addByArithmetic(Alternatives& all, DType dtype, std::size_t count, std::size_t mostSquares) {
  const std::vector<ShapeGuess> squares = squareShapes(count);
  for (const ShapeGuess& square : std::span(squares).first(std::min(squares.size(), mostSquares)))
    all.push_back({viewOfShape(dtype, square.shape), fmt::format("{} = {}", grouped(count), shapeText(square.shape))});
  all.push_back({viewOfShape(dtype, {kUnknownSize}), counted(count, "value") + " in a row"});
}

void addOtherOrders(Alternatives& all, const Reading& inferred) {
  const auto geometry = inferred.geometry();
  if (!geometry) return;
  const DType dtype = *inferred.dtype;
  const Shape& shape = inferred.shape;
  // With no sizes, the view also fits records of other sizes.
  if (geometry->channels == 3 || geometry->channels == 4)
    all.push_back({{.dtype = dtype, .layout = {.bgr = true}}, "blue first, as OpenCV stores it"});
  if (isEncodedPicture(inferred.kind)) return;
  if (isEncodedArray(inferred.kind)) {
    if (shape.size() < 3) return;
    all.push_back({viewOfShape(dtype, shape), "channels last"});
    all.push_back({viewOfShape(dtype, shape, {.axes = Axes::ChannelsFirst}), "channels first"});
    all.push_back({viewOfShape(dtype, shape, {.axes = Axes::GreyFrames}), "grey frames"});
    return;
  }
  if (shape.size() == 3 && geometry->planar) {
    all.push_back({viewOfShape(dtype, {shape[1], shape[2], shape[0]}), "channels last"});
  } else if (shape.size() == 3 && geometry->channels > 1) {
    all.push_back(
        {viewOfShape(dtype, {shape[2], shape[0], shape[1]}, {.axes = Axes::ChannelsFirst}), "channels first"});
  }
  if (inferred.layout.axes == Axes::ChannelsLast && shape.size() <= 3) {
    Shape swapped = shape;
    std::swap(swapped[0], swapped[1]);
    all.push_back({viewOfShape(dtype, swapped), "height and width swapped"});
  }
}

void addForNumbers(Alternatives& all, const Reading& inferred, const Subject& subject) {
  const DType usual = inferred.dtype.value_or(DType::UInt8);
  Array flat = subject.toArray(usual);
  if (inferred.kind != Kind::Text) addByContent(all, flat);
  addOtherOrders(all, inferred);
  addByArithmetic(all, flat.dtype, flat.size(), 3);
  if (subject.isList()) return;
  using enum DType;
  for (const DType dtype : {UInt8, Float32, UInt16, Int16, Float16, Int32, Int64, Float64}) {
    if (dtype == usual || flat.data.size() % dtypeSize(dtype) != 0) continue;
    addByArithmetic(all, dtype, flat.data.size() / dtypeSize(dtype), dtype == UInt8 || dtype == Float32 ? 1 : 0);
  }
}

}  // namespace

std::vector<Alternative> alternativesTo(const Reading& inferred, const Subject& subject) {
  Alternatives all;
  if (inferred.certainty != Certainty::Stated || subject.isList()) {
    addForNumbers(all, inferred, subject.wrappedIn(inferred.wrapping));
  } else if (inferred.shape.size() == 1 && inferred.dtype != DType::String) {
    std::string buffer;
    if (const auto decoded = decode(unwrap(subject.stored, inferred.wrapping, buffer).value_or(""))) {
      addByContent(all, decoded->array);
      addByArithmetic(all, decoded->array.dtype, decoded->array.size(), 3);
    }
  } else {
    addOtherOrders(all, inferred);
  }
  if (!subject.isList()) {
    if (looksLikeMessage(subject.stored))
      all.push_back({{.mode = View::Mode::Protobuf}, "it parses as numbered fields"});
    const bool text = startsAsText(subject.stored);
    all.push_back({{.mode = View::Mode::Text}, text ? "it reads as UTF-8" : "with escapes for what is not UTF-8"});
  }
  all.push_back({{.mode = View::Mode::Plain}, "as stored"});
  return all;
}

}  // namespace rs
