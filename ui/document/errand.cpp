#include "ui/document/errand.h"

#include "ui/document/strings.h"

namespace rs {

Result<Survey> Material::survey() const {
  if (surveyed) {
    Survey known{.profile = surveyed->profile, .complete = true};
    for (const FindingPtr& finding : surveyed->found.findings) known.findings.push_back(*finding);
    return known;
  }
  SurveyOptions options{.scan = scan, .readings = readings, .listed = UINT64_MAX};
  if (labels) options.labels = *labels;
  auto made = surveyRecords(*dataset, dataset->allRecords(), options);
  if (made && !made->complete) return fail("stopped before every record was checked");
  return made;
}

Errand::Errand(Workspace& workspace, QObject* owner, Effect effect)
    : QObject(owner), workspace_(workspace), effect_(effect) {
  const Document& document = workspace.document;
  connect(&job_, &Job::threw, this, [this] { emit failed("It could not be finished."); });
  connect(&job_, &Job::busyChanged, this, &Errand::changed);
  connect(&document, &Document::stateChanged, this, &Errand::advance);
  connect(&document, &Document::readingsChanged, this, &Errand::advance);
  connect(&workspace.survey, &SurveySession::changed, this, &Errand::advance, Qt::QueuedConnection);
  connect(&workspace.survey, &SurveySession::progressChanged, this, &Errand::advance);
  connect(&document, &Document::datasetChanged, this, [this, &document](const DatasetPtr& before) {
    if (before && numbersMoved(*before, *document.dataset())) emit outdated();
  });
  connect(&document, &Document::reset, this, [this] {
    if (waiting_) cancel();
    emit outdated();
  });
}

void Errand::start(const QString& title, Needs needs, Work work) {
  title_ = title;
  needs_ = needs;
  waiting_ = std::move(work);
  progress_.reset();
  job_.cancel();
  emit started();
  advance();
}

void Errand::cancel() {
  if (!waiting_) return job_.interrupt();
  drop();
  emit cancelled();
}

void Errand::drop() {
  waiting_ = nullptr;
  job_.cancel();
  emit changed();
}

std::optional<double> Errand::progress() const {
  const SurveySession& survey = workspace_.survey;
  return waiting_ && survey.state() == SurveySession::State::Running ? survey.progress() : progress_;
}

bool Errand::mustWait() const {
  const Document& document = workspace_.document;
  const SurveySession& survey = workspace_.survey;
  if (needs_ == Needs::Nothing) return false;
  if (document.state() == Document::State::Indexing) return true;
  if (!document.dataset()) return false;
  if (!document.fullySampled()) return true;
  return needs_ == Needs::Survey && survey.state() == SurveySession::State::Running && survey.part().isWhole();
}

Material Errand::gather() const {
  const SurveySession& survey = workspace_.survey;
  const FindingSet& found = survey.outcome().found;
  Material material{.dataset = workspace_.document.dataset(),
                    .readings = workspace_.document.readings(),
                    .labels = survey.labels.map(),
                    .otherFindings = survey.findings.all(),
                    .silences = survey.findings.silences(),
                    .spec = survey.spec(),
                    .model = workspace_.model.model()};
  if (!workspace_.model.planning() && workspace_.model.planProblem().isEmpty()) material.plan = workspace_.model.plan();
  if (survey.state() == SurveySession::State::Done && found.among.isWhole() && found.dataset == material.dataset)
    material.surveyed = survey.outcome();
  const absl::flat_hash_set<FindingPtr> own(survey.posted().begin(), survey.posted().end());
  std::erase_if(material.otherFindings, [&](const FindingPtr& finding) { return own.contains(finding); });
  return material;
}

void Errand::advance() {
  if (!waiting_) return;
  if (mustWait()) return emit changed();
  const DatasetPtr& dataset = workspace_.document.dataset();
  if (needs_ != Needs::Nothing && (!dataset || !dataset->complete())) {
    drop();
    return emit failed(dataset ? "Indexing was cancelled, so not every record is known. Reload (F5), and try again."
                               : "No dataset is open.");
  }
  job_.start([this, work = std::exchange(waiting_, nullptr), material = gather()](const Job::Context& job) mutable {
    material.scan = {job.stop, [&, told = 0.0](double share) mutable {
                       if (std::abs(share - told) < 0.005) return;
                       job.post([this, share = told = share] {
                         progress_ = share;
                         emit changed();
                       });
                     }};
    const Result<Delivery> result = work(material);
    if (result) return job.post(*result);
    job.post([this, stopped = job.stop.stop_requested(), why = sentence(result.error().message)] {
      stopped ? emit cancelled() : emit failed(why);
    });
  });
}

}  // namespace rs
