#include "core/checks/analysis/rule_runner.h"

namespace rs {

RuleRunner::RuleRunner(const RuleContext& context) {
#define RULE(...)
#define RECORD_RULE(Id, ...) rules_.push_back(make##Id(context));
#include "core/checks/rules.inc"
}

void RuleRunner::begin(const PieceInfo& piece) {
  flags_.begin(piece);
  for (const RecordRulePtr& rule : rules_) (rule->watchesAll() ? active_ : waiting_).push_back(rule.get());
}

void RuleRunner::add(const ScannedRecord& record) {
  for (const Bytes key : record.newKeys) {
    const auto woken = std::ranges::partition(waiting_, [key](const RecordRule* rule) { return !rule->watches(key); });
    active_.insert(active_.end(), woken.begin(), woken.end());
    waiting_.erase(woken.begin(), woken.end());
  }
  fingerprints_.add({record.fingerprint, record.id.bits});
  for (const RecordRule* rule : active_) rule->inspect(record, flags_);
}

bool RuleRunner::accepts(const RecordWatcher& other) const {
  const auto agree = [](const RecordRulePtr& own, const RecordRulePtr& theirs) {
    return own == theirs || own->learned() == theirs->learned();
  };
  return std::ranges::equal(rules_, static_cast<const RuleRunner&>(other).rules_, agree);
}

void RuleRunner::merge(RecordWatcher& other) {
  auto& theirs = static_cast<RuleRunner&>(other);
  flags_.merge(theirs.flags_);
  fingerprints_.merge(theirs.fingerprints_);
}

void RuleRunner::report(const Dataset& dataset, const Profile& profile, const Readings& readings,
                        Findings& findings) const {
  const Flags flags = flags_.finish(dataset);
  for (const RecordRulePtr& rule : rules_) {
    if (profile.holdsExamples() || !rule->needsExamples()) rule->report({dataset, profile, flags, readings}, findings);
  }
}

}  // namespace rs
