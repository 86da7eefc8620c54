#include <set>

#include "core/checks/record_rule.h"
#include "core/media/infer/key_words.h"
#include "core/media/infer/tokens.h"

namespace rs {
namespace {

struct Padding {
  std::int64_t id = 0;
  bool isInFront = false;
};

/// By the id that masks hide; or if they hide none, by the one that lists often end with twice over.
Padding paddingIn(std::span<const Example> samples) {
  using Counts = std::map<std::pair<std::int64_t, bool>, std::size_t>;
  Counts hidden;
  Counts doubled;
  for (const Example& sample : samples) {
    for (const Feature& feature : sample.features()) {
      const Feature* mask = feature.count > 1 && holdsTokens(feature) ? maskBeside(sample, feature) : nullptr;
      if (mask == nullptr) continue;
      const std::vector<std::int64_t> ids = feature.ints();
      const std::vector<std::int64_t> marks = mask->ints();
      std::set<std::int64_t> under;
      for (std::size_t place = 0; place < ids.size(); ++place) {
        if (marks[place] == 0) under.insert(ids[place]);
      }
      if (under.size() == 1) ++hidden[{*under.begin(), marks[0] == 0}];
      if (ids.back() == ids[ids.size() - 2]) ++doubled[{ids.back(), false}];
    }
  }
  const Counts& counts = hidden.empty() ? doubled : hidden;
  const auto best = std::ranges::max_element(counts, {}, [](const auto& each) { return each.second; });
  const bool isKnown = best != counts.end() && (!hidden.empty() || best->second * 20 >= samples.size());
  return isKnown ? Padding{best->first.first, best->first.second} : Padding();
}

class BadMask final : public RecordRule {
 public:
  explicit BadMask(std::span<const Example> samples) : padding_(paddingIn(samples)) {}

 private:
  static constexpr std::string_view kBadMask = "bad mask";
  static constexpr std::string_view kNoText = "no text";
  /// Either is a convention where it is usual.
  static constexpr std::string_view kOddMask = "inverted mask, or one too long";

  [[nodiscard]] std::string learned() const override { return fmt::format("{} {}", padding_.id, padding_.isInFront); }
  [[nodiscard]] bool watches(Bytes key) const override { return key.ends_with("_mask"); }

  void inspect(const ScannedRecord& scanned, FlagCounter& flags) const override {
    for (const Feature& feature : scanned.example->features()) {
      const Feature* mask = feature.count > 1 && holdsTokens(feature) ? maskBeside(*scanned.example, feature) : nullptr;
      // That of the targets may say what the loss covers.
      if (mask == nullptr || hasAnyWord(wordsOf(mask->key), {"target", "targets", "output", "answer"})) continue;
      const std::vector<std::int64_t> ids = feature.ints();
      const std::vector<std::int64_t> marks = mask->ints();
      if (std::ranges::max(marks) > 1) continue;
      Range real{0, ids.size()};
      while (real.end > 0 && ids[real.end - 1] == padding_.id) --real.end;
      while (real.begin < real.end && ids[real.begin] == padding_.id && (padding_.isInFront || marks[real.begin] == 0))
        ++real.begin;
      if (constexpr std::size_t kMinLength = 8; real.size() <= 2 && ids.size() >= kMinLength)
        flags.raise(kNoText, feature.key, scanned.id);
      std::size_t hidden = 0;
      std::size_t shown = 0;
      for (std::size_t place = 0; place < ids.size(); ++place) {
        hidden += marks[place] == 0 && ids[place] != padding_.id ? 1 : 0;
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
    for (const auto& [key, empty] : evidence.flags.of(kNoText)) {
      findings.push_back(
          about(key, empty,
                {.rule = Rule::EmptyFeature,
                 .message = fmt::format("{} has at most two tokens before its padding in {}. With a start and an end "
                                        "mark, that is an empty text.",
                                        quoteName(key), evidence.share(empty.tally)),
                 .effect = "They parse, and the model learns their labels from nothing.",
                 .fix = "Unless they only fill up a batch, look for a wrong column or a step that strips the text."}));
    }
    for (const FeatureProfile& feature : evidence.profile.features) {
      FlaggedRecords bad = evidence.flags.of(kBadMask, feature.key);
      if (const FlaggedRecords& odd = evidence.flags.of(kOddMask, feature.key);
          feature.numbers.zeros > 0 && odd.tally.count > 0 && odd.tally.count * 10 <= feature.present) {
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

  Padding padding_;
};

}  // namespace

RecordRulePtr makeBadMask(const RuleContext& context) {
  return std::make_shared<BadMask>(context.samples);
}

}  // namespace rs
