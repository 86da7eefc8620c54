#include "core/checks/record_rule.h"
#include "core/spec/spec.h"

namespace rs {
namespace {

struct LengthDeparture {
  std::uint64_t usual = 0;
  Tally odd;
  /// "49" or "3 to 70".
  std::string oddText;
};

std::optional<LengthDeparture> lengthDeparture(const Evidence& evidence, SizeCounts lengths) {
  lengths.classes.erase(0);
  if (!lengths.exact() || lengths.classes.size() < 2) return std::nullopt;
  const std::uint64_t whole = lengths.total();
  LengthDeparture departure{.usual = lengths.commonest()->first};
  lengths.classes.erase(departure.usual);
  departure.odd = lengths.where([](std::uint64_t) { return true; });
  if (departure.odd.count * 2 > whole && lengths.classes.size() > departure.odd.files.count()) return std::nullopt;
  if (!evidence.standsOut(departure.odd, whole)) return std::nullopt;
  departure.oddText = grouped(lengths.classes.begin()->first);
  if (lengths.classes.size() > 1)
    departure.oddText += (lengths.classes.size() == 2 ? " or " : " to ") + grouped(lengths.classes.rbegin()->first);
  return departure;
}

class OddLength final : public FeatureRule {
  [[nodiscard]] std::optional<Finding> judge(const Evidence& evidence, const FeatureProfile& feature) const override {
    // One object in nearly every picture does not make two a fault.
    if (isObjectList(feature.key)) return std::nullopt;
    auto departure = lengthDeparture(evidence, feature.lengths);
    const bool inSteps = feature.isList && departure;
    if (!departure) departure = lengthDeparture(evidence, feature.steps);
    if (!departure) return std::nullopt;

    const bool ofSteps = feature.isList && !inSteps;
    return Finding{
        .rule = Rule::OddLength,
        .severity = Severity::Warning,
        .message = fmt::format(
            "{} mostly has {}, but has {} in {}.", quoteName(feature.key),
            counted(departure->usual, ofSteps ? "step" : "value") + (inSteps ? " a step" : ""), departure->oddText,
            inSteps ? evidence.share(departure->odd, feature.steps.sum, "step") : evidence.share(departure->odd)),
        .effect =
            ofSteps ? "They parse, but batching them with the others fails unless it pads."
                    : fmt::format("Parsing it with the shape [{}] fails on them: \"Number of values != expected\", or "
                                  "\"Can't parse serialized Example\".",
                                  departure->usual),
        .fix =
            "Pad or cut it to one length where it is written, or parse it as a list of any length and do so "
            "afterwards.",
        .code = ofSteps ? "dataset = dataset.padded_batch(batch_size)"
                        : paddingCode(feature.key, feature.commonestType(), feature.isList, departure->usual),
        .count = inSteps ? std::nullopt : std::optional(departure->odd.count),
        .filter = FilterSubject(inSteps ? Measure::StepLength : Measure::Length, feature.key)
                      .isNotIn({0U, departure->usual})};
  }
};

}  // namespace

RecordRulePtr makeOddLength(const RuleContext& /*context*/) {
  return std::make_shared<OddLength>();
}

}  // namespace rs
