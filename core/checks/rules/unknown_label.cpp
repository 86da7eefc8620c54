#include <set>

#include "core/checks/record_rule.h"

namespace rs {
namespace {

class UnknownLabel final : public RecordRule {
 public:
  UnknownLabel(std::span<const Example> samples, std::optional<LabelMap> labels) : labels_(std::move(labels)) {
    std::set<std::string_view> keys;
    for (const Example& example : labels_ ? samples : std::span<const Example>()) {
      for (const Feature& feature : example.features()) keys.insert(feature.key);
    }
    // Beside the objects' classes, a class of the whole picture comes from another list.
    const bool detection = std::ranges::any_of(keys, [](Bytes key) { return isDetectionKey(key) && namesLabel(key); });
    for (const Bytes key : keys) {
      if (namesLabel(key) && isDetectionKey(key) == detection) keys_.emplace_back(key);
    }
    if (labels_) classes_ = labels_->classNames(detection);
  }

 private:
  static constexpr std::string_view kUnknownLabel = "unknown label";
  static constexpr std::string_view kBackground = "background";
  static constexpr std::string_view kDetectionIds = "image/object/class/label";

  [[nodiscard]] std::string learned() const override { return fmt::format("{}", fmt::join(keys_, "\n")); }
  [[nodiscard]] bool watchesAll() const override { return !keys_.empty(); }
  [[nodiscard]] bool watches(Bytes key) const override { return key == kDetectionIds; }

  void inspect(const ScannedRecord& scanned, FlagCounter& flags) const override {
    const RecordId record = scanned.id;
    if (const Feature* ids = scanned.example->find(kDetectionIds)) {
      ids->forEachInt([&](std::int64_t id, Bytes) {
        if (id == 0) flags.raise(kBackground, kDetectionIds, record);
      });
    }
    for (const std::string& key : keys_) {
      const Feature* feature = scanned.example->find(key);
      if (feature == nullptr) continue;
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
    if (labels_ && keys_.empty()) {
      findings.push_back(
          {.rule = Rule::NotJudged,
           .message = "No key of the sampled records is named like a label, so the label file was not used.",
           .fix = "Find unknown labels with a filter: KEY not in [0, 1, 2]."});
    }
  }

  std::optional<LabelMap> labels_;
  std::map<std::int64_t, std::string> classes_;
  std::vector<std::string> keys_;
};

}  // namespace

RecordRulePtr makeUnknownLabel(const RuleContext& context) {
  return std::make_shared<UnknownLabel>(context.samples, context.labels);
}

}  // namespace rs
