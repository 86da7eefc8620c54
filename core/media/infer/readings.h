// How each feature of a dataset is read: inferred once from a few records, then overruled by the user at will.
// Immutable and cheap to copy, so usable on any thread.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/example/example.h"
#include "core/media/codecs/reading.h"
#include "core/media/infer/tfds.h"
#include "core/media/view.h"
#include "core/media/vocabulary.h"

namespace rs {

struct FeatureTraits;

/// One entry of "Decode as…".
struct Candidate {
  /// What to give `Readings::with`; nothing for the inferred reading.
  std::optional<View> view;
  /// Its evidence says why it is offered.
  Reading reading;
  /// Whether the content supports it, and not only the size.
  bool likely = false;
};

class Readings {
 public:
  using Views = std::map<std::string, View, std::less<>>;

  /// Knows no dataset, so reads only what the bytes and their siblings state.
  Readings();
  /// `samples` are in record order, and nothing of them is kept. With `only`, learns about those keys alone.
  static Readings infer(std::span<const Example> samples, const FeatureHints& hints = {},
                        std::span<const std::string> only = {});

  /// These readings with the user's view of one feature set, or with nothing, removed.
  [[nodiscard]] Readings with(std::string_view key, const std::optional<View>& view) const;
  [[nodiscard]] const Views& views() const { return *views_; }

  /// These readings with another vocabulary, or with null, none.
  [[nodiscard]] Readings with(VocabularyPtr vocabulary) const;
  [[nodiscard]] const VocabularyPtr& vocabulary() const { return vocabulary_; }
  /// Nothing unless there is a vocabulary, and the feature is named like token ids.
  [[nodiscard]] std::optional<std::string> textOfIds(const Feature& feature) const;

  /// Reads string `index` of a bytes feature, or the whole of a list of numbers. `feature` is one of the example's, or
  /// a step of one of its lists. Costs only headers and arithmetic. A view that cannot fit gives a `problem`.
  [[nodiscard]] Reading read(const Example& example, const Feature& feature, std::size_t index = 0) const {
    return readValue(example, feature, index, false);
  }
  /// The same, but analyses the content of a value whose size no sample had. Takes milliseconds.
  [[nodiscard]] Reading readClosely(const Example& example, const Feature& feature, std::size_t index = 0) const {
    return readValue(example, feature, index, true);
  }
  /// The inferred reading, then others that fit, likeliest first. Takes milliseconds.
  [[nodiscard]] std::vector<Candidate> candidates(const Example& example, const Feature& feature,
                                                  std::size_t index = 0) const;

  /// The feature, or the first step of the list, that best stands for the record: the image, not its mask. Or null.
  [[nodiscard]] const Feature* mainPicture(const Example& example) const;

  /// Whether these and `other`, which were inferred from another sample of the same data, read every value alike.
  [[nodiscard]] bool agreesWith(const Readings& other) const;
  /// These, with what `other` knows of further keys. `disputed` gets the keys whose values the two take for different
  /// things.
  [[nodiscard]] Readings joinedWith(const Readings& other, std::set<std::string>& disputed) const;
  /// How many keys the samples had.
  [[nodiscard]] std::size_t keyCount() const;
  /// What is known of the feature's key.
  [[nodiscard]] FeatureTraits traitsOf(const Example& example, const Feature& feature) const;
  /// What features.json says of a key; null if nothing.
  [[nodiscard]] const FeatureHint* hintOf(std::string_view key) const;
  [[nodiscard]] bool isCompressed(std::string_view key) const;
  /// Whether the sampled values were pictures.
  [[nodiscard]] bool holdsPictures(std::string_view key) const;

 private:
  friend struct Stored;

  using TraitsByKey = std::map<std::string, FeatureTraits, std::less<>>;

  [[nodiscard]] Reading readValue(const Example& example, const Feature& feature, std::size_t index,
                                  bool closely) const;

  std::shared_ptr<const TraitsByKey> traitsByKey_;
  std::shared_ptr<const Views> views_;
  VocabularyPtr vocabulary_;
};

/// A feature that holds only `value`, a string of `feature`. Finding a string by its index takes a walk of the list,
/// so go through a long one with `forEachString` and this.
Feature onlyString(const Feature& feature, Bytes value);

/// Whether some feature is blank in so many of these records that more should be sampled.
bool tellTooLittle(std::span<const Example> samples);
/// False if samples could not change the feature's kind, dtype or shape, as for a few numbers, a word or a JPEG.
bool needsInference(const Feature& feature);

}  // namespace rs
