
#include <absl/container/flat_hash_set.h>

#include "core/base/key_table.h"
#include "core/checks/parallel_lists.h"
#include "core/checks/record_rule.h"

namespace rs {
namespace {

class UnevenLists final : public RecordRule {
 public:
  explicit UnevenLists(std::span<const Example> samples) : groups_(parallelGroupsIn(samples)) {
    for (ParallelGroup& group : groups_) {
      for (ParallelList& list : group.lists) list.number = keys_.add(list.key);
    }
  }

 private:
  static constexpr std::string_view kUneven = "uneven";
  static constexpr std::string_view kUnevenByConvention = "uneven by convention";

  struct Measured {
    const ParallelList* list;
    std::uint64_t length;

    [[nodiscard]] bool agreesWith(const Measured& other) const {
      return length * other.list->stride == other.length * list->stride;
    }
  };

  [[nodiscard]] std::string learned() const override {
    std::string text;
    for (const ParallelGroup& group : groups_) {
      for (const ParallelList& list : group.lists)
        text += fmt::format("{} {} {}, ", filterKey(list.key), list.stride, list.optional);
      text += '\n';
    }
    return text;
  }

  [[nodiscard]] std::vector<std::string> learnedKeys() const override { return keys_.keys(); }
  [[nodiscard]] bool watchesAll() const override { return !groups_.empty(); }

  void inspect(const ScannedRecord& scanned, FlagCounter& flags) const override {
    thread_local std::vector<Measured> measured;
    thread_local std::vector<std::optional<std::uint64_t>> lengths;
    lengths.assign(keys_.size(), std::nullopt);
    const auto note = [&](Bytes key, std::uint64_t length) {
      if (const std::uint32_t number = keys_.find(key); number != KeyTable::kNoKey) lengths[number] = length;
    };
    for (const FeatureList& list : scanned.example->featureLists()) note(list.key, list.steps.size());
    for (const Feature& feature : scanned.example->features()) note(feature.key, feature.count);
    for (const ParallelGroup& group : groups_) {
      measured.clear();
      for (const ParallelList& list : group.lists) {
        const auto length = lengths[list.number];
        if (length && (*length > 0 || !list.optional)) measured.push_back({&list, *length});
      }
      const auto agreeing = [](const Measured& one) {
        return std::ranges::count_if(measured, [&](const Measured& other) { return one.agreesWith(other); });
      };
      if (measured.empty() || agreeing(measured[0]) == std::ssize(measured)) continue;
      const Measured standard = std::ranges::max(measured, {}, agreeing);
      for (const Measured& each : measured) {
        if (each.agreesWith(standard)) continue;
        flags.raise(group.byConvention ? kUnevenByConvention : kUneven, each.list->key, scanned.id, [&] {
          return fmt::format("its length is {}, where that of {} is {}", grouped(each.length),
                             quoteName(standard.list->key), grouped(standard.length));
        });
      }
    }
  }

  void report(const Evidence& evidence, Findings& findings) const override {
    for (const std::string_view fault : {kUnevenByConvention, kUneven}) {
      for (const auto& [key, odd] : evidence.flags.of(fault)) {
        const FeatureProfile* feature = evidence.profile.find(key);
        // A list that is never filled is simply not in use.
        if (feature == nullptr || feature->recordLengths().most == 0) continue;
        if (fault == kUneven && !evidence.standsOut(odd.tally, evidence.profile.examples * 2)) continue;
        findings.push_back(
            about(key, odd,
                  {.rule = Rule::UnevenLists,
                   .severity = Severity::Warning,
                   .message = fmt::format("{} does not keep step with the lists beside it in {}. {}", quoteName(key),
                                          evidence.share(odd.tally), firstFlaggedText(odd)),
                   .effect = "They parse; pairing the lists then fails on their shapes, or pairs the wrong items.",
                   .fix = "Append to all of these lists together, once for each item."}));
      }
    }
  }

  std::vector<ParallelGroup> groups_;
  KeyTable keys_;
};

}  // namespace

RecordRulePtr makeUnevenLists(const RuleContext& context) {
  return std::make_shared<UnevenLists>(context.samples);
}

}  // namespace rs
