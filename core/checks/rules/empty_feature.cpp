#include "core/checks/record_rule.h"
#include "core/profile/describe.h"

namespace rs {
namespace {

Tally emptyRecordsOf(const FeatureProfile& feature) {
  if (feature.isList) return feature.steps.where([](std::uint64_t steps) { return steps == 0; });
  return feature.fillings.where([](const Filling& filling) { return filling.emptiness != Emptiness::NotEmpty; });
}

/// A list whose length varies is now and then 0 as well: if it is often 1, or if 0 carries on from 1 and 2.
bool isShortList(const FeatureProfile& feature, std::uint64_t empty) {
  const SizeCounts& lengths = feature.recordLengths();
  const std::uint64_t single = lengths.where([](std::uint64_t length) { return length == 1; }).count;
  if (single * 10 > feature.present * 9) return false;
  if (empty <= single && single * 10 >= feature.present) return true;
  constexpr std::uint64_t kMinForTrend = 20;
  const std::uint64_t pairs = lengths.where([](std::uint64_t length) { return length == 2; }).count;
  return empty >= kMinForTrend && empty * 10 >= single && empty * 2 <= std::min(single, pairs) * 3;
}

class EmptyFeature final : public FeatureRule {
  [[nodiscard]] std::optional<Finding> judge(const Evidence& evidence, const FeatureProfile& feature) const override {
    const Tally empty = emptyRecordsOf(feature);
    const bool always = empty.count == feature.present;
    if (empty.count == 0 || (!always && evidence.lacksObjects(feature, empty.count))) return std::nullopt;

    std::vector<std::string> kinds;
    std::vector<std::string> effects;
    const auto tell = [&](Emptiness kind, const char* words, const char* effect) {
      const std::uint64_t count = feature.isList ? 0 : feature.ofEmptiness(kind).count;
      if (count == 0) return;
      kinds.push_back(count == empty.count ? words : fmt::format("{} in {}", words, grouped(count)));
      effects.emplace_back(effect);
    };
    tell(Emptiness::NoKind, "a feature with no type and no values",
         "A feature with no type counts as absent: the default is used, or parsing fails.");
    tell(Emptiness::NoValues, "a list with no values",
         "A FixedLenFeature fails on a list with no values, even with a default.");
    tell(Emptiness::EmptyString, "one empty string",
         "An empty string parses; decoding it as a picture or a tensor then fails.");
    if (feature.isList) {
      kinds = {"a list with no steps"};
      effects = {"It parses as a tensor with no rows."};
    }

    const bool common = feature.present * 2 >= evidence.profile.examples;
    // Bytes that are decoded cannot be optional as a word can.
    const bool undecodable = holdsBinaryForms(feature) &&
                             feature.ofEmptiness(Emptiness::EmptyString).count == empty.count &&
                             feature.encodings.commonest()->first.dtype;
    const bool departs = evidence.standsOut(empty, feature.present) && !isShortList(feature, empty.count);
    return Finding{
        .rule = Rule::EmptyFeature,
        .severity = (always ? common : departs || undecodable) ? Severity::Warning : Severity::Note,
        .message =
            fmt::format("{} is empty in {}: {}.", quoteName(feature.key), evidence.share(empty), listText(kinds)),
        .effect = fmt::format("{}", fmt::join(effects, " ")),
        .fix =
            always ? "The step that wrote these records never filled it; mend that step, or stop writing the key."
            : feature.ofEmptiness(Emptiness::EmptyString).count > 0 || feature.isList
                ? "Fill it where the records are written, or leave those records out."
                : "Fill it where the records are written, leave those records out, or parse it with a VarLenFeature.",
        .count = empty.count,
        .filter = FilterSubject(Measure::Empty, feature.key).holds()};
  }
};

}  // namespace

RecordRulePtr makeEmptyFeature(const RuleContext& /*context*/) {
  return std::make_shared<EmptyFeature>();
}

}  // namespace rs
