#include "core/checks/analysis/rule_runner.h"

#include "core/base/text.h"
#include "core/profile/describe.h"

namespace rs {

RuleRunner::RuleRunner(const RuleContext& context) : conflicts_(LabelConflicts::keysIn(context)) {
#define RULE(...)
#define RECORD_RULE(Id, ...) rules_.push_back(make##Id(context));
#include "core/checks/rules.inc"
}

void RuleRunner::begin(const PieceInfo& piece) {
  flags_.begin(piece);
  isSaved_ = piece.keepsFilesApart;
  if (isSaved_) byTrait_.begin(piece);
  for (const RecordRulePtr& rule : isSaved_ ? std::span(rules_) : std::span<RecordRulePtr>()) {
    for (const std::string& key : rule->learnedKeys()) inspected_[key].set(fileGroupOf(piece));
  }
  for (const RecordRulePtr& rule : rules_) (rule->watchesAll() ? active_ : waiting_).push_back(rule.get());
}

void RuleRunner::add(const ScannedRecord& record) {
  for (const Bytes key : record.newKeys) {
    const auto woken = std::ranges::partition(waiting_, [key](const RecordRule* rule) { return !rule->watches(key); });
    active_.insert(active_.end(), woken.begin(), woken.end());
    waiting_.erase(woken.begin(), woken.end());
  }
  fingerprints_.add({record.fingerprint, record.id.bits});
  conflicts_.add(record);
  for (const RecordRule* rule : active_) rule->inspect(record, flags_);
  if (isSaved_) byTrait_.add(record);
}

void RuleRunner::end(std::uint64_t damagedRecords) {
  if (isSaved_) byTrait_.end(damagedRecords);
}

bool RuleRunner::accepts(const RecordWatcher& other) const {
  const auto agree = [](const RecordRulePtr& own, const RecordRulePtr& theirs) {
    return own == theirs || own->learned() == theirs->learned();
  };
  const auto& theirs = static_cast<const RuleRunner&>(other);
  return conflicts_.keys() == theirs.conflicts_.keys() && std::ranges::equal(rules_, theirs.rules_, agree);
}

void RuleRunner::merge(RecordWatcher& other) {
  auto& theirs = static_cast<RuleRunner&>(other);
  flags_.merge(theirs.flags_);
  fingerprints_.merge(theirs.fingerprints_);
  conflicts_.merge(theirs.conflicts_);
  byTrait_.merge(theirs.byTrait_);
  for (const auto& [key, files] : theirs.inspected_) inspected_[key] |= files;
}

void RuleRunner::report(const Dataset& dataset, const Profile& profile, const Readings& readings,
                        Findings& findings) const {
  const Flags flags = flags_.finish(dataset);
  for (const RecordRulePtr& rule : rules_) {
    if (profile.holdsExamples() || !rule->needsExamples()) rule->report({dataset, profile, flags, readings}, findings);
  }
  std::vector<std::string> passedOver;
  for (const auto& [key, files] : inspected_) {
    const FeatureProfile* const feature = profile.find(key);
    bool everywhere = true;
    for (std::size_t group = 0; feature != nullptr && group < feature->byFiles.size(); ++group)
      everywhere &= feature->byFiles[group] == 0 || files[group];
    if (!everywhere) passedOver.push_back(quoteName(key));
  }
  if (passedOver.empty()) return;
  findings.push_back(
      {.rule = Rule::NotJudged,
       .message = fmt::format("In some files, {} could not be judged against parallel lists or the label "
                              "file: their scans sampled too little to know what goes together.",
                              listText(passedOver)),
       .fix = "Scan those files together with others."});
}

}  // namespace rs
