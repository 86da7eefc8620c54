#include "ui/document/user_task.h"

#include "ui/document/strings.h"

namespace rs {

Result<Analysis> TaskInputs::analysis() const {
  if (analyzed) {
    Analysis known{.profile = analyzed->profile, .complete = true};
    for (const FindingPtr& finding : analyzed->found.findings) known.findings.push_back(*finding);
    return known;
  }
  AnalysisOptions options{.scan = scan, .readings = readings, .listed = UINT64_MAX};
  if (labels) options.labels = *labels;
  auto made = analyzeRecords(*dataset, dataset->allRecords(), options);
  if (made && !made->complete) return fail("stopped before every record was checked");
  return made;
}

UserTask::UserTask(Workspace& workspace, QObject* owner, Effect effect)
    : QObject(owner), workspace_(workspace), effect_(effect) {
  const Document& document = workspace.document;
  connect(&job_, &Job::threw, this, [this] { emit failed("It could not be finished."); });
  connect(&job_, &Job::busyChanged, this, &UserTask::changed);
  connect(&document, &Document::stateChanged, this, &UserTask::advance);
  connect(&document, &Document::readingsChanged, this, &UserTask::advance);
  connect(&workspace.analysis, &AnalysisSession::changed, this, &UserTask::advance, Qt::QueuedConnection);
  connect(&workspace.analysis, &AnalysisSession::progressChanged, this, &UserTask::advance);
  connect(&document, &Document::datasetChanged, this, [this, &document](const DatasetPtr& before) {
    if (before && numbersMoved(*before, *document.dataset())) emit outdated();
  });
  connect(&document, &Document::reset, this, [this] {
    if (waiting_) cancel();
    emit outdated();
  });
}

void UserTask::start(const QString& title, Needs needs, Work work) {
  title_ = title;
  needs_ = needs;
  waiting_ = std::move(work);
  progress_.reset();
  job_.cancel();
  emit started();
  advance();
}

void UserTask::cancel() {
  if (!waiting_) return job_.interrupt();
  drop();
  emit cancelled();
}

void UserTask::drop() {
  waiting_ = nullptr;
  job_.cancel();
  emit changed();
}

std::optional<double> UserTask::progress() const {
  const AnalysisSession& analysis = workspace_.analysis;
  return waiting_ && analysis.state() == AnalysisSession::State::Running ? analysis.progress() : progress_;
}

bool UserTask::mustWait() const {
  const Document& document = workspace_.document;
  const AnalysisSession& analysis = workspace_.analysis;
  if (needs_ == Needs::Nothing) return false;
  if (document.state() == Document::State::Indexing) return true;
  if (!document.dataset()) return false;
  if (!document.fullySampled()) return true;
  return needs_ == Needs::Analysis && analysis.state() == AnalysisSession::State::Running && analysis.part().isWhole();
}

TaskInputs UserTask::gather() const {
  const AnalysisSession& analysis = workspace_.analysis;
  const FindingSet& found = analysis.outcome().found;
  TaskInputs inputs{.dataset = workspace_.document.dataset(),
                    .readings = workspace_.document.readings(),
                    .labels = analysis.labels.map(),
                    .otherFindings = analysis.findings.all(),
                    .silences = analysis.findings.silences(),
                    .spec = analysis.spec(),
                    .model = workspace_.model.model()};
  if (!workspace_.model.planning() && workspace_.model.planProblem().isEmpty()) inputs.plan = workspace_.model.plan();
  if (analysis.state() == AnalysisSession::State::Done && found.among.isWhole() && found.dataset == inputs.dataset)
    inputs.analyzed = analysis.outcome();
  const absl::flat_hash_set<FindingPtr> own(analysis.posted().begin(), analysis.posted().end());
  std::erase_if(inputs.otherFindings, [&](const FindingPtr& finding) { return own.contains(finding); });
  return inputs;
}

void UserTask::advance() {
  if (!waiting_) return;
  if (mustWait()) return emit changed();
  const DatasetPtr& dataset = workspace_.document.dataset();
  if (needs_ != Needs::Nothing && (!dataset || !dataset->complete())) {
    drop();
    return emit failed(dataset ? "Indexing was cancelled, so not every record is known. Reload (F5), and try again."
                               : "No dataset is open.");
  }
  job_.start([this, work = std::exchange(waiting_, nullptr), inputs = gather()](const Job::Context& job) mutable {
    inputs.scan = {job.stop, [&, told = 0.0](double share) mutable {
                     if (std::abs(share - told) < 0.005) return;
                     job.post([this, share = told = share] {
                       progress_ = share;
                       emit changed();
                     });
                   }};
    const Result<Delivery> result = work(inputs);
    if (result) return job.post(*result);
    job.post([this, stopped = job.stop.stop_requested(), why = sentence(result.error().message)] {
      stopped ? emit cancelled() : emit failed(why);
    });
  });
}

}  // namespace rs

#include "moc_user_task.cpp"
