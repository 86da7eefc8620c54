#include "ui/model/model_check.h"

#include "core/checks/dry_run/model_findings.h"
#include "ui/document/document.h"
#include "ui/document/finding_board.h"
#include "ui/document/model_session.h"
#include "ui/document/task_inputs.h"

namespace rs {

ModelCheck::ModelCheck(Document& document, ModelSession& model, FindingBoard& findings, const TaskSource& tasks,
                       QObject* owner)
    : QObject(owner), document_(document), model_(model), findings_(findings), task_(tasks, this) {
  connect(&model, &ModelSession::planChanged, this, &ModelCheck::follow);
  connect(&task_, &UserTask::outdated, this, [this] {
    checked_.reset();
    follow();
  });
  connect(&document, &Document::datasetChanged, this, &ModelCheck::followGrowth);
  connect(&task_, &UserTask::changed, this, &ModelCheck::followGrowth, Qt::QueuedConnection);
}

void ModelCheck::follow() {
  const auto plan = model_.currentPlan();
  if (std::exchange(checked_, plan) == plan && plan) return;
  task_.drop();
  inspecting_.cancel();
  // This one is known at once.
  const auto unbatchable = plan ? unbatchableFinding(plan->signature) : std::nullopt;
  show({.findings = unbatchable ? shareFindings({*unbatchable}) : FindingList()});
  if (!plan) return;
  if (document_.sampled()) start();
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
  if (outcome_.table.run && !task_.busy() && begunOn_ != document_.dataset()) start();
}

void ModelCheck::start() {
  begunOn_ = document_.dataset();
  task_.start("Checking the model's inputs", UserTask::Needs::Index,
              [this, plan = checked_](const TaskInputs& inputs) -> Result<Delivery> {
                auto checked = runCheck(
                    {.data = inputs.data(), .runsRules = false, .model = ModelRequest{.plan = plan}}, inputs.context);
                if (!checked) return fail(checked);
                Outcome outcome{.findings = shareFindings(checked->modelRun->findings)};
                outcome.table = SpecTable::contentOf(inputs.dataset, std::move(*checked->modelRun));
                return [this, outcome] {
                  begunOn_ = outcome.table.dataset;
                  show(outcome);
                };
              });
}

void ModelCheck::show(Outcome outcome) {
  const bool wasPosted = outcome_.table.run != nullptr;
  outcome_ = std::move(outcome);
  if (const auto& run = outcome_.table.run) {
    findings_.post("model",
                   {.dataset = outcome_.table.dataset, .findings = outcome_.findings, .complete = run->complete});
  } else if (wasPosted) {
    findings_.withdraw("model");
  }
  emit changed();
}

}  // namespace rs

#include "moc_model_check.cpp"
