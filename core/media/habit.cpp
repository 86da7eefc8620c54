#include "core/media/habit.h"

#include <algorithm>

#include <absl/strings/ascii.h>

#include "core/base/text.h"
#include "core/media/decode.h"
#include "core/media/field_tree.h"
#include "core/media/fitting.h"
#include "core/media/key_words.h"
#include "core/media/wrapping.h"

namespace rs {
namespace {

using Samples = std::span<const Subject>;

constexpr std::size_t kStudiedBytes = std::size_t{4} << 20;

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
    if (sample.size() != size || arrays.size() * size > kStudiedBytes) continue;
    Array array = sample.toArray(dtype);
    if (array.size() * sample.unit(dtype) == size) arrays.push_back(std::move(array));
  }
  return arrays;
}

void learnElement(Habit& habit, Samples samples) {
  constexpr std::size_t kLookedAt = 49'152;
  std::vector<std::string> buffers(samples.size());
  std::vector<Bytes> contents;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    if (const auto bytes = unwrap(samples[i].stored, samples[i].wrapping, buffers[i])) contents.push_back(*bytes);
  }
  habit.element = guessDType(contents, kLookedAt);
  if (habit.element) habit.rivalDTypes = rivalsOf(habit.element->dtype, contents, kLookedAt);
}

/// Whether a description fits most samples; if so, learns what it leaves open.
bool learnDescribed(Habit& habit, Samples samples, std::optional<DType> dtype) {
  const auto fit = [&](const Subject& sample) {
    const auto hinted = dtype ? std::nullopt : fitHint(habit, sample);
    return hinted && hinted->dtype ? hinted : fitSiblings(habit, sample, dtype);
  };
  habit.pixelSize = commonest(samples, [&](const Subject& sample) -> std::size_t {
    const SiblingValues values = habit.siblings.lookUp(*sample.example);
    const auto pixels = elementCount({values.height.value_or(0), values.width.value_or(0)});
    return pixels > 0U ? sample.size() / *pixels : 0;
  });
  if (!mostOf(samples, [&](const Subject& sample) { return fit(sample).has_value(); })) return false;
  const Subject& first = *std::ranges::find_if(samples, [&](const Subject& sample) { return fit(sample).has_value(); });
  habit.described = fitSiblings(habit, first, dtype).has_value();
  const Reading reading = *fit(first);
  const auto geometry = reading.geometry();
  if (!geometry) return true;
  const std::vector<Array> arrays = arraysOfSize(samples, first.size(), *reading.dtype);
  if (arrays.empty()) return true;
  habit.pictureLike = looksLikePicture(arrays, *geometry);
  if (geometry->channels > 1 && !geometry->planar) {
    Geometry planar = *geometry;
    planar.planar = true;
    habit.planar = roughness(arrays, planar) < 0.8 * roughness(arrays, *geometry);
  }
  return true;
}

void learnPicture(Habit& habit, Samples samples, DType dtype) {
  const std::size_t count = habit.size / samples.front().unit(dtype);
  if (count < kSmallestPicture || count > kMaxElements) return;
  const std::vector<Array> arrays = arraysOfSize(samples, habit.size, dtype);
  if (arrays.empty()) return;
  if (std::vector<ShapeGuess> guesses = guessShapes(arrays); !guesses.empty()) {
    const RivalShapes rivals = rivalsOf(guesses, arrays);
    habit.rivalShapes = rivals.shapes;
    if (rivals.refute) return;
    habit.picture = std::move(guesses.front());
    const Geometry geometry = *geometryOf(habit.picture->shape, {.axes = habit.picture->axes});
    habit.pictureEvidence =
        fmt::format("rows of {} line up in {}", geometry.width, counted(arrays.size(), "sampled value"));
    return;
  }
  for (ShapeGuess& square : squareShapes(count)) {
    const bool plain = dtype == DType::UInt8 && isPlainColour(arrays, geometryOf(square.shape, {})->channels);
    if (!plain && !habit.namedPicture) continue;
    habit.pictureEvidence = fmt::format("{} = {}, and {}", grouped(count), shapeText(square.shape),
                                        plain ? "it is one colour" : "the key names a picture");
    // Arithmetic alone fits any other shape of that size too.
    habit.rivalShapes = {{static_cast<std::int64_t>(count)}};
    habit.picture = std::move(square);
    return;
  }
}

Habit learnNumbers(Habit habit, Samples samples, std::optional<DType> dtype) {
  const bool lists = samples.front().isList();
  habit.wrapping = samples.front().wrapping;
  habit.size = commonest(samples, &Subject::size);
  const auto usual = static_cast<std::size_t>(std::ranges::count(samples, habit.size, &Subject::size));
  habit.steadySize = usual >= 3 && usual * 4 >= samples.size() * 3;
  if (lists || dtype) {
    habit.element = DTypeGuess{lists ? samples.front().listDType() : *dtype};
  } else {
    learnElement(habit, samples);
  }
  const DType element = habit.element.value_or(DTypeGuess{}).dtype;
  habit.kind = lists ? Kind::List : Kind::Raw;
  if (learnDescribed(habit, samples, dtype)) return habit;
  const auto isMessage = [](const Subject& sample) {
    std::string buffer;
    return looksLikeMessage(unwrap(sample.stored, sample.wrapping, buffer).value_or(""));
  };
  if (!lists && !dtype && std::ranges::all_of(samples, isMessage)) {
    habit.kind = Kind::Protobuf;
    return habit;
  }
  learnPicture(habit, samples, element);
  if (!lists && !habit.picture && element == DType::UInt8) habit.kind = Kind::Unknown;
  return habit;
}

/// Ids, hashes and long words are base64 too, so it counts only if what it holds is something.
std::optional<Habit> learnBase64(const Habit& known, Samples samples, std::optional<DType> dtype) {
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
  Habit habit = learnNumbers(known, inner, dtype);
  if (habit.described && habit.size >= kSmallestPicture) return habit;
  if (!mixedCase) return std::nullopt;
  if (allText && !habit.picture) habit.kind = Kind::Text;
  // Ids with a common start make lopsided bytes, which pass for wide numbers or a message.
  if (habit.kind == Kind::Unknown || (habit.kind != Kind::Text && habit.size < 48)) return std::nullopt;
  return habit;
}

void learnStated(Habit& habit, Samples samples) {
  const auto reading = fitHeader(habit, samples.front());
  habit.stated = reading->kind;
  const auto geometry = reading->geometry();
  if (!geometry) return;
  if (isEncodedPicture(reading->kind)) {
    habit.described = mostOf(samples, [&](const Subject& sample) {
      const SiblingValues values = habit.siblings.lookUp(*sample.example);
      const auto own = fitHeader(habit, sample)->geometry();
      return own && values.height == static_cast<std::int64_t>(own->height) &&
             values.width == static_cast<std::int64_t>(own->width);
    });
    return;
  }
  if (reading->dtype == DType::UInt8 || elementCount(reading->shape) > kStudiedBytes) return;
  std::string buffer;
  const auto decoded = decode(unwrap(samples.front().stored, reading->wrapping, buffer).value_or(""));
  if (decoded) habit.pictureLike = looksLikePicture({&decoded->array, 1}, *geometry);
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

Habit habitOfKey(std::string_view key, std::span<const std::string> siblingKeys, const FeatureHints& hints) {
  Habit habit{.siblings = SiblingKeys::resolve(key, siblingKeys), .namedPicture = namesPicture(wordsOf(key))};
  if (const auto hint = hints.find(key); hint != hints.end()) habit.hint = hint->second;
  if (habit.hint && habit.hint->zlib) habit.compression = Wrapping::Zlib;
  return habit;
}

namespace {

Habit learnUncompressed(Habit habit, Samples samples, std::optional<DType> dtype) {
  if (samples.empty()) return habit;
  const bool lists = mostOf(samples, &Subject::isList);
  std::vector<Subject> stated;
  std::vector<Subject> rest;
  for (const Subject& sample : samples) {
    if (sample.isList() == lists) (!dtype && fitHeader(habit, sample) ? stated : rest).push_back(sample);
  }
  if (stated.size() >= rest.size()) {
    learnStated(habit, stated);
    return habit;
  }
  if (lists || !mostOf(rest, [](const Subject& sample) { return startsAsText(sample.stored); })) {
    return learnNumbers(std::move(habit), rest, dtype);
  }
  if (habit.hint && habit.hint->role == FeatureHint::Role::Text && !dtype) {
    habit.kind = Kind::Text;
    return habit;
  }
  if (auto wrapped = learnBase64(habit, rest, dtype)) return std::move(*wrapped);
  // The pixels of a dull picture can all be letters.
  const auto isPixels = [&](const Subject& sample) {
    return sample.size() >= kSmallestPicture && fitSiblings(habit, sample).has_value();
  };
  if (dtype || (habit.namedPicture && std::ranges::all_of(rest, isPixels))) return learnNumbers(habit, rest, dtype);
  habit.kind = Kind::Text;
  return habit;
}

}  // namespace

Habit learn(Habit habit, Samples samples, std::optional<DType> dtype) {
  if (samples.empty()) return habit;
  if (!habit.hint && habit.compression == Wrapping::None) {
    const auto compressionOf = [](const Subject& sample) {
      return static_cast<std::size_t>(compressionOfValue(sample.stored));
    };
    habit.compression = static_cast<Wrapping>(commonest(samples, compressionOf));
  }
  if (habit.compression == Wrapping::None) return learnUncompressed(std::move(habit), samples, dtype);
  std::vector<std::string> contents(samples.size());
  std::vector<Subject> inner;
  for (std::size_t i = 0, bytes = 0; i < samples.size() && bytes < 2 * kStudiedBytes; bytes += contents[i++].size()) {
    if (unwrap(samples[i].stored, habit.compression, contents[i]) && !contents[i].empty())
      inner.push_back(samples[i].inflatedTo(contents[i]));
  }
  return learnUncompressed(std::move(habit), inner, dtype);
}

bool isBlank(const Feature& feature, Bytes value) {
  // Whole pixels and elements of nearly any size fit in this.
  constexpr std::size_t kPeriod = 24;
  const Bytes bytes = feature.type == FeatureType::Binary ? value : feature.run;
  return bytes.size() >= 2 * kPeriod && bytes.substr(kPeriod) == bytes.substr(0, bytes.size() - kPeriod);
}

}  // namespace rs
