#include "core/checks/record_rule.h"
#include "core/example/fingerprint.h"
#include "core/media/infer/episode.h"
#include "core/media/infer/key_words.h"

namespace rs {
namespace {

constexpr std::size_t kMinSeries = 16;

bool isSeries(const Feature& feature) {
  return feature.type == FeatureType::Float && feature.count >= kMinSeries && feature.run.data() != nullptr &&
         !feature.key.starts_with("steps/");
}

class Frozen final : public RecordRule {
 public:
  explicit Frozen(std::span<const Example> samples)
      : hasSeries_(std::ranges::any_of(samples, [](const Example& each) {
          return stepCountOf(each) > 0 || std::ranges::any_of(each.features(), isSeries);
        })) {}

 private:
  static constexpr std::string_view kFrozen = "frozen";
  static constexpr std::string_view kMoving = "moving";

  [[nodiscard]] std::string learned() const override { return hasSeries_ ? "series" : ""; }
  [[nodiscard]] bool watchesAll() const override { return hasSeries_; }

  void inspect(const ScannedRecord& scanned, FlagCounter& flags) const override {
    constexpr std::size_t kMinSteps = 4;
    for (const Track& track : tracksOf(*scanned.example)) {
      const Feature& first = track.steps[0];
      const bool isSensed = first.type == FeatureType::Float ||
                            (first.type == FeatureType::Binary && !isText(first.stringAt(0).substr(0, 64)));
      if (track.steps.size() < kMinSteps || !isSensed || first.count == 0) continue;
      const auto same = [print = fingerprintOf(first)](const Feature& step) { return fingerprintOf(step) == print; };
      flags.raise(std::ranges::all_of(track.steps, same) ? kFrozen : kMoving, track.key, scanned.id,
                  [&] { return fmt::format("all its {} are the same", counted(track.steps.size(), "step")); });
    }
    for (const Feature& feature : scanned.example->features()) {
      if (!isSeries(feature) || std::isnan(load<float>(feature.run.data()))) continue;
      const Bytes run = feature.run;
      flags.raise(run.substr(4) == run.substr(0, run.size() - 4) ? kFrozen : kMoving, feature.key, scanned.id, [&] {
        return fmt::format("all its {} are {}", counted(feature.count, "value"), shortest(load<float>(run.data())));
      });
    }
  }

  void report(const Evidence& evidence, Findings& findings) const override {
    for (const auto& [key, frozen] : evidence.flags.of(kFrozen)) {
      const bool mayRest =
          isObjectList(key) ||
          hasAnyWord(wordsOf(key),
                     {"reward",   "rewards",     "discount", "terminal", "terminate",  "is",     "done",   "success",
                      "mask",     "weight",      "weights",  "scale",    "label",      "labels", "target", "targets",
                      "language", "instruction", "gripper",  "goal",     "confidence", "score",  "scores"});
      // A blank picture has a rule of its own.
      const bool isBlank = evidence.flags.of(kBlankFlag, key).tally.count > 0 &&
                           frozen.records.without(evidence.flags.of(kBlankFlag, key).records).empty();
      // A list that is mostly zeros may well be all zeros.
      const FeatureProfile* feature = evidence.profile.find(key);
      const bool isSparse = feature != nullptr && feature->numbers.zeros * 2 > feature->numbers.finite;
      const std::uint64_t moving = evidence.flags.of(kMoving, key).tally.count;
      if (mayRest || isBlank || isSparse || frozen.tally.count * 2 > moving) continue;
      findings.push_back(about(
          key, frozen,
          {.rule = Rule::Frozen,
           .severity = frozen.tally.count * 5 <= moving ? Severity::Warning : Severity::Note,
           .message = fmt::format("{} never changes in {}, where it does in the rest. {}", quoteName(key),
                                  evidence.share(frozen.tally), firstFlaggedText(frozen)),
           .effect = "It parses, and the model learns from a recording that stood still.",
           .fix =
               "Look for a stuck sensor, or a buffer that was written again and again, and leave those records out."}));
    }
  }

  bool hasSeries_;
};

}  // namespace

RecordRulePtr makeFrozen(const RuleContext& context) {
  return std::make_shared<Frozen>(context.samples);
}

}  // namespace rs
