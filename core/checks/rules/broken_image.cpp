#include "core/checks/record_rule.h"
#include "core/media/codecs/decode.h"
#include "core/media/codecs/verify.h"

namespace rs {
namespace {

class BrokenImage final : public RecordRule {
  static constexpr std::string_view kBroken = "broken";
  static constexpr std::string_view kBlemished = "blemished";
  static constexpr std::string_view kUnjudged = "unjudged";

  [[nodiscard]] bool watchesAll() const override { return true; }

  void inspect(const ScannedRecord& scanned, FlagCounter& flags) const override {
    for (const ClassifiedValue& value : scanned.values) {
      if (!isEncodedPicture(value.info->form.encoding.kind)) continue;
      thread_local std::string unwrapped;
      const auto encoded = unwrap(value.value, value.info->reading.wrapping, unwrapped);
      const PictureVerdict verdict =
          encoded ? verify(*encoded) : PictureVerdict{PictureVerdict::Outcome::Broken, encoded.error().message};
      const auto raise = [&](std::string_view fault) {
        flags.raise(fault, scanned, value, [&] { return printable(verdict.complaint); });
      };
      if (verdict.outcome == PictureVerdict::Outcome::Broken) raise(kBroken);
      if (verdict.outcome == PictureVerdict::Outcome::Blemished) raise(kBlemished);
      if (verdict.outcome == PictureVerdict::Outcome::TooLarge) raise(kUnjudged);
      // Decoding is too costly to do again for the rule about blank pictures.
      if (verdict.flat) raise(kBlankFlag);
    }
  }

  static std::optional<Finding> ofUndecodable(const Evidence& evidence, const FeatureProfile& feature) {
    // Where most pictures are in a format that TensorFlow lacks, wrong-format says so once.
    const auto accepted = [usual = feature.encodings.commonest()->first.kind](Kind kind) {
      return isTensorFlowPicture(kind) || (kind == usual && isEncodedPicture(kind));
    };
    const FlaggedRecords& broken = evidence.flags.of(kBroken, feature.key);
    const Tally foreign = feature.encodings.where([&](const Encoding& each) { return !accepted(each.kind); });
    if (broken.tally.count + foreign.count == 0) return std::nullopt;
    Finding finding = about(
        feature.key, broken,
        {.rule = Rule::BrokenImage,
         .severity = Severity::Error,
         .effect = "decode_image and decode_jpeg fail on them, which ends the input pipeline.",
         .error = TensorFlowError::UndecodablePicture,
         .fix = "Replace those pictures or leave their records out, and decode each picture once before writing it."});
    if (broken.tally.count > 0)
      finding.message = fmt::format("{} does not decode in {}. {}", quoteName(feature.key),
                                    evidence.share(broken.tally), firstFlaggedText(broken));
    if (foreign.count > 0) {
      if (broken.tally.count > 0) finding.message += ' ';
      finding.message += fmt::format("{} is in no picture format that TensorFlow reads in {}.", quoteName(feature.key),
                                     evidence.share(foreign, feature.encodings.total(),
                                                    feature.lengths.most > 1 || feature.isList ? "value" : "record"));
      std::vector<FilterSubject::Literal> names;
      for (const Kind kind : codecKinds()) {
        if (accepted(kind)) names.emplace_back(std::string(kindName(kind)));
      }
      finding.filter = FilterSubject(Measure::Format, feature.key).isNotIn(names);
      finding.count.reset();
    }

    return finding;
  }

  void report(const Evidence& evidence, Findings& findings) const override {
    for (const FeatureProfile& feature : evidence.profile.features) {
      const std::uint64_t pictures =
          feature.encodings.where([](const Encoding& each) { return isEncodedPicture(each.kind); }).count;
      // Among raw bytes or words, a few start like a picture by chance.
      if (pictures == 0 || pictures * 2 < feature.encodings.total()) continue;
      const FlaggedRecords& blemished = evidence.flags.of(kBlemished, feature.key);
      const FlaggedRecords& unjudged = evidence.flags.of(kUnjudged, feature.key);
      if (auto finding = ofUndecodable(evidence, feature)) {
        findings.push_back(std::move(*finding));
      } else if (blemished.tally.count > 0) {
        findings.push_back(about(feature.key, blemished,
                                 {.rule = Rule::BrokenImage,
                                  .severity = Severity::Warning,
                                  .message = fmt::format("{} is damaged in {}. {}", quoteName(feature.key),
                                                         evidence.share(blemished.tally), firstFlaggedText(blemished)),
                                  .effect = "TensorFlow decodes them, skipping or making up the damaged part.",
                                  .fix = "Look at them, and replace those that are spoilt."}));
      }
      if (unjudged.tally.count > 0) {
        findings.push_back(about(feature.key, unjudged,
                                 {.rule = Rule::NotJudged,
                                  .severity = Severity::Warning,
                                  .message = fmt::format("{} was too large to check in {}. {}", quoteName(feature.key),
                                                         evidence.share(unjudged.tally), firstFlaggedText(unjudged)),
                                  .fix = "Make sure that pictures so large are meant to be there."}));
      }
    }
  }
};

}  // namespace

RecordRulePtr makeBrokenImage(const RuleContext& /*context*/) {
  return std::make_shared<BrokenImage>();
}

}  // namespace rs
