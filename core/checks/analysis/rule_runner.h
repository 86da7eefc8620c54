// The accumulator of the rules about records.
#pragma once

#include <map>

#include "core/base/fingerprint_sorter.h"
#include "core/checks/analysis/label_conflicts.h"
#include "core/checks/analysis/records_by_trait.h"
#include "core/checks/record_rule.h"

namespace rs {

class RuleRunner final : public RecordWatcher {
 public:
  /// Makes every rule of rules.inc.
  explicit RuleRunner(const RuleContext& context);
  explicit RuleRunner(std::vector<RecordRulePtr> rules, LabelConflicts::Keys keys = {})
      : rules_(std::move(rules)), conflicts_(std::move(keys)) {}

  [[nodiscard]] std::unique_ptr<RecordWatcher> fork() const override {
    return std::make_unique<RuleRunner>(rules_, conflicts_.keys());
  }
  void begin(const PieceInfo& piece) override;
  void add(const ScannedRecord& record) override;
  void end(std::uint64_t damagedRecords) override;
  [[nodiscard]] bool accepts(const RecordWatcher& other) const override;
  void merge(RecordWatcher& other) override;

  /// `profile` is that of the same records.
  void report(const Dataset& dataset, const Profile& profile, const Readings& readings, Findings& findings) const;
  /// Of each record, owned by the bits of its id.
  FingerprintSorter& fingerprints() { return fingerprints_; }
  LabelConflicts& conflicts() { return conflicts_; }
  [[nodiscard]] bool inspectedByLearning(const std::string& key) const { return inspected_.contains(key); }
  /// Empty unless the files were kept apart, as they are for a scan that is saved.
  [[nodiscard]] const RecordsByTrait& byTrait() const { return byTrait_; }

 private:
  friend struct Stored;

  std::vector<RecordRulePtr> rules_;
  LabelConflicts conflicts_;
  /// A rule is called only once its piece has had a key that it watches.
  std::vector<const RecordRule*> active_;
  std::vector<const RecordRule*> waiting_;
  FlagCounter flags_;
  FingerprintSorter fingerprints_;
  bool isSaved_ = false;
  RecordsByTrait byTrait_;
  /// For each of the rules' `learnedKeys`, the files in which it was inspected.
  std::map<std::string, FileGroups> inspected_;
};

}  // namespace rs
