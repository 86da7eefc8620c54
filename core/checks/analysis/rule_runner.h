// The accumulator of the rules about records.
#pragma once

#include "core/base/fingerprint_sorter.h"
#include "core/checks/record_rule.h"

namespace rs {

class RuleRunner final : public RecordWatcher {
 public:
  /// Makes every rule of rules.inc.
  explicit RuleRunner(const RuleContext& context);
  explicit RuleRunner(std::vector<RecordRulePtr> rules) : rules_(std::move(rules)) {}

  [[nodiscard]] std::unique_ptr<RecordWatcher> fork() const override { return std::make_unique<RuleRunner>(rules_); }
  void begin(const PieceInfo& piece) override;
  void add(const ScannedRecord& record) override;
  [[nodiscard]] bool accepts(const RecordWatcher& other) const override;
  void merge(RecordWatcher& other) override;

  /// `profile` is that of the same records.
  void report(const Dataset& dataset, const Profile& profile, const Readings& readings, Findings& findings) const;
  /// Of each record, owned by the bits of its id.
  FingerprintSorter& fingerprints() { return fingerprints_; }

 private:
  std::vector<RecordRulePtr> rules_;
  /// A rule is called only once its piece has had a key that it watches.
  std::vector<const RecordRule*> active_;
  std::vector<const RecordRule*> waiting_;
  FlagCounter flags_;
  FingerprintSorter fingerprints_;
};

}  // namespace rs
