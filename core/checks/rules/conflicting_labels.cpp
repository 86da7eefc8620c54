// Class ids with more than one name. Equal inputs with different labels are found in analysis/label_conflicts.cpp.
#include <absl/strings/str_split.h>

#include "core/checks/record_rule.h"

namespace rs {
namespace {

/// The key of the ids that go with a key of class names; empty if it is none.
std::string idKeyOf(Bytes key) {
  if (key.ends_with("class/text")) return std::string(key.substr(0, key.size() - 4)) + "label";
  for (const Bytes ending : {"label_text", "label_name", "class_name"}) {
    if (key.ends_with(ending)) return std::string(key.substr(0, key.size() - ending.size())) + "label";
  }
  return {};
}

class ConflictingLabels final : public RecordRule {
  /// Under the key of the names, the id and the name, each on a line.
  static constexpr std::string_view kNamed = "class name";

  [[nodiscard]] bool watches(Bytes key) const override { return !idKeyOf(key).empty(); }

  void inspect(const ScannedRecord& scanned, FlagCounter& flags) const override {
    // Larger ones are no classes, and would each take memory.
    constexpr std::int64_t kMaxId = 25'000;
    constexpr std::size_t kMaxName = 200;
    for (const Feature& names : scanned.example->features()) {
      const Feature* ids = watches(names.key) ? scanned.example->find(idKeyOf(names.key)) : nullptr;
      if (ids == nullptr || ids->type != FeatureType::Int64 || ids->count != names.count) continue;
      const std::vector<std::int64_t> numbers = ids->ints();
      auto id = numbers.begin();
      names.forEachString([&](Bytes name) {
        if (*id >= 0 && *id <= kMaxId && !name.empty() && name.size() <= kMaxName)
          flags.raise(kNamed, fmt::format("{}\n{}\n{}", names.key, *id, name), scanned.id);
        ++id;
      });
    }
  }

  void report(const Evidence& evidence, Findings& findings) const override {
    using Names = std::vector<std::pair<std::string, const FlaggedRecords*>>;
    std::map<std::string, std::map<std::string, Names>> byKey;
    for (const auto& [text, flagged] : evidence.flags.of(kNamed)) {
      const std::vector<std::string> parts = absl::StrSplit(text, absl::MaxSplits('\n', 2));
      if (parts.size() == 3) byKey[parts[0]][parts[1]].emplace_back(parts[2], &flagged);
    }
    for (auto& [key, byId] : byKey) {
      FlaggedRecords odd;
      std::uint64_t agreeing = 0;
      for (auto& [id, names] : byId) {
        std::ranges::stable_sort(names, std::greater(), [](const auto& each) { return each.second->tally.count; });
        agreeing += names[0].second->tally.count;
        for (const auto& [name, flagged] : std::span(names).subspan(1)) {
          if (odd.records.empty() || flagged->records.ranges()[0].begin < odd.records.ranges()[0].begin)
            odd.detail = fmt::format("class {} is {}, and {} in {}", id, quoteName(name), quoteName(names[0].first),
                                     counted(names[0].second->tally.count, "record"));
          const std::uint64_t listed = odd.records.size() + flagged->records.size();
          odd.records.add(flagged->records);
          odd.tally += flagged->tally;
          odd.tally.count -= listed - odd.records.size();
        }
      }
      if (odd.records.empty()) continue;
      findings.push_back(
          about(key, odd,
                {.rule = Rule::ConflictingLabels,
                 // Several names may be put in one class on purpose.
                 .severity = evidence.standsOut(odd.tally, 4 * agreeing) ? Severity::Warning : Severity::Note,
                 .message = fmt::format("{} gives a class id another name than elsewhere in {}. {}", quoteName(key),
                                        evidence.share(odd.tally), firstFlaggedText(odd)),
                 .effect = "It parses. Training goes by the id, so these may be learned as the wrong class.",
                 .fix = "Take the id and the name from one label map."}));
    }
  }
};

}  // namespace

RecordRulePtr makeConflictingLabels(const RuleContext& /*context*/) {
  return std::make_shared<ConflictingLabels>();
}

}  // namespace rs
