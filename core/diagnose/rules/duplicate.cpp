#include "core/base/text.h"
#include "core/diagnose/rules/rules.h"

namespace rs {
namespace {

/// Its flags come from `RepeatFinder`, which needs the records in order.
class Duplicate final : public Rule {
  void report(const Evidence& evidence, Findings& findings) const override {
    const Offenders& repeats = evidence.flags.of(kRepeatFlag, "");
    const Offenders& unremembered = evidence.flags.of(kUnrememberedFlag, "");
    if (repeats.tally.count + unremembered.tally.count == 0) return;
    const std::uint64_t sound = evidence.profile.records - evidence.profile.damaged;
    Finding finding{.rule = "duplicate",
                    .message = "No repeated record was found.",
                    .fix = "Check a part of the dataset at a time."};
    if (repeats.tally.count > 0) {
      finding = {.rule = "duplicate",
                 .message = fmt::format("The keys and values of an earlier record are repeated in {}.",
                                        evidence.share(repeats.tally, sound)),
                 .effect = "They weigh more in training, and may land on both sides of a split.",
                 .fix =
                     "Unless equal records are natural in this data, look for an input that was written twice. Compare "
                     "two splits to see whether they share records.",
                 .count = repeats.tally.count,
                 .records = repeats.records};
    }
    if (unremembered.tally.count > 0) {
      finding.message += fmt::format(" To bound memory, records from {} on were compared only with those before it.",
                                     grouped(unremembered.records.ranges().front().begin));
    }
    findings.push_back(std::move(finding));
  }
};

}  // namespace

RulePtr duplicateRule() {
  return std::make_shared<Duplicate>();
}

}  // namespace rs
