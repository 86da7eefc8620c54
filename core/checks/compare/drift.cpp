#include "core/checks/compare/drift.h"

#include <cmath>

#include "core/base/text.h"
#include "core/checks/analysis/analysis.h"
#include "core/checks/compare/overlay.h"
#include "core/checks/compare/value_drift.h"
#include "core/profile/describe.h"

namespace rs {
namespace {

/// Fewer records than this agree by chance.
constexpr std::uint64_t kMinTelling = 20;

bool isNeverFilled(const FeatureProfile& feature) {
  return feature.ofEmptiness(Emptiness::NotEmpty).count == 0 && feature.present >= kMinTelling;
}

bool isMostlyFilled(const FeatureProfile& feature) {
  return feature.ofEmptiness(Emptiness::NotEmpty).count * 2 > feature.fillings.total();
}

class DriftJudge {
 public:
  DriftJudge(const Profile& first, const Profile& second)
      : first_(first), second_(second), chance_(falseAlarmChance(first)) {}

  Findings findings() && {
    for (const FeatureProfile& feature : first_.features) {
      const FeatureProfile* other = counterpartIn(second_, feature);
      if (other == nullptr) {
        addOneSided(feature, true);
      } else if (isEmptied(feature, *other)) {
        addEmptied(*other);
      } else if (!addRetyped(feature, *other)) {
        ValueDrift drift = valueDrift(first_, feature, second_, *other);
        if (drift.finding) findings_.push_back(std::move(*drift.finding));
        if (drift.uncompared == ValueDrift::Uncompared::Id) ids_.push_back(feature.key);
        if (drift.uncompared == ValueDrift::Uncompared::Contents) encoded_.push_back(feature.key);
      }
    }
    for (const FeatureProfile& feature : second_.features) {
      if (counterpartIn(first_, feature) == nullptr) addOneSided(feature, false);
    }
    addUncompared();
    if (first_.featuresLeftOut || second_.featuresLeftOut) findings_.push_back(tooManyFeatures("compared"));
    return std::move(findings_);
  }

 private:
  /// Whether a random split would leave all `count` records that have something on their own side.
  [[nodiscard]] bool couldBeChance(std::uint64_t count, std::uint64_t own, std::uint64_t other) const {
    return count < own && std::pow(shareOf(own, own + other), count) > chance_ &&
           std::pow(1 - shareOf(count, own + other), other) > chance_;
  }

  void addUncompared() {
    constexpr std::size_t kMaxNamed = 5;
    std::vector<std::string> parts;
    if (!encoded_.empty()) parts.push_back("the numbers inside " + quoteNames(encoded_, {}, kMaxNamed));
    if (!ids_.empty()) parts.push_back("the values of what is taken for an id, " + quoteNames(ids_, {}, kMaxNamed));
    if (parts.empty()) return;
    findings_.push_back({.rule = Rule::NotJudged,
                         .message = fmt::format("Not compared for drift: {}.", fmt::join(parts, "; ")),
                         .fix = "If these may have changed, look at a few records of each dataset."});
  }

  void addOneSided(const FeatureProfile& feature, bool lost) {
    const Profile& own = lost ? first_ : second_;
    const Profile& other = lost ? second_ : first_;
    if (!hasAllItsKeys(other) || couldBeChance(feature.present, own.examples, other.examples)) return;
    constexpr std::size_t kMaxCompared = 200;
    std::vector<std::string> newKeys;
    for (const FeatureProfile& each : other.features) {
      if (newKeys.size() < kMaxCompared && own.find(each.key) == nullptr) newKeys.push_back(each.key);
    }
    auto near = findings_.size() < kMaxCompared ? nearestName(feature.key, newKeys) : std::nullopt;
    if (other.find(feature.key + "_xf") != nullptr) near = feature.key + "_xf";
    findings_.push_back(
        {.rule = Rule::SchemaDrift,
         .severity = Severity::Warning,
         .message = fmt::format("{} is in {} of the {} dataset, and in none of the {}{}.", quoteName(feature.key),
                                counted(feature.present, "record"), lost ? "first" : "second",
                                lost ? "second" : "first", near ? ", which has " + quoteName(*near) : ""),
         .effect = fmt::format("A spec that requires it fails on the {} dataset; one with a default reads only that.",
                               lost ? "second" : "first"),
         .fix = lost ? "Pass it through the step that made the second dataset: a Transform keeps only what "
                       "preprocessing_fn returns."
                     : "Write both datasets with the same code, unless the new feature is meant.",
         .feature = feature.key});
  }

  /// What a parser or a decoder relies on, if nearly all records agree on it.
  static std::array<std::string, 4> schemaOf(const FeatureProfile& feature) {
    const auto isSteady = [](const auto& classCounts) {
      return classCounts.total() >= kMinTelling &&
             isRare(classCounts.total() - classCounts.commonest()->second.count, classCounts.total());
    };
    std::array<std::string, 4> schema;
    if (feature.commonestType() != FeatureType::None) schema[0] = typeName(feature.commonestType());
    if (isSteady(feature.lengths)) schema[1] = counted(feature.lengths.commonest()->first, "value");
    if (isNeverFilled(feature)) schema[2] = "empty";
    if (isMostlyFilled(feature)) schema[2] = "filled";
    if (!holdsBinaryForms(feature) || feature.commonestType() != FeatureType::Binary) return schema;
    // Raw bytes may be guessed at differently in each; their size is a fact.
    const ValueForm& form = feature.forms.commonest()->first;
    const bool raw = form.encoding.kind == Kind::Raw || form.encoding.kind == Kind::Unknown;
    if (raw && isSteady(feature.sizes)) schema[3] = counted(feature.sizes.commonest()->first, "raw byte");
    if (!raw && isSteady(feature.forms)) schema[3] = form.phrase();
    return schema;
  }

  void addEmptied(const FeatureProfile& second) {
    findings_.push_back(
        {.rule = Rule::SchemaDrift,
         .severity = Severity::Warning,
         .message = fmt::format("{} is filled in the first dataset, and empty in all {} of the second that have it.",
                                quoteName(second.key), counted(second.present, "record")),
         .effect = "The code that reads the first fails on the second, or reads only its default.",
         .fix = "The step that wrote the second dataset never filled it; mend that step.",
         .feature = second.key});
  }

  bool addRetyped(const FeatureProfile& first, const FeatureProfile& second) {
    const auto before = schemaOf(first);
    const auto after = schemaOf(second);
    for (std::size_t part = 0; part < before.size(); ++part) {
      if (before[part].empty() || after[part].empty() || before[part] == after[part]) continue;
      findings_.push_back({.rule = Rule::SchemaDrift,
                           .severity = Severity::Warning,
                           .message = fmt::format("{} is {} in the first dataset, and {} in the second.",
                                                  quoteName(first.key), before[part], after[part]),
                           .effect = "The code that reads one fails on the other, or misreads it.",
                           .fix = "Write both datasets with the same code, or read each with its own.",
                           .feature = first.key});
      return true;
    }
    return false;
  }

  const Profile& first_;
  const Profile& second_;
  double chance_;
  Findings findings_;
  /// The keys whose values were not compared.
  std::vector<std::string> ids_;
  std::vector<std::string> encoded_;
};

}  // namespace

bool hasAllItsKeys(const Profile& profile) {
  return profile.examples > 0 && !profile.featuresLeftOut;
}

const FeatureProfile* counterpartIn(const Profile& profile, const FeatureProfile& feature) {
  const auto place = [](const FeatureProfile& each) { return std::tie(each.isList, each.key); };
  const auto found = std::ranges::lower_bound(profile.features, place(feature), {}, place);
  return found != profile.features.end() && place(*found) == place(feature) ? &*found : nullptr;
}

bool isEmptied(const FeatureProfile& first, const FeatureProfile& second) {
  return isMostlyFilled(first) && isNeverFilled(second);
}

Findings driftFindings(const Profile& first, const Profile& second) {
  return DriftJudge(first, second).findings();
}

}  // namespace rs
