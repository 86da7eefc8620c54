#include "core/media/infer/siblings.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>

#include "core/base/hash.h"
#include "core/base/text.h"
#include "core/media/infer/key_words.h"

namespace rs {
namespace {

using SiblingRole = std::string SiblingKeys::*;

/// Takes the words that name a role off the end of `words`. Null if there are none.
SiblingRole takeRole(Words& words) {
  if (words.empty()) return nullptr;
  const std::string last = words.back();
  words.pop_back();
  const bool counts = !words.empty() && isOneOf(words.back(), {"num", "n", "nb"});
  if (counts) words.pop_back();
  if (isOneOf(last, {"height", "h", "rows", "nrows"})) return &SiblingKeys::height;
  if (isOneOf(last, {"width", "w", "cols", "ncols", "columns"})) return &SiblingKeys::width;
  if (isOneOf(last, {"channels", "channel", "nchannels", "depth", "c", "bands"})) return &SiblingKeys::channels;
  if (isOneOf(last, {"nframes", "slices"}) || (counts && last == "frames")) return &SiblingKeys::frames;
  if (isOneOf(last, {"shape", "dims", "dimensions", "size"})) return &SiblingKeys::shape;
  if (isOneOf(last, {"format", "fmt"})) return &SiblingKeys::format;
  if (last == "dtype") return &SiblingKeys::dtype;
  return nullptr;
}

/// What is left of a key without the words that only say "the bytes of".
Words stemOf(Words words) {
  std::erase_if(words, [](const std::string& word) {
    return isOneOf(word, {"encoded", "raw", "data", "bytes", "pixels", "content", "value", "values", "buffer", "string",
                          "floats", "jpeg", "jpg", "png"});
  });
  return words;
}

constexpr std::size_t kOwnStem = SIZE_MAX;

/// How likely a sibling with this stem is to describe the feature; 0 if it describes another.
std::size_t closeness(const Words& sibling, const Words& feature) {
  if (sibling.empty()) return 2;
  if (sibling == feature) return kOwnStem;
  if (sibling.size() < feature.size() && std::equal(sibling.begin(), sibling.end(), feature.begin()))
    return 2 + sibling.size();
  return sibling.back() == "image" && sibling.size() == 1 ? 1 : 0;
}

std::optional<std::int64_t> wholeNumber(float value) {
  if (value != std::floor(value) || std::abs(value) > 1e9F) return std::nullopt;
  return static_cast<std::int64_t>(value);
}

[[gnu::always_inline]] inline std::optional<std::int64_t> sizeIn(const Feature* feature) {
  if (feature == nullptr || feature->count != 1) return std::nullopt;
  if (feature->type == FeatureType::Int64) return feature->onlyInt();
  std::optional<std::int64_t> size;
  feature->forEachFloat([&](float value, Bytes) { size = wholeNumber(value); });
  feature->forEachString([&](Bytes text) {
    std::int64_t number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error == std::errc{} && end == text.data() + text.size()) size = number;
  });
  return size;
}

void readShapeFeature(const Feature& feature, SiblingValues& values) {
  if (feature.count > kMaxRank) return;
  const auto add = [&](std::int64_t size) { values.sizes[values.rank++] = size; };
  feature.forEachInt([&](std::int64_t size, Bytes) { add(size); });
  feature.forEachFloat([&](float size, Bytes) { add(wholeNumber(size).value_or(kUnknownSize)); });
  // A shape saved with tobytes(): int64 if the second word is zero, as no size is.
  const Bytes packed = feature.count == 1 ? feature.stringAt(0) : Bytes();
  if (packed.size() < 8 || packed[3] != 0) return;
  const std::size_t size = load<std::int32_t>(&packed[4]) == 0 ? 8 : 4;
  if (packed.size() % size != 0 || packed.size() / size > kMaxRank) return;
  for (std::size_t at = 0; at < packed.size(); at += size) add(load<std::int32_t>(&packed[at]));
}

}  // namespace

bool SiblingKeys::couldBe(std::string_view key) {
  Words words = wordsOf(key);
  return takeRole(words) != nullptr;
}

SiblingKeys SiblingKeys::resolve(std::string_view key, std::span<const std::string> keys) {
  const Words stem = stemOf(wordsOf(key));
  SiblingKeys found;
  std::map<const std::string*, std::size_t> best;
  const auto bestOf = [&](SiblingRole role) -> std::size_t& { return best[&(found.*role)]; };
  for (const std::string& other : keys) {
    Words words = wordsOf(other);
    const bool vague = !words.empty() && (words.back().size() == 1 || words.back() == "size");
    const SiblingRole role = takeRole(words);
    if (role == nullptr || other == key) continue;
    const std::size_t close = closeness(stemOf(std::move(words)), stem);
    if (close == 0 || close < bestOf(role) || (close == bestOf(role) && vague)) continue;
    bestOf(role) = close;
    found.*role = other;
  }
  const std::size_t ofSides = std::min(bestOf(&SiblingKeys::height), bestOf(&SiblingKeys::width));
  const std::size_t ofShape = bestOf(&SiblingKeys::shape);
  if (ofShape < ofSides) found.shape.clear();
  found.own = std::max(ofSides, ofShape) == kOwnStem;
  return found;
}

std::uint64_t SiblingKeys::fingerprint(const Example& example) const {
  std::uint64_t hash = 0;
  for (const std::string* key : {&height, &width, &channels, &frames, &shape, &dtype}) {
    if (key->empty()) continue;
    const Feature* feature = example.find(*key);
    hash = combineHashes(hash, feature != nullptr ? hashOf(feature->span) : 0);
  }
  return hash;
}

SiblingValues SiblingKeys::lookUp(const Example& example) const {
  const auto find = [&](const std::string& key) { return key.empty() ? nullptr : example.find(key); };
  SiblingValues values{.height = sizeIn(find(height)),
                       .width = sizeIn(find(width)),
                       .channels = sizeIn(find(channels)),
                       .frames = sizeIn(find(frames))};
  if (const Feature* feature = find(shape)) readShapeFeature(*feature, values);
  // One number called "size" is as likely a count of bytes, or a side, as a shape.
  if (values.rank == 1 && shape.ends_with("ize")) values.rank = 0;

  if (const Feature* feature = find(dtype)) values.dtype = dtypeNamed(feature->stringAt(0));
  if (values.dtype == DType::String) values.dtype.reset();
  return values;
}

}  // namespace rs
