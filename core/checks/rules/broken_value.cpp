#include "core/checks/record_rule.h"
#include "core/media/infer/feature_traits.h"

namespace rs {
namespace {

/// Serialized tensors, sounds, .npy arrays, compressed values, and bytes that features.json describes.
class BrokenValue final : public ValueRule {
  static constexpr std::string_view kBroken = "broken value";
  static constexpr std::string_view kUnknownFormat = "value of an unknown format";
  static constexpr std::string_view kTooLarge = "value too large";

  void inspectValue(const ScannedRecord& scanned, const ClassifiedValue& value, FlagCounter& flags) const override {
    const Reading& reading = value.info->reading;
    if (reading.soundness == Soundness::Sound || isEncodedPicture(reading.kind)) return;
    // Among raw bytes or words, a few start like a tensor by chance.
    const FeatureTraits& traits = *value.traits;
    if (traits.kind != Kind::Unknown && traits.compression == Wrapping::None &&
        reading.certainty != Certainty::Described)
      return;
    const std::string_view fault = reading.soundness == Soundness::Broken     ? kBroken
                                   : reading.soundness == Soundness::TooLarge ? kTooLarge
                                                                              : kUnknownFormat;
    flags.raise(fault, scanned, value, [&] { return reading.problem; });
  }

  static bool statesNoFormat(const Evidence& evidence, const std::string& key) {
    const ClassCounts<Encoding>& encodings = evidence.profile.find(key)->encodings;
    const auto isUnknown = [](const Encoding& each) { return each.kind == Kind::Unknown; };
    return !evidence.readings.isCompressed(key) && encodings.where(isUnknown).count * 2 > encodings.total();
  }

  void report(const Evidence& evidence, Findings& findings) const override {
    const auto add = [&](std::string_view fault, std::string_view happens, const Finding& form) {
      for (const auto& [key, odd] : evidence.flags.of(fault)) {
        if (evidence.profile.find(key) == nullptr || statesNoFormat(evidence, key)) continue;
        Finding& finding = findings.emplace_back(about(key, odd, form));
        finding.message =
            fmt::format("{} {} in {}. {}", quoteName(key), happens, evidence.share(odd.tally), firstFlaggedText(odd));
      }
    };
    add(kBroken, "does not decode in full",
        {.rule = Rule::BrokenValue,
         .severity = Severity::Error,
         .effect = "They parse. Decoding or reshaping then fails on them, which ends the input pipeline.",
         .error = TensorFlowError::UndecodableValue,
         .fix = "Write those values again from their sources, or leave their records out."});
    add(kTooLarge, "was too large to check",
        {.rule = Rule::NotJudged,
         .severity = Severity::Warning,
         .fix = "Make sure that values so large are meant to be there."});
    add(kUnknownFormat, "was not checked",
        {.rule = Rule::NotJudged, .fix = "Decode them once with the code that reads them."});
  }
};

}  // namespace

RecordRulePtr makeBrokenValue(const RuleContext& /*context*/) {
  return std::make_shared<BrokenValue>();
}

}  // namespace rs
