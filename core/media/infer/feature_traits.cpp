#include "core/media/infer/feature_traits.h"

#include <algorithm>

#include <absl/strings/ascii.h>

#include "core/base/text.h"
#include "core/media/codecs/decode.h"
#include "core/media/codecs/field_tree.h"
#include "core/media/codecs/wrapping.h"
#include "core/media/infer/fitting.h"
#include "core/media/infer/key_words.h"

namespace rs {
namespace {

using Samples = std::span<const Subject>;

constexpr std::size_t kInspectedBytes = std::size_t{4} << 20;

template <class Test>
bool mostOf(Samples samples, Test test) {
  return static_cast<std::size_t>(std::ranges::count_if(samples, test)) * 2 > samples.size();
}

/// Of equally common values, the first.
template <class Measure>
std::size_t commonest(Samples samples, Measure measure) {
  std::vector<std::size_t> values;
  std::ranges::transform(samples, std::back_inserter(values), measure);
  return *std::ranges::max_element(values, {}, [&](std::size_t value) { return std::ranges::count(values, value); });
}

std::vector<Array> arraysOfSize(Samples samples, std::size_t size, DType dtype) {
  std::vector<Array> arrays;
  for (const Subject& sample : samples) {
    if (sample.size() != size || arrays.size() * size > kInspectedBytes) continue;
    Array array = sample.toArray(dtype);
    if (array.size() * sample.unit(dtype) == size) arrays.push_back(std::move(array));
  }
  return arrays;
}

void learnElement(FeatureTraits& traits, Samples samples) {
  constexpr std::size_t kInspectedSize = 49'152;
  std::vector<std::string> buffers(samples.size());
  std::vector<Bytes> contents;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    if (const auto bytes = unwrap(samples[i].stored, samples[i].wrapping, buffers[i])) contents.push_back(*bytes);
  }
  traits.element = guessDType(contents, kInspectedSize);
  if (traits.element) traits.otherDTypes = alternativesTo(traits.element->dtype, contents, kInspectedSize);
}

/// Whether a description fits most samples; if so, learns what it leaves open.
bool learnDescribed(FeatureTraits& traits, Samples samples, std::optional<DType> dtype) {
  const auto fit = [&](const Subject& sample) {
    const auto hinted = dtype ? std::nullopt : fitHint(traits, sample);
    return hinted && hinted->dtype ? hinted : fitSiblings(traits, sample, dtype);
  };
  traits.pixelSize = commonest(samples, [&](const Subject& sample) -> std::size_t {
    const SiblingValues values = traits.siblings.lookUp(*sample.example);
    const auto pixels = elementCount({values.height.value_or(0), values.width.value_or(0)});
    return pixels > 0U ? sample.size() / *pixels : 0;
  });
  if (!mostOf(samples, [&](const Subject& sample) { return fit(sample).has_value(); })) return false;
  const Subject& first = *std::ranges::find_if(samples, [&](const Subject& sample) { return fit(sample).has_value(); });
  traits.described = fitSiblings(traits, first, dtype).has_value();
  const Reading reading = *fit(first);
  const auto geometry = reading.geometry();
  if (!geometry) return true;
  const std::vector<Array> arrays = arraysOfSize(samples, first.size(), *reading.dtype);
  if (arrays.empty()) return true;
  traits.pictureLike = looksLikePicture(arrays, *geometry);
  if (geometry->channels > 1 && !geometry->planar) {
    Geometry planar = *geometry;
    planar.planar = true;
    traits.planar = roughness(arrays, planar) < 0.8 * roughness(arrays, *geometry);
  }
  return true;
}

void learnPicture(FeatureTraits& traits, Samples samples, DType dtype) {
  const std::size_t count = traits.size / samples.front().unit(dtype);
  if (count < kMinPictureSize || count > kMaxElements) return;
  const std::vector<Array> arrays = arraysOfSize(samples, traits.size, dtype);
  if (arrays.empty()) return;
  if (std::vector<ShapeGuess> guesses = guessShapes(arrays); !guesses.empty()) {
    const AlternativeShapes others = alternativesTo(guesses, arrays);
    traits.otherShapes = others.shapes;
    if (others.refute) return;
    traits.picture = std::move(guesses.front());
    const Geometry geometry = *geometryOf(traits.picture->shape, {.axes = traits.picture->axes});
    traits.pictureEvidence =
        fmt::format("rows of {} line up in {}", geometry.width, counted(arrays.size(), "sampled value"));
    return;
  }
  for (ShapeGuess& square : squareShapes(count)) {
    const bool plain = dtype == DType::UInt8 && isPlainColour(arrays, geometryOf(square.shape, {})->channels);
    if (!plain && !traits.namedPicture) continue;
    traits.pictureEvidence = fmt::format("{} = {}, and {}", grouped(count), shapeText(square.shape),
                                         plain ? "it is one colour" : "the key names a picture");
    // Arithmetic alone fits any other shape of that size too.
    traits.otherShapes = {{static_cast<std::int64_t>(count)}};
    traits.picture = std::move(square);
    return;
  }
}

FeatureTraits learnNumbers(FeatureTraits traits, Samples samples, std::optional<DType> dtype) {
  const bool lists = samples.front().isList();
  traits.wrapping = samples.front().wrapping;
  traits.size = commonest(samples, &Subject::size);
  const auto usual = static_cast<std::size_t>(std::ranges::count(samples, traits.size, &Subject::size));
  traits.steadySize = usual >= 3 && usual * 4 >= samples.size() * 3;
  if (lists || dtype) {
    traits.element = DTypeGuess{lists ? samples.front().listDType() : *dtype};
  } else {
    learnElement(traits, samples);
  }
  const DType element = traits.element.value_or(DTypeGuess{}).dtype;
  traits.kind = lists ? Kind::List : Kind::Raw;
  if (learnDescribed(traits, samples, dtype)) return traits;
  const auto isMessage = [](const Subject& sample) {
    std::string buffer;
    return looksLikeMessage(unwrap(sample.stored, sample.wrapping, buffer).value_or(""));
  };
  if (!lists && !dtype && std::ranges::all_of(samples, isMessage)) {
    traits.kind = Kind::Protobuf;
    return traits;
  }
  learnPicture(traits, samples, element);
  if (!lists && !traits.picture && element == DType::UInt8) traits.kind = Kind::Unknown;
  return traits;
}

/// Ids, hashes and long words are valid base64 too, so it counts only if the decoded bytes are recognisable.
std::optional<FeatureTraits> learnBase64(const FeatureTraits& known, Samples samples, std::optional<DType> dtype) {
  std::vector<Subject> inner;
  bool allText = true;
  bool mixedCase = false;
  for (const Subject& sample : samples) {
    std::string buffer;
    if (!startsLikeBase64(sample.stored) || !unwrap(sample.stored, Wrapping::Base64, buffer)) continue;
    inner.push_back(sample.wrappedIn(Wrapping::Base64));
    allText &= isText(buffer);
    mixedCase |= std::ranges::any_of(sample.stored, absl::ascii_islower) &&
                 std::ranges::any_of(sample.stored, absl::ascii_isupper);
  }
  if (inner.size() * 4 < samples.size() * 3) return std::nullopt;
  FeatureTraits traits = learnNumbers(known, inner, dtype);
  if (traits.described && traits.size >= kMinPictureSize) return traits;
  if (!mixedCase) return std::nullopt;
  if (allText && !traits.picture) traits.kind = Kind::Text;
  // Ids with a common prefix decode to skewed bytes, which can be mistaken for wide numbers or a message.
  if (traits.kind == Kind::Unknown || (traits.kind != Kind::Text && traits.size < 48)) return std::nullopt;
  return traits;
}

void learnStated(FeatureTraits& traits, Samples samples) {
  const auto reading = fitHeader(traits, samples.front());
  traits.stated = reading->kind;
  const auto geometry = reading->geometry();
  if (!geometry) return;
  if (isEncodedPicture(reading->kind)) {
    traits.described = mostOf(samples, [&](const Subject& sample) {
      const SiblingValues values = traits.siblings.lookUp(*sample.example);
      const auto own = fitHeader(traits, sample)->geometry();
      return own && values.height == static_cast<std::int64_t>(own->height) &&
             values.width == static_cast<std::int64_t>(own->width);
    });
    return;
  }
  if (reading->dtype == DType::UInt8 || elementCount(reading->shape) > kInspectedBytes) return;
  std::string buffer;
  const auto decoded = decode(unwrap(samples.front().stored, reading->wrapping, buffer).value_or(""));
  if (decoded) traits.pictureLike = looksLikePicture({&decoded->array, 1}, *geometry);
}

FeatureTraits learnUncompressed(FeatureTraits traits, Samples samples, std::optional<DType> dtype) {
  if (samples.empty()) return traits;
  const bool lists = mostOf(samples, &Subject::isList);
  std::vector<Subject> stated;
  std::vector<Subject> rest;
  for (const Subject& sample : samples) {
    if (sample.isList() == lists) (!dtype && fitHeader(traits, sample) ? stated : rest).push_back(sample);
  }
  if (stated.size() >= rest.size()) {
    learnStated(traits, stated);
    return traits;
  }
  if (lists || !mostOf(rest, [](const Subject& sample) { return startsAsText(sample.stored); }))
    return learnNumbers(std::move(traits), rest, dtype);
  if (traits.hint && traits.hint->role == FeatureHint::Role::Text && !dtype) {
    traits.kind = Kind::Text;
    return traits;
  }
  if (auto wrapped = learnBase64(traits, rest, dtype)) return std::move(*wrapped);
  // The pixels of a low-contrast picture can all be printable characters.
  const auto isPixels = [&](const Subject& sample) {
    return sample.size() >= kMinPictureSize && fitSiblings(traits, sample).has_value();
  };
  if (dtype || (traits.namedPicture && std::ranges::all_of(rest, isPixels))) return learnNumbers(traits, rest, dtype);
  traits.kind = Kind::Text;
  return traits;
}

}  // namespace

std::size_t Subject::size() const {
  if (isList()) return feature->count;
  if (wrapping == Wrapping::Base64) return base64Size(stored);
  std::string buffer;
  return unwrap(stored, wrapping, buffer).value_or("").size();
}

std::string Subject::sizeText() const {
  return counted(size(), isList() ? "value" : "byte");
}

Array Subject::toArray(DType dtype) const {
  if (isList()) return feature->toArray();
  std::string buffer;
  return {.dtype = dtype, .data = std::string(unwrap(stored, wrapping, buffer).value_or(""))};
}

bool startsAsText(Bytes bytes) {
  std::size_t end = std::min<std::size_t>(bytes.size(), 4096);
  for (int more = 0; more < 3 && end < bytes.size() && (bytes[end] & 0xC0) == 0x80; ++more) ++end;
  return isText(bytes.substr(0, end));
}

FeatureTraits traitsOfKey(std::string_view key, std::span<const std::string> siblingKeys, const FeatureHints& hints) {
  FeatureTraits traits{.siblings = SiblingKeys::resolve(key, siblingKeys), .namedPicture = namesPicture(wordsOf(key))};
  if (const auto hint = hints.find(key); hint != hints.end()) traits.hint = hint->second;
  if (traits.hint && traits.hint->zlib) traits.compression = Wrapping::Zlib;
  return traits;
}

FeatureTraits learn(FeatureTraits traits, Samples samples, std::optional<DType> dtype) {
  if (samples.empty()) return traits;
  if (!traits.hint && traits.compression == Wrapping::None) {
    const auto compressionOf = [](const Subject& sample) {
      return static_cast<std::size_t>(compressionOfValue(sample.stored));
    };
    traits.compression = static_cast<Wrapping>(commonest(samples, compressionOf));
  }
  if (traits.compression == Wrapping::None) return learnUncompressed(std::move(traits), samples, dtype);
  std::vector<std::string> contents(samples.size());
  std::vector<Subject> inner;
  for (std::size_t i = 0, bytes = 0; i < samples.size() && bytes < 2 * kInspectedBytes; bytes += contents[i++].size()) {
    if (unwrap(samples[i].stored, traits.compression, contents[i]) && !contents[i].empty())
      inner.push_back(samples[i].inflatedTo(contents[i]));
  }
  return learnUncompressed(std::move(traits), inner, dtype);
}

bool isBlank(const Feature& feature, Bytes value) {
  // Whole pixels and elements of nearly any size fit in this.
  constexpr std::size_t kPeriod = 24;
  const Bytes bytes = feature.type == FeatureType::Binary ? value : feature.run;
  return bytes.size() >= 2 * kPeriod && bytes.substr(kPeriod) == bytes.substr(0, bytes.size() - kPeriod);
}

}  // namespace rs
