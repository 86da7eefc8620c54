// What each value of one feature is, fast enough for every record: a `Reading` is made once for each new size or
// header. A reader belongs to one thread, and should live for one piece of a scan, as its cache only grows.
#pragma once

#include <deque>
#include <optional>
#include <string>

#include <absl/container/flat_hash_map.h>

#include "core/base/hash.h"
#include "core/media/codecs/probe.h"
#include "core/media/infer/feature_traits.h"
#include "core/media/infer/readings.h"

namespace rs {

/// All that values of different sizes can have in common.
struct Encoding {
  Kind kind = Kind::Unknown;
  std::optional<DType> dtype;
  /// As stored in an encoded picture; otherwise 0.
  std::uint8_t channels = 0;

  [[nodiscard]] bool isCmyk() const { return channels == 4 && mediaFormat(kind).mayBeCmyk; }
  auto operator<=>(const Encoding&) const = default;
};

struct ValueForm {
  Encoding encoding;
  /// Empty with no dtype.
  Shape shape;
  bool guessed = false;

  /// For a sentence: "a uint8 28×28 tensor", "a 480×640×3 JPEG", "text".
  [[nodiscard]] std::string phrase() const;
  auto operator<=>(const ValueForm&) const = default;
};

struct ValueInfo {
  /// Against the height and width, or the shape, that the record gives.
  enum class Fit : std::uint8_t { Unsaid, Fits, Misfits };

  ValueForm form;
  Reading reading;
  Fit fit = Fit::Unsaid;
  /// "28×28 (`height`, `width`)", unless the fit is unsaid.
  std::string saidSize;
  /// Where the elements start among the stored bytes, if they lie there as they are.
  std::optional<std::size_t> contentOffset;
};

class FormReader {
 public:
  /// `feature`, of `example`, is the first that is met. `readings` must outlive the reader.
  FormReader(const Readings& readings, const Example& example, const Feature& feature);

  /// `value` is a string of `feature`, or nothing for a list of numbers. The result lives as long as the reader.
  const ValueInfo& classify(const Example& example, const Feature& feature, Bytes value);
  /// As above, but looks into the record only if it must. `siblingFingerprint` must differ between records that differ
  /// in a feature that `SiblingKeys::couldBe` a sibling.
  const ValueInfo& classify(const LazyExample& example, std::uint64_t siblingFingerprint, const Feature& feature,
                            Bytes value);

  /// Whether `classify` calls any short run of printable ASCII text.
  [[nodiscard]] bool takesWordsForText() const { return takesText_; }
  [[nodiscard]] static const ValueInfo& text();
  [[nodiscard]] const FeatureTraits& traits() const { return traits_; }

 private:
  template <class Record>
  const ValueInfo& classifyIn(Record example, std::optional<std::uint64_t> siblingFingerprint, const Feature& feature,
                              Bytes value);
  /// A hash of what the record says of the value's size.
  std::uint64_t contextIn(const Example& example);
  [[nodiscard]] ValueInfo classifyUncached(const Example& example, const Feature& feature, Bytes value,
                                           const Header& header) const;
  const ValueInfo& keep(ValueInfo info);
  /// For a value whose size and first bytes do not tell what it is.
  const ValueInfo& classifyContent(const Example& example, const Feature& feature, Bytes value);

  const Readings* readings_;
  FeatureTraits traits_;
  bool takesText_ = false;
  bool dependsOnRecord_ = false;
  bool dependsOnContent_ = false;
  std::vector<std::string> viewKeys_;

  std::deque<ValueInfo> infos_;
  absl::flat_hash_map<std::uint64_t, const ValueInfo*> known_;
  const ValueInfo* last_ = nullptr;
  std::optional<std::uint64_t> lastFingerprint_;
  std::optional<std::uint64_t> lastSiblingFingerprint_;
  std::uint64_t lastSaid_ = 0;
  std::uint64_t lastContext_ = 0;
  std::size_t lastSize_ = 0;
  std::string lastHeader_;
};

}  // namespace rs
