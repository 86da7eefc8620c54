#include "core/checks/record_rule.h"
#include "core/media/infer/key_words.h"
#include "core/profile/describe.h"

namespace rs {
namespace {

class SizeMismatch final : public ValueRule {
  /// By whether the size features are surely about this one.
  static constexpr std::string_view kOwnMisfit = "own misfit";
  static constexpr std::string_view kMisfit = "misfit";

  void inspectValue(const ScannedRecord& scanned, const ClassifiedValue& value, FlagCounter& flags) const override {
    const ValueInfo& info = *value.info;
    if (info.fit != ValueInfo::Fit::Misfits) return;
    flags.raise(value.traits->siblings.own ? kOwnMisfit : kMisfit, scanned, value, [&] {
      const Kind kind = info.form.encoding.kind;
      std::string found = "is " + info.form.phrase();
      if (kind == Kind::Raw || kind == Kind::Unknown) found = "has " + counted(value.value.size(), "byte");
      if (kind == Kind::List) found = "has " + counted(value.feature->count, "value");
      return fmt::format("it {}, and the record says {}", found, info.saidSize);
    });
  }

  /// A bare `height` and `width` are about whatever fits them, or else about the one picture that there is.
  static bool isWhatSizesDescribe(const Evidence& evidence, const FeatureProfile& feature, std::uint64_t misfits) {
    if (feature.fitting > misfits && (feature.fitting >= 4 * misfits || seemsPicture(feature))) return true;
    return seemsPicture(feature) && std::ranges::none_of(evidence.profile.features, [&](const FeatureProfile& other) {
             const bool larger = other.sizes.sum > feature.sizes.sum;
             return &other != &feature && seemsPicture(other) && (larger || other.fitting * 2 > other.forms.total());
           });
  }

  static bool seemsPicture(const FeatureProfile& feature) {
    if (feature.forms.classes.empty() || feature.encodings.commonest()->first.kind == Kind::Text) return false;
    return feature.forms.commonest()->first.shape.size() > 1 || namesPicture(wordsOf(feature.key));
  }

  void report(const Evidence& evidence, Findings& findings) const override {
    for (const FeatureProfile& feature : evidence.profile.features) {
      const FlaggedRecords& own = evidence.flags.of(kOwnMisfit, feature.key);
      const FlaggedRecords& odd = own.tally.count > 0 ? own : evidence.flags.of(kMisfit, feature.key);
      if (odd.tally.count == 0 || (&odd != &own && !isWhatSizesDescribe(evidence, feature, odd.tally.count))) continue;
      findings.push_back(about(
          feature.key, odd,
          {.rule = Rule::SizeMismatch,
           .severity = Severity::Warning,
           .message = fmt::format("{} disagrees with the size that its record gives in {}. {}", quoteName(feature.key),
                                  evidence.share(odd.tally), firstFlaggedText(odd)),
           .effect = "A reshape to that size fails (\"Input to reshape is a tensor with … values\") or scrambles the "
                     "picture, and boxes that are scaled by it land in the wrong place.",
           .fix = "Take the size from the very array that is written, after any resizing. PIL's `size` is (width, "
                  "height); "
                  "an array's `shape` starts (height, width)."}));
    }
  }
};

}  // namespace

RecordRulePtr makeSizeMismatch(const RuleContext& /*context*/) {
  return std::make_shared<SizeMismatch>();
}

}  // namespace rs
