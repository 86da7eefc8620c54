#include "core/media/infer/feature_traits.h"
#include "core/scans/fields.h"

namespace rs {
namespace {

void transferTraits(Fields& fields, std::string& key, FeatureTraits& traits) {
  fields("key", key);
  fields("height_key", traits.siblings.height);
  fields("width_key", traits.siblings.width);
  fields("channels_key", traits.siblings.channels);
  fields("frames_key", traits.siblings.frames);
  fields("shape_key", traits.siblings.shape);
  fields("format_key", traits.siblings.format);
  fields("dtype_key", traits.siblings.dtype);
  fields("own_siblings", traits.siblings.own);
  fields("hint", traits.hint);
  fields("named_picture", traits.namedPicture);
  fields.choice("compression", traits.compression, Wrapping::Gzip);
  fields("stated", traits.stated);
  fields("kind", traits.kind);
  fields.choice("wrapping", traits.wrapping, Wrapping::Gzip);
  fields("element", traits.element);
  std::vector<std::string> dtypes;
  for (const DType dtype : std::exchange(traits.otherDTypes, {})) dtypes.emplace_back(dtypeName(dtype));
  fields("other_dtypes", dtypes);
  for (const std::string& name : dtypes) {
    if (const auto dtype = dtypeNamed(name)) traits.otherDTypes.push_back(*dtype);
  }
  fields("size", traits.size);
  fields("steady_size", traits.steadySize);
  fields("picture", traits.picture);
  fields("picture_evidence", traits.pictureEvidence);
  fields.each("other_shapes", traits.otherShapes, [](Fields& of, Shape& shape) { of("sizes", shape); });
  fields("described", traits.described);
  fields("pixel_size", traits.pixelSize);
  fields("planar", traits.planar);
  fields("picture_like", traits.pictureLike);
}

}  // namespace

void Stored::transfer(Fields& fields, Readings& readings) {
  // Copies, since other threads may share the readings.
  const auto traits = std::make_shared<Readings::TraitsByKey>(*readings.traitsByKey_);
  const auto views = std::make_shared<Readings::Views>(*readings.views_);
  fields.each("traits", *traits, transferTraits);
  fields.each("views", *views, [](Fields& of, std::string& key, View& view) {
    std::string text = view.text();
    of("name", key);
    of("value", text);
    if (const auto parsed = View::parse(text); of.require(parsed.has_value())) view = *parsed;
  });
  readings.traitsByKey_ = traits;
  readings.views_ = views;
}

void Stored::transfer(Fields& fields, FeatureHint& hint) {
  fields.choice("role", hint.role, FeatureHint::Role::Text);
  fields("dtype", hint.dtype);
  fields("shape", hint.shape);
  fields("sequences", hint.sequences);
  fields("in_bytes", hint.inBytes);
  fields("zlib", hint.zlib);
  fields("optional", hint.optional);
  fields("unknown_dtype", hint.unknownDType);
  fields("box", hint.box);
  fields("strange_box_format", hint.strangeBoxFormat);
  fields("shape_key", hint.shapeKey);
}

void Stored::transfer(Fields& fields, BoxFormat& format) {
  fields("x_first", format.xFirst);
  fields("extent", format.extent);
  fields("in_pixels", format.inPixels);
}

void Stored::transfer(Fields& fields, DTypeGuess& guess) {
  fields("dtype", guess.dtype);
  fields("evidence", guess.evidence);
  fields.require(guess.dtype != DType::String);
}

void Stored::transfer(Fields& fields, ShapeGuess& guess) {
  fields("shape", guess.shape);
  fields.choice("axes", guess.axes, Axes::GreyFrames);
  fields.require(elementCount(guess.shape) && geometryOf(guess.shape, {guess.axes}));
}

}  // namespace rs
