// The steps of a repair, checked against a dataset and ready to apply. Immutable, so usable on any thread.
#pragma once

#include "core/checks/analysis/analysis.h"
#include "core/query/type_check.h"
#include "core/repair/draft.h"
#include "core/repair/steps.h"

namespace rs {

struct RepairPlan {
  /// False if it could not be computed for the record, which then stays as it is. A failure ends the repair.
  using Action = std::function<Result<bool>(Draft&)>;

  struct Step {
    RepairStep step;
    /// Makes the action for one thread, which may refer to the plan. Unset if the step only arranges the files.
    std::function<Action(const RepairPlan&)> start;
    /// What the user should know, if anything.
    std::string remark;
  };

  DatasetPtr dataset;
  QueryOptions query;
  std::vector<Step> steps;
  std::optional<std::uint64_t> seed;
  /// 0 to keep the files as they are.
  std::size_t shards = 0;
};

using RepairPlanPtr = std::shared_ptr<const RepairPlan>;

/// What some steps need to know first. Each is called only then.
struct RepairEvidence {
  /// That of all the records.
  std::function<Result<Analysis>()> analysis;
  std::function<Result<RecordSet>(const std::string& splitOrPath)> leaksFrom;
  /// The records that will not be copied, whatever the steps.
  RecordSet unchosen;
};

/// Reads records, and blocks its caller.
Result<RepairPlanPtr> planRepair(const DatasetPtr& dataset, std::vector<RepairStep> steps,
                                 const RepairEvidence& evidence, const QueryOptions& options);

/// What one step did.
struct StepEffect {
  std::uint64_t changed = 0;
  std::uint64_t dropped = 0;
  /// Those for which it had no value.
  std::uint64_t skipped = 0;
  /// The first of those that it changed or dropped.
  RecordSet records;

  void merge(const StepEffect& later);
};

/// Applies a plan to one record after another. The plan must outlive it. Belongs to one thread.
class Mender {
 public:
  explicit Mender(const RepairPlan& plan);

  /// Valid until the next call, and as long as the record is.
  Result<const Draft*> apply(const Record& record);
  /// One for each of the plan's steps.
  [[nodiscard]] const std::vector<StepEffect>& effects() const { return effects_; }

 private:
  const RepairPlan& plan_;
  std::vector<RepairPlan::Action> actions_;
  std::vector<StepEffect> effects_;
  Draft draft_;
};

}  // namespace rs
