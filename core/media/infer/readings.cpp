#include "core/media/infer/readings.h"

#include <algorithm>
#include <set>
#include <tuple>

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include "core/base/text.h"
#include "core/media/codecs/probe.h"
#include "core/media/codecs/wrapping.h"
#include "core/media/infer/alternatives.h"
#include "core/media/infer/feature_traits.h"
#include "core/media/infer/key_words.h"

namespace rs {
namespace {

constexpr std::size_t kMaxSampledValues = 32;
/// Of one record, so that a long list does not crowd out the other records.
constexpr std::size_t kMaxValuesOfRecord = 4;

Subject subjectOf(const Example& example, const Feature& feature, std::size_t index) {
  return {&example, &feature, feature.stringAt(index)};
}

std::vector<std::string> siblingKeysOf(std::span<const Example> examples) {
  absl::flat_hash_set<std::string_view> keys;
  for (const Example& example : examples) {
    for (const Feature& feature : example.features()) keys.insert(feature.key);
  }
  std::vector<std::string> siblings;
  for (const std::string_view key : keys) {
    if (SiblingKeys::couldBe(key)) siblings.emplace_back(key);
  }
  std::ranges::sort(siblings);
  return siblings;
}

/// Skips blank values if others of their size are more informative, and keeps values from all over the dataset.
std::vector<Subject> tellingOf(std::vector<Subject> values) {
  const auto blank = [](const Subject& each) { return isBlank(*each.feature, each.stored); };
  if (std::ranges::any_of(values, blank)) {
    std::set<std::size_t> tellingSizes;
    for (const Subject& each : values) {
      if (!blank(each)) tellingSizes.insert(each.size());
    }
    std::erase_if(values, [&](const Subject& each) { return blank(each) && tellingSizes.contains(each.size()); });
  }
  if (values.size() <= kMaxSampledValues) return values;
  std::vector<Subject> spread;
  for (std::size_t i = 0; i < kMaxSampledValues; ++i) spread.push_back(values[i * values.size() / kMaxSampledValues]);
  return spread;
}

/// Calls `use` with each feature of the samples, and the first steps of each list.
template <class Use>
void forEachSampled(std::span<const Example> samples, Use use) {
  for (const Example& example : samples) {
    for (const Feature& feature : example.features()) use(example, feature);
    for (const FeatureList& list : example.featureLists()) {
      for (const Feature& step : list.steps.first(std::min(list.steps.size(), kMaxValuesOfRecord))) use(example, step);
    }
  }
}

/// For a key that no sample had.
FeatureTraits traitsOfUnsampledKey(const Example& example, const Feature& feature) {
  return needsInference(feature) ? traitsOfKey(feature.key, siblingKeysOf({&example, 1}), {}) : FeatureTraits{};
}

bool knowsNothingOf(const FeatureTraits& traits, const Subject& subject, const View* view) {
  if (view != nullptr) return !subject.isList() && (!traits.element || traits.element->dtype != view->dtype);
  if (traits.kind == Kind::Text || traits.kind == Kind::Protobuf) return false;
  // Where the samples were signals, a value that alone looks like a picture most likely does so by chance.
  const bool couldBePicture = traits.picture || traits.described || traits.namedPicture || traits.kind == Kind::Unknown;
  return !traits.element ||
         (couldBePicture &&
          subject.wrappedIn(traits.compression != Wrapping::None ? traits.compression : traits.wrapping).size() !=
              traits.size);
}

/// Text, and lists of plain numbers: each value is read the same with nothing known of its key.
bool readsWithoutSample(const FeatureTraits& traits) {
  return (traits.kind == Kind::Text || traits.kind == Kind::List) && !traits.picture && !traits.described &&
         traits.compression == Wrapping::None;
}

/// All that decides a value's kind, dtype and shape. Evidence and rivals only comment on them.
auto decisionsIn(const FeatureTraits& traits) {
  const SiblingKeys& keys = traits.siblings;
  const bool sized = !readsWithoutSample(traits);
  return std::tuple(
      std::tie(keys.height, keys.width, keys.channels, keys.frames, keys.shape, keys.format, keys.dtype, keys.own),
      std::tie(traits.compression, traits.stated, traits.kind, traits.wrapping, traits.described, traits.pixelSize,
               traits.planar, traits.pictureLike),
      traits.hint.has_value(), traits.element ? std::optional(traits.element->dtype) : std::nullopt,
      traits.picture ? std::optional(std::pair(traits.picture->shape, traits.picture->axes)) : std::nullopt,
      sized ? traits.size : 0, sized && traits.steadySize);
}

}  // namespace

Feature onlyString(const Feature& feature, Bytes value) {
  Feature single = feature;
  single.count = 1;
  single.run = value;
  return single;
}

bool needsInference(const Feature& feature) {
  constexpr std::size_t kLongText = 256;
  if (feature.type != FeatureType::Binary) return feature.count >= kMinPictureSize;
  bool needs = false;
  feature.forEachString([&](Bytes value) {
    needs = needs ||
            (sniff(value) == Kind::Unknown && (value.size() >= kLongText || startsLikeBase64(value) || !isText(value)));
  });
  return needs;
}

bool tellTooLittle(std::span<const Example> samples) {
  constexpr std::size_t kMinNonBlank = 8;
  // Of each key that has long values: how many are blank, and how many are not.
  absl::flat_hash_map<std::string_view, std::array<std::size_t, 2>> counts;
  forEachSampled(samples, [&](const Example&, const Feature& feature) {
    if (feature.lists.size() >= kMinPictureSize) ++counts[feature.key][isBlank(feature, feature.stringAt(0)) ? 0 : 1];
  });
  return std::ranges::any_of(counts,
                             [](const auto& each) { return each.second[0] > 0 && each.second[1] < kMinNonBlank; });
}

Readings::Readings() : traitsByKey_(std::make_shared<TraitsByKey>()), views_(std::make_shared<Views>()) {}

Readings Readings::infer(std::span<const Example> samples, const FeatureHints& hints,
                         std::span<const std::string> only) {
  absl::flat_hash_map<std::string_view, std::vector<Subject>> subjects;
  const auto collect = [&](const Example& example, const Feature& feature) {
    if (!only.empty() && std::ranges::find(only, feature.key) == only.end()) return;
    std::vector<Subject>& values = subjects[feature.key];
    const std::size_t count =
        std::min<std::size_t>(feature.count, feature.type == FeatureType::Binary ? kMaxValuesOfRecord : 1);
    // A short list of numbers is read the same way however many are sampled.
    if (feature.type != FeatureType::Binary && feature.count == 1 && values.size() >= kMaxValuesOfRecord &&
        values.back().size() == 1)
      return;
    for (std::size_t index = 0; index < count; ++index) {
      if (const Subject subject = subjectOf(example, feature, index); subject.size() != 0) values.push_back(subject);
    }
  };
  forEachSampled(samples, collect);
  const std::vector<std::string> siblingKeys = siblingKeysOf(samples);
  const FeatureHints stored = storedHints(hints);
  TraitsByKey traitsByKey;
  for (const auto& [key, values] : subjects)
    traitsByKey.emplace(key, learn(traitsOfKey(key, siblingKeys, stored), tellingOf(values)));
  for (const auto& [key, hint] : stored) traitsByKey.try_emplace(key, traitsOfKey(key, siblingKeys, stored));
  Readings readings;
  readings.traitsByKey_ = std::make_shared<TraitsByKey>(std::move(traitsByKey));
  return readings;
}

Readings Readings::with(std::string_view key, const std::optional<View>& view) const {
  Views views = *views_;
  views.erase(std::string(key));
  if (view) views.emplace(key, *view);
  Readings changed = *this;
  changed.views_ = std::make_shared<Views>(std::move(views));
  return changed;
}

Readings Readings::with(VocabularyPtr vocabulary) const {
  Readings changed = *this;
  changed.vocabulary_ = std::move(vocabulary);
  return changed;
}

std::optional<std::string> Readings::textOfIds(const Feature& feature) const {
  if (!vocabulary_ || feature.type != FeatureType::Int64 || !namesTokens(wordsOf(feature.key))) return std::nullopt;
  return vocabulary_->text(feature.ints());
}

FeatureTraits Readings::traitsOf(const Example& example, const Feature& feature) const {
  const auto known = traitsByKey_->find(feature.key);
  return known == traitsByKey_->end() ? traitsOfUnsampledKey(example, feature) : known->second;
}

const FeatureHint* Readings::hintOf(std::string_view key) const {
  const auto known = traitsByKey_->find(key);
  return known != traitsByKey_->end() && known->second.hint ? &*known->second.hint : nullptr;
}

std::size_t Readings::keyCount() const {
  return traitsByKey_->size();
}

bool Readings::isCompressed(std::string_view key) const {
  const auto known = traitsByKey_->find(key);
  return known != traitsByKey_->end() && known->second.compression != Wrapping::None;
}

Reading Readings::readValue(const Example& example, const Feature& feature, std::size_t index, bool closely) const {
  if (feature.type == FeatureType::None || (feature.type == FeatureType::Binary && index >= feature.count)) return {};
  const Subject subject = subjectOf(example, feature, index);
  const auto known = traitsByKey_->find(feature.key);
  const FeatureTraits unsampled =
      known == traitsByKey_->end() ? traitsOfUnsampledKey(example, feature) : FeatureTraits{};
  const FeatureTraits& traits = known == traitsByKey_->end() ? unsampled : known->second;
  const auto chosen = views_->find(feature.key);
  const View* view = chosen == views_->end() ? nullptr : &chosen->second;
  const auto readBy = [&](const FeatureTraits& by) {
    return view != nullptr ? interpret(by, subject, *view) : interpret(by, subject);
  };

  Reading reading = readBy(traits);
  const bool settled = view != nullptr ? view->mode != View::Mode::Numbers || !view->sizes.empty()
                                       : reading.certainty != Certainty::Guessed && reading.kind != Kind::List;
  if (!closely || settled || !knowsNothingOf(traits, subject, view)) return reading;
  const FeatureTraits own = learn({.siblings = traits.siblings,
                                   .hint = traits.hint,
                                   .namedPicture = traits.namedPicture,
                                   .compression = traits.compression},
                                  {&subject, 1}, view != nullptr ? std::optional(view->dtype) : std::nullopt);
  if (reading.geometry() && !own.picture) return reading;
  Reading refined = readBy(own);
  if (refined.problem.empty()) refined.problem = std::move(reading.problem);
  return refined;
}

std::vector<Candidate> Readings::candidates(const Example& example, const Feature& feature, std::size_t index) const {
  std::vector<Candidate> all{
      {.reading = with(feature.key, std::nullopt).readClosely(example, feature, index), .likely = true}};
  const Subject subject = subjectOf(example, feature, index);
  if (subject.size() == 0) return all;
  const auto isSame = [](const Reading& one, const Reading& other) {
    return std::tie(one.kind, one.dtype, one.shape, one.layout) ==
           std::tie(other.kind, other.dtype, other.shape, other.layout);
  };
  for (Alternative& other : alternativesTo(all.front().reading, subject)) {
    Reading reading = with(feature.key, other.view).read(example, feature, index);
    if (!reading.problem.empty()) continue;
    if (std::ranges::any_of(all, [&](const Candidate& each) { return isSame(each.reading, reading); })) continue;
    reading.certainty = Certainty::Guessed;
    reading.evidence = std::move(other.evidence);
    all.push_back({std::move(other.view), std::move(reading), other.likely});
  }
  return all;
}

const Feature* Readings::mainPicture(const Example& example) const {
  const Feature* best = nullptr;
  std::tuple<bool, bool, bool, std::size_t> bestRank;
  const auto consider = [&](const Feature& feature) {
    if (feature.count == 0 || (feature.type != FeatureType::Binary && feature.count < 4)) return;
    const Reading reading = read(example, feature);
    if (reading.display != Display::Picture && !isEncodedPicture(reading.kind)) return;
    const Words words = wordsOf(feature.key);
    const Geometry geometry = reading.geometry().value_or(Geometry{});
    const std::tuple rank(!namesMask(words), geometry.channels >= 3, namesPicture(words),
                          geometry.height * geometry.width);
    // Writers store features in any order, so a tie goes to the first key.
    if (best != nullptr && (rank < bestRank || (rank == bestRank && feature.key > best->key))) return;
    best = &feature;
    bestRank = rank;
  };
  for (const Feature& feature : example.features()) consider(feature);
  for (const FeatureList& list : example.featureLists()) {
    if (!list.steps.empty()) consider(list.steps.front());
  }
  return best;
}

bool Readings::agreesWith(const Readings& other) const {
  const auto agreeOn = [](const TraitsByKey& some, const TraitsByKey& others) {
    return std::ranges::all_of(some, [&](const auto& each) {
      const auto same = others.find(each.first);
      return same == others.end() ? readsWithoutSample(each.second)
                                  : decisionsIn(each.second) == decisionsIn(same->second);
    });
  };
  if (views() != other.views() || vocabulary_ != other.vocabulary_) return false;
  return traitsByKey_ == other.traitsByKey_ ||
         (agreeOn(*traitsByKey_, *other.traitsByKey_) && agreeOn(*other.traitsByKey_, *traitsByKey_));
}

Readings Readings::joinedWith(const Readings& other, std::set<std::string>& disputed) const {
  const auto guessIn = [](const FeatureTraits& traits) {
    return std::tuple(traits.kind, traits.compression, traits.element ? traits.element->dtype : DType::UInt8,
                      traits.picture && !traits.described ? traits.picture->shape : Shape());
  };
  // A value that states its format, is blank or is a list of numbers needs no guess.
  const auto guesses = [](const FeatureTraits& traits) {
    return traits.stated == Kind::Unknown && traits.kind != Kind::Unknown && traits.kind != Kind::List;
  };
  TraitsByKey joined = *traitsByKey_;
  for (const auto& [key, theirs] : *other.traitsByKey_) {
    FeatureTraits& own = joined.try_emplace(key, theirs).first->second;
    if (guesses(own) && guesses(theirs) && !(readsWithoutSample(own) && readsWithoutSample(theirs)) &&
        guessIn(own) != guessIn(theirs) && !views_->contains(key))
      disputed.insert(key);
    if (own.kind == Kind::Unknown && own.stated == Kind::Unknown) own = theirs;
  }
  Readings both = *this;
  both.traitsByKey_ = std::make_shared<TraitsByKey>(std::move(joined));
  return both;
}

bool Readings::holdsPictures(std::string_view key) const {
  const auto known = traitsByKey_->find(key);
  if (known == traitsByKey_->end()) return false;
  const FeatureTraits& traits = known->second;
  return isEncodedPicture(traits.stated) || traits.picture || traits.pictureLike.value_or(false);
}

}  // namespace rs
