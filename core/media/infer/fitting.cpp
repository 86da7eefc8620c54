#include "core/media/infer/fitting.h"

#include <algorithm>
#include <bit>

#include "core/base/text.h"
#include "core/media/codecs/decode.h"
#include "core/media/codecs/wrapping.h"

namespace rs {
namespace {

bool givesSides(const SiblingValues& values) {
  return values.height > 0 && values.width > 0;
}

/// The type that elements of this many bytes most often have.
std::optional<DType> usualDType(std::size_t size) {
  if (!std::has_single_bit(size) || size > 8) return std::nullopt;
  return std::array{DType::UInt8, DType::UInt16, DType::Float32, DType::Float64}[std::countr_zero(size)];
}

struct Element {
  DType dtype;
  /// Given by the user, the list's type or a sibling, so never replaced by one that fits better.
  bool certain;
};

/// `usual` says that the value is proportioned like the samples, so that their element type holds for it too.
Element elementOf(const FeatureTraits& traits, const Subject& subject, std::optional<DType> told, bool usual) {
  if (told) return {*told, true};
  if (subject.isList()) return {subject.listDType(), true};
  std::optional<DTypeGuess> guess = usual && traits.element ? traits.element : ownElement(subject);
  if (!guess) guess = traits.element;
  return {guess.value_or(DTypeGuess{}).dtype, false};
}

std::optional<Reading> fitShapeFeature(const FeatureTraits& traits, const Subject& subject,
                                       const SiblingValues& values) {
  Shape shape(values.shape().begin(), values.shape().end());
  const std::uint64_t cells = elementCount(shape).value_or(0);
  if (shape.empty() || cells == 0 || subject.size() % cells != 0) return std::nullopt;
  if (!traits.siblings.own && cells < 4) return std::nullopt;
  const std::size_t each = subject.size() / cells;
  Element element =
      elementOf(traits, subject, values.dtype, traits.element && dtypeSize(traits.element->dtype) == each);
  const std::size_t unit = subject.unit(element.dtype);
  if (shape.size() == 2 && (each == 3 * unit || each == 4 * unit)) {
    shape.push_back(static_cast<std::int64_t>(each / unit));
  } else if (each != unit) {
    if (element.certain || !usualDType(each)) return std::nullopt;
    element.dtype = *usualDType(each);
  }
  const Axes axes = usualAxes(shape);
  return shapedReading(traits, subject, element.dtype, {std::move(shape), axes}, Certainty::Described);
}

ShapeGuess shapeOfPlanes(const FeatureTraits& traits, const SiblingValues& values, std::int64_t planes) {
  std::int64_t frames = 1;
  if (values.frames > 1 && planes % *values.frames == 0) {
    frames = *values.frames;
  } else if (values.channels > 1 && planes % *values.channels == 0) {
    frames = planes / *values.channels;
  }
  const std::int64_t channels = planes / frames;
  ShapeGuess guess{{*values.height, *values.width}};
  if (channels > 1 && traits.planar) {
    guess.shape.insert(guess.shape.begin(), channels);
    guess.axes = channels <= 4 || frames > 1 ? Axes::ChannelsFirst : Axes::GreyFrames;
  } else if (channels > 1 || values.channels == 1) {
    guess.shape.push_back(channels);
  } else if (frames > 1) {
    guess.axes = Axes::GreyFrames;
  }
  if (frames > 1) guess.shape.insert(guess.shape.begin(), frames);
  return guess;
}

std::optional<Reading> fitSides(const FeatureTraits& traits, const Subject& subject, const SiblingValues& values) {
  if (!givesSides(values)) return std::nullopt;
  const std::uint64_t pixels = elementCount({*values.height, *values.width}).value_or(0);
  // Very small sides divide almost any size, so they prove nothing.
  if (pixels == 0 || subject.size() % pixels != 0 || (!traits.siblings.own && pixels < 4)) return std::nullopt;
  const std::size_t each = subject.size() / pixels;
  Element element = elementOf(traits, subject, values.dtype, each == traits.pixelSize);
  if (each % subject.unit(element.dtype) != 0) {
    if (element.certain) return std::nullopt;
    element.dtype = DType::UInt8;
  }
  const std::size_t stated = std::max<std::int64_t>(0, values.channels.value_or(0));
  if (!element.certain && element.dtype == DType::UInt8 && stated != 0 && each % stated == 0 && !values.frames &&
      (each > 4 || each == 2 * stated)) {
    element.dtype = usualDType(each / stated).value_or(DType::UInt8);
  }
  const std::size_t planes = each / subject.unit(element.dtype);
  if (planes > 4 && planes != stated && pixels < kMinPictureSize) return std::nullopt;
  Reading reading =
      shapedReading(traits, subject, element.dtype, shapeOfPlanes(traits, values, static_cast<std::int64_t>(planes)),
                    Certainty::Described);
  reading.display = Display::Picture;
  return reading;
}

/// The shape that the hint's shape feature gives this value, if that has one for it and agrees with the hint.
std::optional<Shape> storedShapeOf(const FeatureHint& hint, const Subject& subject) {
  const Feature* const shapes = subject.example->find(hint.shapeKey);
  const Feature* const values = subject.example->find(subject.feature->key);
  if (shapes == nullptr || values == nullptr || shapes->count != values->count * hint.shape.size()) return std::nullopt;
  const char* const start = subject.origin != nullptr ? subject.origin : subject.stored.data();
  std::size_t before = 0;
  values->forEachString([&](Bytes value) { before += value.data() < start ? hint.shape.size() : 0; });
  const std::vector<std::int64_t> sizes = shapes->ints();
  if (before + hint.shape.size() > sizes.size()) return std::nullopt;
  const auto own = std::span(sizes).subspan(before, hint.shape.size());
  const auto agrees = [](std::int64_t said, std::int64_t size) {
    return size >= 0 && (said == kUnknownSize || said == size);
  };
  return std::ranges::equal(hint.shape, own, agrees) ? std::optional(Shape(own.begin(), own.end())) : std::nullopt;
}

Reading statedReading(const FeatureTraits& traits, const Header& header, std::size_t storedSize) {
  Reading reading{.kind = header.kind, .certainty = Certainty::Stated};
  reading.evidence = fmt::format("from the {} header", kindTitle(header.kind));
  if (!header.fault.empty()) {
    reading.problem = fmt::format("the {} is damaged or not readable: {}", kindTitle(header.kind), header.fault);
    reading.soundness = header.unsupported ? Soundness::UnknownFormat : Soundness::Broken;
  }
  if (!header.hasShape) return reading;
  reading.dtype = header.dtype;
  reading.shape.assign(header.shape().begin(), header.shape().end());
  if (const Status within = checkLimits(header.kind, header.dtype, header.shape(), storedSize); !within) {
    reading.problem = within.error().message;
    if (header.fault.empty()) reading.soundness = Soundness::TooLarge;
  }
  if (isEncodedPicture(header.kind)) {
    reading.display = Display::Picture;
    if (traits.hint && traits.hint->dtype == DType::Float32 && header.kind == Kind::Png &&
        header.dtype == DType::UInt8 && reading.shape.back() == 4) {
      reading.dtype = DType::Float32;
      reading.shape.back() = 1;
      reading.evidence += "; by features.json, each pixel's four bytes are one float32";
    }
  } else if (isEncodedSound(header.kind)) {
    reading.display = Display::Sound;
    reading.evidence += fmt::format(": {} Hz", grouped(header.sampleRate));
    if (header.sampleBits > 0) reading.evidence += fmt::format(", {} bits", header.sampleBits);
  } else {
    reading.layout.axes = usualAxes(reading.shape);
    reading.display = displayOf(reading, traits.namedPicture ? true : traits.pictureLike);
  }
  return reading;
}

}  // namespace

Display displayOf(const Reading& reading, std::optional<bool> pictureLike) {
  constexpr std::uint64_t kMinPlotted = 8;
  constexpr std::size_t kMaxCurves = 8;
  if (reading.dtype == DType::String || elementCount(reading.shape).value_or(SIZE_MAX) < kMinPlotted)
    return Display::Numbers;
  const auto geometry = reading.geometry();
  if (!geometry) return Display::Curve;
  const bool matrix = reading.shape.size() == 2;
  if (matrix && geometry->width <= kMaxCurves && (geometry->height > geometry->width || geometry->width < 8))
    return Display::Curve;
  if (std::min(geometry->height, geometry->width) < 2) return Display::HeatMap;
  const bool pixels = reading.dtype == DType::UInt8 || geometry->channels == 3;
  return pixels || pictureLike.value_or(!matrix) ? Display::Picture : Display::HeatMap;
}

Reading shapedReading(const FeatureTraits& traits, const Subject& subject, DType dtype, ShapeGuess shape,
                      Certainty certainty) {
  Reading reading{.kind = subject.isList() ? Kind::List : Kind::Raw,
                  .wrapping = subject.wrapping,
                  .dtype = dtype,
                  .shape = std::move(shape.shape),
                  .layout = {.axes = shape.axes},
                  .certainty = certainty};
  reading.display = displayOf(reading, traits.namedPicture || traits.picture ? true : traits.pictureLike);
  if (const Status within = checkLimits(reading.kind, dtype, reading.shape, 0); !within)
    reading.problem = within.error().message;
  return reading;
}

std::optional<Reading> fitHeader(const FeatureTraits& traits, const Subject& subject) {
  if (subject.isList()) return std::nullopt;
  if (const Header header = probe(subject.stored); header.kind != Kind::Unknown)
    return statedReading(traits, header, subject.stored.size());
  if (!startsLikeBase64(subject.stored)) return std::nullopt;
  const std::string start = base64Start(subject.stored, 256);
  if (sniff(start) == Kind::Unknown) return std::nullopt;
  std::string buffer;
  const auto inner = unwrap(subject.stored, Wrapping::Base64, buffer);
  const Header header = inner ? probe(*inner) : Header{};
  if (header.kind == Kind::Unknown) return std::nullopt;
  Reading reading = statedReading(traits, header, inner->size());
  reading.wrapping = Wrapping::Base64;
  return reading;
}

std::optional<Reading> fitHint(const FeatureTraits& traits, const Subject& subject) {
  if (!traits.hint || !traits.hint->dtype) return std::nullopt;
  const FeatureHint& hint = *traits.hint;
  if (!subject.isList() && hint.role != FeatureHint::Role::Tensor) return std::nullopt;
  const DType dtype = subject.isList() ? subject.listDType() : *hint.dtype;
  const bool stored = !hint.shapeKey.empty() && !subject.isList();
  Shape shape = stored ? storedShapeOf(hint, subject).value_or(hint.shape) : hint.shape;
  if (!hint.sequences.empty() && subject.isList()) shape.insert(shape.begin(), kUnknownSize);
  const std::string wanted = shapeText(shape);
  if (subject.size() % subject.unit(dtype) != 0 || !completeShape(shape, subject.size() / subject.unit(dtype))) {
    if (subject.isList() || !hint.inBytes) return std::nullopt;
    return Reading{
        .kind = Kind::Raw,
        .certainty = Certainty::Described,
        .problem = fmt::format("{} do not fit the {} {} that features.json{}", subject.sizeText(), dtypeName(dtype),
                               wanted, stored ? " and " + quoteName(hint.shapeKey) + " give" : " gives"),
        .soundness = Soundness::Broken};
  }
  const Axes axes = hint.shape.size() == 2 && shape.size() == 3 ? Axes::GreyFrames : usualAxes(shape);
  Reading reading = shapedReading(traits, subject, dtype, {std::move(shape), axes}, Certainty::Described);
  if (hint.shape.size() < 2 && reading.display == Display::Picture) reading.display = Display::HeatMap;
  reading.evidence = fmt::format("{} {} from features.json", dtypeName(*hint.dtype), shapeText(hint.shape));
  return reading;
}

std::optional<Reading> fitSiblings(const FeatureTraits& traits, const Subject& subject, std::optional<DType> dtype) {
  if (!traits.siblings.givesSize() || subject.size() == 0) return std::nullopt;
  SiblingValues values = traits.siblings.lookUp(*subject.example);
  if (dtype || subject.isList()) values.dtype = dtype;
  auto reading = fitShapeFeature(traits, subject, values);
  if (!reading) {
    values.rank = 0;
    reading = fitSides(traits, subject, values);
  }
  if (!reading) return std::nullopt;
  reading->evidence = siblingSizeText(traits.siblings, values);
  if (!subject.isList() && !values.dtype) {
    reading->evidence += fmt::format("; {} from the size and content", dtypeName(*reading->dtype));
  }
  return reading;
}

std::string siblingSizeText(const SiblingKeys& keys, const SiblingValues& values) {
  if (values.rank != 0)
    return fmt::format("{} from {}", shapeText({values.shape().begin(), values.shape().end()}), quoteName(keys.shape));
  if (!values.height || !values.width) return {};
  return fmt::format("{}×{} from {}, {}", *values.height, *values.width, quoteName(keys.height), quoteName(keys.width));
}

std::optional<DTypeGuess> ownElement(const Subject& subject) {
  constexpr std::size_t kInspectedSize = 3072;
  if (subject.wrapping != Wrapping::Base64) return guessDType({&subject.stored, 1}, kInspectedSize);
  std::string start = base64Start(subject.stored, kInspectedSize * 4);
  // Keep what the whole length is a multiple of.
  if (start.size() < subject.size()) start.resize(std::min(start.size(), (start.size() / 16 * 8) + subject.size() % 8));
  const Bytes bytes = start;
  return guessDType({&bytes, 1}, kInspectedSize);
}

bool completeShape(Shape& shape, std::uint64_t count) {
  if (const auto unknown = std::ranges::find(shape, kUnknownSize); unknown != shape.end()) {
    *unknown = 1;
    const std::uint64_t rest = elementCount(shape).value_or(0);
    *unknown = rest != 0 && count % rest == 0 ? static_cast<std::int64_t>(count / rest) : kUnknownSize;
  }
  return elementCount(shape) == count;
}

}  // namespace rs
