#include "ui/model/model_check.h"

#include "core/checks/dry_run/preflight.h"

namespace rs {

ModelCheck::ModelCheck(Workspace& workspace, QObject* owner)
    : QObject(owner), workspace_(workspace), task_(workspace, this) {
  connect(&workspace.model, &ModelSession::planChanged, this, &ModelCheck::follow);
  connect(&task_, &UserTask::outdated, this, [this] {
    checked_.reset();
    follow();
  });
  connect(&workspace.document, &Document::datasetChanged, this, &ModelCheck::followGrowth);
  connect(&task_, &UserTask::changed, this, &ModelCheck::followGrowth, Qt::QueuedConnection);
}

void ModelCheck::follow() {
  const ModelSession& session = workspace_.model;
  const auto plan = session.planning() || !session.planProblem().isEmpty() ? nullptr : session.plan();
  if (std::exchange(checked_, plan) == plan && plan) return;
  task_.drop();
  inspecting_.cancel();
  // This one is known at once.
  const auto unbatchable = plan ? unbatchableFinding(plan->signature) : std::nullopt;
  show({.findings = unbatchable ? shareFindings({*unbatchable}) : FindingList()});
  if (!plan) return;
  if (workspace_.document.sampled()) start();
  // These need no data, so they do not wait for a long check of it.
  inspecting_.start([this, plan](const Job::Context& job) {
    Findings findings = modelFindings(*plan, job.stop);
    sortBySeverity(findings);
    job.post([this, shared = shareFindings(findings)] {
      if (!outcome_.table.run) show({.findings = shared});
    });
  });
}

void ModelCheck::followGrowth() {
  if (outcome_.table.run && !task_.busy() && begunOn_ != workspace_.document.dataset()) start();
}

void ModelCheck::start() {
  begunOn_ = workspace_.document.dataset();
  task_.start("Checking the model's inputs", UserTask::Needs::Index,
              [this, plan = checked_](const TaskInputs& inputs) -> Result<Delivery> {
                auto run = preflight(*inputs.dataset, inputs.dataset->allRecords(), *plan, inputs.scan);
                if (!run) return fail(run);
                sortBySeverity(run->findings);
                Outcome outcome{.findings = shareFindings(run->findings)};
                outcome.table = SpecTable::contentOf(inputs.dataset, std::make_shared<const DryRun>(std::move(*run)));
                return [this, outcome] {
                  begunOn_ = outcome.table.dataset;
                  show(outcome);
                };
              });
}

void ModelCheck::show(Outcome outcome) {
  FindingBoard& board = workspace_.analysis.findings;
  const bool wasPosted = outcome_.table.run != nullptr;
  outcome_ = std::move(outcome);
  if (const auto& run = outcome_.table.run) {
    board.post("model", {.dataset = outcome_.table.dataset, .findings = outcome_.findings, .complete = run->complete});
  } else if (wasPosted) {
    board.withdraw("model");
  }
  emit changed();
}

}  // namespace rs

#include "moc_model_check.cpp"
