#include <absl/strings/ascii.h>

#include "core/checks/record_rule.h"
#include "core/spec/spec.h"

namespace rs {
namespace {

bool differsOnlyInDigits(std::string one, std::string other) {
  std::erase_if(one, absl::ascii_isdigit);
  std::erase_if(other, absl::ascii_isdigit);
  return one == other;
}

/// A key that is spelled nearly the same, and that stands where this one is absent.
const FeatureProfile* nearMissOf(const Evidence& evidence, const FeatureProfile& feature, std::uint64_t absent) {
  constexpr std::size_t kMaxCompared = 200;
  std::vector<std::string> keys;
  for (const FeatureProfile& other : evidence.profile.features) {
    const bool fits = isRare(absent, evidence.profile.examples) ? other.present <= absent : other.present == absent;
    if (fits && keys.size() < kMaxCompared && !differsOnlyInDigits(other.key, feature.key)) keys.push_back(other.key);
  }
  const auto nearest = nearestName(feature.key, keys);
  if (!nearest) return nullptr;
  const FeatureProfile* other = evidence.profile.find(*nearest);
  return other->firstRecordHas(feature.key) ? nullptr : other;
}

/// Empty if the key has two types, which no entry parses.
std::string defaultingCode(const FeatureProfile& feature) {
  const FeatureType type = feature.commonestType();
  const std::uint64_t noKind = feature.ofType(FeatureType::None).count;
  if (type == FeatureType::None || feature.ofType(type).count + noKind < feature.fillings.total()) return {};
  const bool single = !feature.isList && feature.lengths.most == 1 && feature.withNoValues() == noKind;
  return FeatureSpec{
      .key = feature.key, .type = type, .form = single ? FeatureSpec::Form::Fixed : FeatureSpec::Form::Sparse}
      .entryCode();
}

class MissingFeature final : public FeatureRule {
  [[nodiscard]] std::optional<Finding> judge(const Evidence& evidence, const FeatureProfile& feature) const override {
    const std::uint64_t examples = evidence.profile.examples;
    const Tally absent = evidence.profile.absenceOf(feature);
    // A key that few records have is no standard for the others.
    if (absent.count == 0 || (absent.count > feature.present && isRare(feature.present, examples))) return std::nullopt;
    const FeatureProfile* near =
        absent.count <= feature.present ? nearMissOf(evidence, feature, absent.count) : nullptr;
    const bool objects = near == nullptr && evidence.lacksObjects(feature, absent.count);
    if (objects) return std::nullopt;

    Finding finding{
        .rule = Rule::MissingFeature,
        .severity = near != nullptr || evidence.standsOut(absent, examples) ? Severity::Warning : Severity::Note,
        .message = fmt::format("{} is absent from {}.", quoteName(feature.key), evidence.share(absent)),
        .effect = feature.isList
                      ? "A FixedLenSequenceFeature fails on them, unless it has allow_missing=True."
                      : "A FixedLenFeature with no default fails on them: \"is required but could not be found\".",
        .fix = "Write the feature in every record, or parse it so that it may be absent.",
        .code = defaultingCode(feature),
        .count = absent.count,
        .filter = FilterSubject(Measure::Missing, feature.key).holds()};
    if (near != nullptr) {
      finding.message += fmt::format(" In its place, {} {}.", counted(near->present, "record has", "records have"),
                                     quoteName(near->key));
      finding.fix = fmt::format("Spell the key {} where the records are written.", quoteName(feature.key));
      finding.code.clear();
      finding.misspelling = near->key;
    }
    return finding;
  }
};

}  // namespace

RecordRulePtr makeMissingFeature(const RuleContext& /*context*/) {
  return std::make_shared<MissingFeature>();
}

}  // namespace rs
