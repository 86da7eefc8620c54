#include "core/repair/mends.h"

#include <charconv>
#include <deque>

#include <absl/strings/ascii.h>
#include <stb/stb_image_write.h>

#include "core/example/example_edit.h"
#include "core/media/codecs/probe.h"
#include "core/media/infer/feature_traits.h"
#include "core/media/render/render.h"

namespace rs {
namespace {

/// Only a record with one value under the key says which of them its other features are about.
const Feature* soleValue(const Draft& draft, Bytes key) {
  const Feature* feature = draft.example().find(key);
  return feature != nullptr && feature->type == FeatureType::Binary && feature->count == 1 ? feature : nullptr;
}

/// Does nothing unless the record has the key.
bool restate(Draft& draft, const std::string& key, const Values& values) {
  const Feature* feature = key.empty() ? nullptr : draft.example().find(key);
  const auto cast = feature != nullptr ? castValues(values, feature->type, false) : std::nullopt;
  if (cast) draft.set(key, *cast);
  return cast.has_value();
}

/// Raw bytes have no size of their own to go by.
bool mendSize(Draft& draft, Bytes key, const Readings& readings) {
  const Feature* feature = soleValue(draft, key);
  const Header header = feature != nullptr ? probe(feature->stringAt(0)) : Header();
  if (!header.hasShape || !header.fault.empty()) return false;
  const SiblingKeys siblings = readings.traitsOf(draft.example(), *feature).siblings;
  const auto geometry =
      geometryOf(header.shape(), {isEncodedPicture(header.kind) ? Axes::ChannelsLast : usualAxes(header.shape())});
  const std::size_t before = draft.edits();
  restate(draft, siblings.shape, Values(header.shape().begin(), header.shape().end()));
  if (geometry) {
    restate(draft, siblings.height, {static_cast<std::int64_t>(geometry->height)});
    restate(draft, siblings.width, {static_cast<std::int64_t>(geometry->width)});
    if (draft.edits() == before) restate(draft, siblings.channels, {static_cast<std::int64_t>(geometry->channels)});
  }
  // An earlier step may have mended it already.
  feature = soleValue(draft, key);
  return draft.edits() > before || (before > 0 && readings.read(draft.example(), *feature).problem.empty());
}

bool mendFormat(Draft& draft, Bytes key, const Readings& readings) {
  const Feature* feature = soleValue(draft, key);
  const Kind kind = feature != nullptr ? sniff(feature->stringAt(0)) : Kind::Unknown;
  if (!isEncodedPicture(kind)) return false;
  const std::string formatKey = readings.traitsOf(draft.example(), *feature).siblings.format;
  const Feature* declared = soleValue(draft, formatKey);
  if (declared == nullptr) return false;
  // It keeps its style: "JPEG", ".png", "image/png".
  const Bytes before = declared->stringAt(0);
  std::string name(kindName(kind));
  if (std::ranges::none_of(before, absl::ascii_islower)) absl::AsciiStrToUpper(&name);
  return restate(draft, formatKey, {Bytes(name.insert(0, before.substr(0, before.find_last_of("./") + 1)))});
}

/// Text that spells exactly one number counts as that number, and an integer as its digits.
bool mendType(Draft& draft, Bytes key, FeatureType usual) {
  const Feature* feature = draft.example().find(key);
  if (feature == nullptr) return false;
  Values values = valuesIn(*feature);
  std::deque<std::string> digits;
  for (Scalar& value : values) {
    const auto* text = std::get_if<Bytes>(&value);
    if (text == nullptr && usual == FeatureType::Binary && wholeOf(value))
      value = Bytes(digits.emplace_back(exactText(value)));
    if (text == nullptr) continue;
    std::int64_t whole = 0;
    float real = 0;
    std::from_chars(text->begin(), text->end(), whole);
    std::from_chars(text->begin(), text->end(), real);
    value = exactText(whole) == *text ? Scalar(whole) : exactText(real) == *text ? real : Scalar();
  }
  const auto cast = castValues(values, usual, false);
  if (cast) draft.set(key, *cast);
  return cast.has_value();
}

/// A grey or CMYK picture becomes RGB, in its own format.
bool mendColours(Draft& draft, const std::string& key, const Readings& readings) {
  constexpr int kJpegQuality = 98;
  const Feature* feature = soleValue(draft, key);
  const Header header = feature != nullptr ? probe(feature->stringAt(0)) : Header();
  if ((header.kind != Kind::Jpeg && header.kind != Kind::Png) || header.dtype != DType::UInt8 ||
      (header.storedChannels != 1 && !header.cmyk))
    return false;
  const auto decoded = decode(feature->stringAt(0));
  const auto bitmap = decoded.and_then([](const Decoded& values) { return render(values); });
  if (!bitmap || !decoded->complaint.empty()) return false;
  std::string pixels;
  for (std::size_t at = 0; at < bitmap->rgba.size(); at += 4)
    pixels.append(reinterpret_cast<const char*>(&bitmap->rgba[at]), 3);
  Array encoded{.dtype = DType::String, .strings = {""}};
  const auto append = [](void* out, void* data, int size) {
    static_cast<std::string*>(out)->append(static_cast<char*>(data), size);
  };
  const auto width = static_cast<int>(bitmap->width);
  const auto height = static_cast<int>(bitmap->height);
  if ((header.kind == Kind::Jpeg
           ? stbi_write_jpg_to_func(append, encoded.strings.data(), width, height, 3, pixels.data(), kJpegQuality)
           : stbi_write_png_to_func(append, encoded.strings.data(), width, height, 3, pixels.data(), 0)) == 0)
    return false;
  const std::string channels = readings.traitsOf(draft.example(), *feature).siblings.channels;
  draft.set(key, encoded);
  restate(draft, channels, {std::int64_t{3}});
  return true;
}

}  // namespace

Mend mendFor(const Finding& finding, const Profile& profile, const Readings& readings,
             std::span<const Example> samples) {
  const std::string key = finding.feature.value_or("");
  const FeatureProfile* feature = profile.find(key);
  const auto* usual = feature != nullptr ? feature->encodings.commonest() : nullptr;
  if (finding.rule == Rule::BadBox) return boxMend(key, readings, samples);
  if (finding.rule == Rule::SizeMismatch) return [=](Draft& draft) { return mendSize(draft, key, readings); };
  if (finding.rule == Rule::WrongFormat) return [=](Draft& draft) { return mendFormat(draft, key, readings); };
  if (finding.rule == Rule::MixedType && feature != nullptr)
    return [=, type = feature->commonestType()](Draft& draft) { return mendType(draft, key, type); };
  if (finding.rule == Rule::OddShape && usual != nullptr && usual->first.channels == 3)
    return [=](Draft& draft) { return mendColours(draft, key, readings); };
  return [key, wrong = finding.misspelling](Draft& draft) {
    if (!wrong || (draft.example().find(*wrong) == nullptr && draft.example().findList(*wrong) == nullptr))
      return false;
    draft.replace(withKeyRenamed(draft.record().payload, *wrong, key));
    return true;
  };
}

}  // namespace rs
