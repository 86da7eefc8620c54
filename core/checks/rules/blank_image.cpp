#include "core/checks/record_rule.h"
#include "core/media/codecs/decode.h"
#include "core/media/infer/key_words.h"
#include "core/profile/describe.h"

namespace rs {
namespace {

bool repeatsEvery(Bytes bytes, std::size_t period) {
  return bytes.size() > period && bytes.substr(period) == bytes.substr(0, bytes.size() - period);
}

bool isFlatList(const Feature& list) {
  const char* at = list.run.data();
  std::uint64_t first = 0;
  if (list.type == FeatureType::Float) return repeatsEvery(list.run, sizeof(float));
  return at != nullptr && readVarint(at, list.run.end(), first) && repeatsEvery(list.run, at - list.run.data());
}

class BlankImage final : public ValueRule {
  /// Encoded pictures are flagged where they are decoded.
  void inspectValue(const ScannedRecord& scanned, const ClassifiedValue& value, FlagCounter& flags) const override {
    const Reading& reading = value.info->reading;
    if (reading.display != Display::Picture || isEncodedPicture(reading.kind) || !reading.dtype) return;
    bool flat = false;
    if (reading.kind == Kind::List) {
      flat = isFlatList(*value.feature);
    } else if (value.info->contentOffset || reading.kind == Kind::Raw) {
      thread_local std::string unwrapped;
      const Bytes pixels = value.info->contentOffset ? value.value.substr(*value.info->contentOffset)
                                                     : unwrap(value.value, reading.wrapping, unwrapped).value_or("");
      const bool interleaved = reading.shape.size() > 2 && reading.layout.axes == Axes::ChannelsLast;
      flat = repeatsEvery(pixels, dtypeSize(*reading.dtype) * (interleaved ? reading.shape.back() : 1));
    }
    if (flat) flags.raise(kBlankFlag, scanned, value);
  }

  void report(const Evidence& evidence, Findings& findings) const override {
    for (const auto& [key, blank] : evidence.flags.of(kBlankFlag)) {
      const Words words = wordsOf(key);
      // A mask with nothing marked is ordinary.
      if (namesMask(words) || isObjectList(key) || namesLabel(key)) continue;
      const FeatureProfile& feature = *evidence.profile.find(key);
      const auto isOtherPicture = [&](const FeatureProfile& other) {
        return &other != &feature && holdsBinaryForms(other);
      };
      // Beside other pictures, a blank one stands for a camera that is not there.
      const bool allAlike = feature.values.distinct == 1 && feature.present > 1 &&
                            std::ranges::none_of(evidence.profile.features, isOtherPicture);
      const bool departs =
          blank.tally.count * 10 <= feature.present || evidence.isConfined(blank.tally, feature.present);
      findings.push_back(about(
          key, blank,
          {.rule = Rule::BlankImage,
           .severity = departs || allAlike ? Severity::Warning : Severity::Note,
           .message = fmt::format("{} is one flat colour in {}.", quoteName(key), evidence.share(blank.tally)),
           .effect = "It decodes with no complaint, and a model learns nothing from it.",
           .fix =
               "Unless that is padding, look for a failed read, or for floats from 0 to 1 that were cast to uint8."}));
    }
  }
};

}  // namespace

RecordRulePtr makeBlankImage(const RuleContext& /*context*/) {
  return std::make_shared<BlankImage>();
}

}  // namespace rs
