#include "core/checks/record_rule.h"
#include "core/media/infer/tokens.h"

namespace rs {
namespace {

/// The id that most often ends or starts a list twice over.
std::int64_t paddingIdIn(std::span<const Example> samples) {
  std::map<std::int64_t, std::size_t> counts{{0, 1}};
  for (const Example& sample : samples) {
    for (const Feature& feature : sample.features()) {
      if (feature.count < 2 || !holdsTokens(feature) || maskBeside(sample, feature) == nullptr) continue;
      const std::vector<std::int64_t> ids = feature.ints();
      if (ids[0] == ids[1]) ++counts[ids[0]];
      if (ids.back() == ids[ids.size() - 2]) ++counts[ids.back()];
    }
  }
  const auto& [id, count] = *std::ranges::max_element(counts, {}, [](const auto& each) { return each.second; });
  return count * 20 >= samples.size() ? id : 0;
}

class BadMask final : public RecordRule {
 public:
  explicit BadMask(std::span<const Example> samples) : padding_(paddingIdIn(samples)) {}

 private:
  static constexpr std::string_view kBadMask = "bad mask";
  /// Either is a convention where it is usual.
  static constexpr std::string_view kOddMask = "inverted mask, or one too long";

  [[nodiscard]] std::string learned() const override { return std::to_string(padding_); }
  [[nodiscard]] bool watches(Bytes key) const override { return key.ends_with("_mask"); }

  void inspect(const ScannedRecord& scanned, FlagCounter& flags) const override {
    for (const Feature& feature : scanned.example->features()) {
      const Feature* mask = feature.count > 1 && holdsTokens(feature) ? maskBeside(*scanned.example, feature) : nullptr;
      if (mask == nullptr) continue;
      const std::vector<std::int64_t> ids = feature.ints();
      const std::vector<std::int64_t> marks = mask->ints();
      if (std::ranges::max(marks) > 1) continue;
      Range real{0, ids.size()};
      while (real.end > 0 && ids[real.end - 1] == padding_) --real.end;
      while (real.begin < real.end && ids[real.begin] == padding_ && marks[real.begin] == 0) ++real.begin;
      std::size_t hidden = 0;
      std::size_t shown = 0;
      for (std::size_t place = 0; place < ids.size(); ++place) {
        hidden += marks[place] == 0 && ids[place] != padding_ ? 1 : 0;
        shown += marks[place] != 0 && !real.contains(place) ? 1 : 0;
      }
      if (hidden + shown == 0) continue;
      const bool isConvention = hidden + shown == ids.size() || (hidden == 0 && shown == 1);
      flags.raise(isConvention ? kOddMask : kBadMask, mask->key, scanned.id, [&] {
        return fmt::format("{} has {} before its padding, and the mask marks {}", quoteName(feature.key),
                           counted(real.size(), "token"), grouped(std::ranges::count(marks, 1)));
      });
    }
  }

  void report(const Evidence& evidence, Findings& findings) const override {
    for (const FeatureProfile& feature : evidence.profile.features) {
      FlaggedRecords bad = evidence.flags.of(kBadMask, feature.key);
      if (const FlaggedRecords& odd = evidence.flags.of(kOddMask, feature.key);
          odd.tally.count > 0 && odd.tally.count * 10 <= feature.present) {
        if (bad.records.empty() || odd.records.ranges()[0].begin < bad.records.ranges()[0].begin)
          bad.detail = odd.detail;
        bad.tally += odd.tally;
        bad.records.add(odd.records);
      }
      if (bad.tally.count == 0) continue;
      findings.push_back(
          about(feature.key, bad,
                {.rule = Rule::BadMask,
                 .severity = Severity::Warning,
                 .message = fmt::format("{} disagrees with the padding in {}. {}", quoteName(feature.key),
                                        evidence.share(bad.tally), firstFlaggedText(bad)),
                 .effect = "It parses. The model then attends to padding, or never sees some tokens.",
                 .fix = "Make the mask from the ids, after cutting them and before padding them."}));
    }
  }

  std::int64_t padding_;
};

}  // namespace

RecordRulePtr makeBadMask(const RuleContext& context) {
  return std::make_shared<BadMask>(context.samples);
}

}  // namespace rs
