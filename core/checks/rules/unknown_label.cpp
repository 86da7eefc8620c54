#include <set>

#include "core/checks/record_rule.h"
#include "core/media/infer/key_words.h"
#include "core/media/infer/tokens.h"
#include "core/media/render/overlays.h"

namespace rs {
namespace {

class UnknownLabel final : public RecordRule {
 public:
  explicit UnknownLabel(const RuleContext& context) : labels_(context.labels), readings_(context.readings) {
    std::set<std::string_view> keys;
    for (const Example& example : labels_ ? context.samples : std::span<const Example>()) {
      for (const Feature& feature : example.features()) keys.insert(feature.key);
    }
    // Beside the objects' classes, a class of the whole picture comes from another list.
    const bool detection = std::ranges::any_of(keys, [](Bytes key) { return isDetectionKey(key) && namesLabel(key); });
    for (const Bytes key : keys) {
      if (namesLabel(key) && isDetectionKey(key) == detection) keys_.emplace_back(key);
    }
    if (labels_) classes_ = labels_->classNames(detection);
    if (labels_) maskClasses_ = labels_->classNames(false);
  }

 private:
  static constexpr std::string_view kUnknownLabel = "unknown label";
  static constexpr std::string_view kClassMask = "class mask";
  static constexpr std::string_view kUnknownToken = "unknown token";
  static constexpr std::string_view kLabelled = "labelled";
  static constexpr std::string_view kBackground = "background";
  static constexpr std::string_view kDetectionIds = "image/object/class/label";

  [[nodiscard]] std::string learned() const override { return fmt::format("{}", fmt::join(keys_, "\n")); }
  [[nodiscard]] std::vector<std::string> learnedKeys() const override { return keys_; }
  [[nodiscard]] bool watchesAll() const override { return !keys_.empty(); }
  [[nodiscard]] bool watches(Bytes key) const override {
    return key == kDetectionIds || (labels_ && namesMask(wordsOf(key))) ||
           (readings_.vocabulary() && namesTokens(wordsOf(key)));
  }

  /// Returns their keys.
  std::vector<std::string> inspectMasks(const ScannedRecord& scanned, FlagCounter& flags) const {
    const auto isMask = [](const ClassifiedValue& value) { return namesMask(wordsOf(value.feature->key)); };
    if (!labels_ || std::ranges::none_of(scanned.values, isMask)) return {};
    std::vector<std::string> keys;
    for (const Mask& mask : classMasksOf(*scanned.example, readings_)) {
      keys.push_back(mask.key);
      flags.raise(kClassMask, mask.key, scanned.id);
      for (const LegendEntry& entry : mask.legend) {
        const std::int64_t id = *entry.object.id;
        if (id == kIgnoredClass || maskClasses_.contains(id)) continue;
        flags.raise(kUnknownLabel, mask.key, scanned.id,
                    [&] { return fmt::format("it has the id {} in {}", id, counted(entry.pixels, "pixel")); });
      }
    }
    return keys;
  }

  void inspectTokens(const ScannedRecord& scanned, FlagCounter& flags) const {
    const Vocabulary& words = *readings_.vocabulary();
    for (const Feature& feature : scanned.example->features()) {
      if (!holdsTokens(feature)) continue;
      feature.forEachInt([&](std::int64_t id, Bytes) {
        // These two tell a loss to ignore the place.
        if (words.has(id) || id == -1 || id == -100) return;
        flags.raise(kUnknownToken, feature.key, scanned.id, [&] {
          return fmt::format("it has the id {}, and {} has {}", id, quoteName(words.path().filename().native()),
                             counted(words.size(), "token"));
        });
      });
    }
  }

  void inspect(const ScannedRecord& scanned, FlagCounter& flags) const override {
    if (readings_.vocabulary()) inspectTokens(scanned, flags);
    const std::vector<std::string> masks = inspectMasks(scanned, flags);
    const RecordId record = scanned.id;
    if (!keys_.empty()) flags.raise(kLabelled, "", record);
    if (const Feature* ids = scanned.example->find(kDetectionIds)) {
      ids->forEachInt([&](std::int64_t id, Bytes) {
        if (id == 0) flags.raise(kBackground, kDetectionIds, record);
      });
    }
    for (const std::string& key : keys_) {
      const Feature* feature = scanned.example->find(key);
      if (feature == nullptr || std::ranges::count(masks, key) > 0) continue;
      feature->forEachInt([&](std::int64_t id, Bytes) {
        if (!classes_.contains(id))
          flags.raise(kUnknownLabel, key, record, [id] { return fmt::format("it has the id {}", id); });
      });
      feature->forEachString([&](Bytes name) {
        if (!labels_->names.contains(name) && isText(name))
          flags.raise(kUnknownLabel, key, record, [&] { return "it has " + quoteName(printable(name, 60)); });
      });
    }
  }

  void report(const Evidence& evidence, Findings& findings) const override {
    for (const auto& [key, unknown] : evidence.flags.of(kUnknownToken)) {
      findings.push_back(
          about(key, unknown,
                {.rule = Rule::UnknownLabel,
                 .severity = Severity::Warning,
                 .message = fmt::format("{} has a token that the vocabulary lacks in {}. {}", quoteName(key),
                                        evidence.share(unknown.tally), firstFlaggedText(unknown)),
                 .effect = "It parses. The embedding's lookup then fails on a CPU, and gives zeros on a GPU.",
                 .fix = "Use the vocabulary that the records were written with."}));
    }
    const FlaggedRecords& zeros = evidence.flags.of(kBackground, kDetectionIds);
    const std::string zeroText = fmt::format("{} has the class id 0, which stands for the background, in {}.",
                                             quoteName(kDetectionIds), evidence.share(zeros.tally));
    for (const auto& [key, unknown] : evidence.flags.of(kUnknownLabel)) {
      findings.push_back(
          about(key, unknown,
                {.rule = Rule::UnknownLabel,
                 .severity = Severity::Warning,
                 .message = fmt::format("{} has a label that {} lacks in {}. {}{}", quoteName(key),
                                        quoteName(labels_->path.filename().string()), evidence.share(unknown.tally),
                                        firstFlaggedText(unknown),
                                        key == kDetectionIds && zeros.tally.count > 0 ? " " + zeroText : ""),
                 .effect = "It parses. A lookup then gives its default, or a loss fails on an id that is out of range.",
                 .fix = "Add the class to the label file, or mend the labels. Letter case and spaces count."}));
    }
    if (zeros.tally.count > 0 && evidence.flags.of(kUnknownLabel, kDetectionIds).tally.count == 0) {
      findings.push_back(
          about(kDetectionIds, zeros,
                {.rule = Rule::UnknownLabel,
                 .severity = Severity::Warning,
                 .message = zeroText,
                 .effect = "The Object Detection API numbers classes from 1, so these objects are never learned.",
                 .fix = "Number the classes from 1, in the records and in the label map."}));
    }
    if (labels_ && evidence.flags.of(kLabelled).empty() && evidence.flags.of(kClassMask).empty()) {
      findings.push_back(
          {.rule = Rule::NotJudged,
           .message = "No key of the sampled records is named like a label, so the label file was not used.",
           .fix = "Find unknown labels with a filter: KEY not in [0, 1, 2]."});
    }
  }

  std::optional<LabelMap> labels_;
  Readings readings_;
  ClassNames classes_;
  /// The pixels of a mask count from 0, the background, also beside boxes.
  ClassNames maskClasses_;
  std::vector<std::string> keys_;
};

}  // namespace

RecordRulePtr makeUnknownLabel(const RuleContext& context) {
  return std::make_shared<UnknownLabel>(context);
}

}  // namespace rs
