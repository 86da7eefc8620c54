#include "ui/document/user_task.h"

#include "ui/document/document.h"
#include "ui/document/strings.h"
#include "ui/document/task_inputs.h"

namespace rs {

UserTask::UserTask(const TaskSource& source, QObject* owner, Effect effect)
    : QObject(owner), source_(source), effect_(effect) {
  const Document& document = source.document();
  connect(&job_, &Job::threw, this, [this] { emit failed("It could not be finished."); });
  connect(&job_, &Job::busyChanged, this, &UserTask::changed);
  connect(&document, &Document::stateChanged, this, &UserTask::advance);
  connect(&document, &Document::readingsChanged, this, &UserTask::advance);
  connect(&source.analysis(), &AnalysisSession::changed, this, &UserTask::advance, Qt::QueuedConnection);
  connect(&source.analysis(), &AnalysisSession::progressChanged, this, &UserTask::advance);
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
  const AnalysisSession& analysis = source_.analysis();
  return waiting_ && analysis.state() == AnalysisSession::State::Running ? analysis.progress() : progress_;
}

bool UserTask::mustWait() const {
  const Document& document = source_.document();
  const AnalysisSession& analysis = source_.analysis();
  if (needs_ == Needs::Nothing) return false;
  if (document.state() == Document::State::Indexing) return true;
  if (!document.dataset() || (document.state() == Document::State::Changed && !document.sampled())) return false;
  if (!document.fullySampled()) return true;
  return needs_ == Needs::Analysis && analysis.state() == AnalysisSession::State::Running && analysis.part().isWhole();
}

void UserTask::advance() {
  if (!waiting_) return;
  if (mustWait()) return emit changed();
  const DatasetPtr& dataset = source_.document().dataset();
  if (needs_ != Needs::Nothing && (!dataset || !dataset->complete())) {
    drop();
    if (source_.document().isOnlyLooking())
      return emit failed(
          "This needs every record. Choose File > Read all, or File > Read the first records of each file.");
    return emit failed(dataset ? "Indexing was cancelled, so not every record is known. Reload (F5), and try again."
                               : "No dataset is open.");
  }
  job_.start(
      [this, work = std::exchange(waiting_, nullptr), inputs = source_.gather()](const Job::Context& job) mutable {
        inputs.context = {job.stop, [&, told = 0.0](std::string_view, double share) mutable {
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
