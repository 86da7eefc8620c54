#include "core/checks/box_lists.h"
#include "core/checks/record_rule.h"
#include "core/media/codecs/decode.h"
#include "core/media/codecs/probe.h"
#include "core/media/infer/key_words.h"

namespace rs {
namespace {

class ExifRotation final : public ValueRule {
  static constexpr std::string_view kTurned = "turned";

  void inspectValue(const ScannedRecord& scanned, const ClassifiedValue& value, FlagCounter& flags) const override {
    if (!isEncodedPicture(value.info->reading.kind)) return;
    const std::string note = orientationNote(probe(value.value).orientation);
    const auto isBoxes = [](const Feature& each) {
      return each.count > 0 && (isBoxKey(each.key, "xmin") || isBoxKey(each.key, "bbox"));
    };
    const auto isMask = [&](const ClassifiedValue& each) {
      return each.feature != value.feature && each.info->reading.geometry() && namesMask(wordsOf(each.feature->key));
    };
    if (!note.empty() &&
        (std::ranges::any_of(scanned.example->features(), isBoxes) || std::ranges::any_of(scanned.values, isMask)))
      flags.raise(kTurned, scanned, value, [&] { return note; });
  }

  void report(const Evidence& evidence, Findings& findings) const override {
    for (const auto& [key, turned] : evidence.flags.of(kTurned)) {
      findings.push_back(about(
          key, turned,
          {.rule = Rule::ExifRotation,
           .severity = Severity::Warning,
           .message = fmt::format("{} has boxes or masks, and an EXIF orientation, in {}. {}", quoteName(key),
                                  evidence.share(turned.tally), firstFlaggedText(turned)),
           .effect =
               "TensorFlow decodes the pixels as stored. If they were labelled upright, the boxes and masks miss.",
           .fix = "Look at them here, where they are drawn as TensorFlow sees them. If they miss, turn the pixels and "
                  "drop the tag."}));
    }
  }
};

}  // namespace

RecordRulePtr makeExifRotation(const RuleContext& /*context*/) {
  return std::make_shared<ExifRotation>();
}

}  // namespace rs
