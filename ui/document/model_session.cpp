#include "ui/document/model_session.h"

#include <algorithm>
#include <chrono>

#include "core/checks/label_guessing.h"
#include "core/dataset/rows.h"
#include "core/media/infer/sampling.h"
#include "core/model/feed/run_plan.h"
#include "core/model/metrics/pixel_trial.h"
#include "core/storage/address.h"
#include "core/tasks/predict.h"
#include "ui/document/column_layout.h"
#include "ui/document/document.h"
#include "ui/document/strings.h"

namespace rs {

ModelFailure ModelFailure::ofRun(const Error& error) {
  if (error.remedy == Remedy::RunAlone)
    return {sentence(error.message) + " They are dropped. Run again: each record now runs alone.", error.remedy};
  if (error.remedy != Remedy::InstallTensorFlow) return {sentence(error.message), error.remedy};
  return {
      "Running a model needs TensorFlow's C library, and none was found. Installing downloads it into your data "
      "folder.",
      error.remedy};
}

std::optional<RunQuestion> RunQuestion::of(const Model& model, const RunPlan& plan) {
  if (const auto& writes = plan.signature.effects.writes; !model.permits(writes))
    return RunQuestion{About::Writes, qt(fmt::format("This model writes or deletes files, with {}.", opsText(writes)))};
  if (const Status settled = plan.pixelsSettled(); !settled)
    return RunQuestion{About::PixelRange, sentence(settled.error().message)};
  return std::nullopt;
}

struct ModelSession::Progress {
  ModelResultsPtr results;
  std::uint64_t answered = 0;
  std::uint64_t rejected = 0;
};

/// Gathers a run's results off the UI thread, and sends a snapshot now and then.
class ModelSession::Collector {
 public:
  using Clock = std::chrono::steady_clock;

  Collector(ModelResults earlier, const RecordSet& asked, std::function<void(Progress)> send)
      : results_(std::move(earlier)), send_(std::move(send)) {
    for (const Range range : asked.ranges()) {
      answered_ += results_.records().within(range).size();
      rejected_ += results_.rejected().within(range).size();
    }
  }

  void add(std::vector<Prediction> batch) {
    answered_ += batch.size();
    rejected_ += std::ranges::count_if(batch, [](const Prediction& each) { return each.error.has_value(); });
    results_.add(std::move(batch));
    if (Clock::now() >= due_) flush();
  }

  void flush() {
    const Clock::time_point start = Clock::now();
    send_({std::make_shared<const ModelResults>(results_), answered_, rejected_});
    due_ = Clock::now() + std::chrono::milliseconds(200) + 10 * (Clock::now() - start);
  }

 private:
  ModelResults results_;
  std::function<void(Progress)> send_;
  std::uint64_t answered_ = 0;
  std::uint64_t rejected_ = 0;
  Clock::time_point due_;
};

struct ModelSession::Loaded {
  std::optional<Model> model;
  std::optional<Signature> signature;
  RunChoices choices;
  ScoringChoice scoringChoice;
  ModelResultsPtr results;
  bool hasRun = false;
};

ModelSession::ModelSession(Document& document, ColumnLayout& columns, ModelSession* other)
    : document_(document), columns_(columns), other_(other) {
  if (other != nullptr) {
    connect(other, &ModelSession::failed, this,
            [this](const QString& why) { emit failed("The other model: " + why, Remedy::None); });
    connect(other, &ModelSession::questionRaised, this, [this](const RunQuestion& question) {
      emit failed("The other model did not run. " + question.text + " Swap the two, and run it to answer.",
                  Remedy::None);
    });
  }
  connect(&reading_, &Job::busyChanged, this, &ModelSession::fetchChanged);
  connect(&running_, &Job::busyChanged, this, [this] {
    if (!running()) provideColumns();
    emit runChanged();
  });
  connect(&document, &Document::reset, this, [this] {
    scoringChoice_.reset();
    rescored_ = {};
    if (other_ != nullptr && other_->model()) other_->close();
    forgetResults();
    replan();
  });
  // Until then, the plan's sample is of the records that came first.
  connect(&document, &Document::stateChanged, this, [this, indexing = false]() mutable {
    if (std::exchange(indexing, document_.state() == Document::State::Indexing) && !indexing && document_.sampled())
      replan();
  });
  connect(&document, &Document::readingsChanged, this, &ModelSession::replan);
  connect(&document, &Document::datasetChanged, this, [this](const DatasetPtr& before) {
    if (before && numbersMoved(*before, *document_.dataset())) forgetResults();
  });
}

void ModelSession::choose(const Path& path, const std::optional<RunChoices>& choices,
                          const std::optional<ScoringChoice>& scoring) {
  fetched_ = isAddress(path.native()) ? std::optional(0.0) : std::nullopt;
  reading_.start([this, path, choices, scoring](const Job::Context& job) {
    const Result<Model> model = Model::open(path, job.stop, [&](double share) {
      job.post([this, share] {
        fetched_ = share;
        emit fetchChanged();
      });
    });
    job.post([this, model, choices, scoring, files = model ? model->files() : std::vector<Path>()] {
      if (!model) return report({sentence(model.error().message)});
      const auto label = scoringChoice_ ? std::optional(ScoringChoice{scoringChoice_->label}) : std::nullopt;
      if (model_ && model_->origin() != model->origin()) other_->adopt(loaded());
      model_ = *model;
      hasRun_ = false;
      document_.setInput("model " + model->origin().string(), files);
      document_.setInput("op libraries", {});
      lacksOp_ = false;
      chooseSignature(choices ? choices->signature : "");
      if (choices) setChoices(*choices);
      scoringChoice_ = scoring ? scoring : label;
      emit planChanged();
    });
  });
}

void ModelSession::close() {
  planning_.cancel();
  if (model_) document_.setInput("model " + model_->origin().string(), {});
  if (other_ != nullptr) document_.setInput("op libraries", {});
  model_.reset();
  if (other_ != nullptr) other_->close();
  signature_.reset();
  plan_.reset();
  planProblem_.clear();
  scoringChoice_.reset();
  setChoices({});
  unloading_.start([this](const Job::Context& job) { predictor_.unload(job.stop); });
  emit planChanged();
  emit modelChanged();
}

ModelSession::Loaded ModelSession::loaded() const {
  return {model_, signature_, choices_, scoringChoice(), results_, hasRun_};
}

void ModelSession::adopt(Loaded loaded) {
  model_ = std::move(loaded.model);
  signature_ = std::move(loaded.signature);
  hasRun_ = loaded.hasRun;
  plan_.reset();
  setChoices(std::move(loaded.choices));
  scoringChoice_ = std::move(loaded.scoringChoice);
  emit modelChanged();
  take({std::move(loaded.results)});
}

void ModelSession::runOther(const RecordSet& records) {
  // Both are scored by one label.
  ScoringChoice theirs = scoringChoice();
  theirs.output = other_->scoringChoice().output;
  theirs.threshold = other_->scoringChoice().threshold;
  if (theirs != other_->scoringChoice()) other_->forgetResults();
  other_->scoringChoice_ = theirs;
  other_->run(records);
}

void ModelSession::adoptResults(ModelResultsPtr results) {
  if (!hasResults() && !running()) take({std::move(results)});
}

void ModelSession::swapWithOther() {
  Loaded theirs = other_->loaded();
  other_->adopt(loaded());
  adopt(std::move(theirs));
}

std::string ModelSession::name() const {
  if (!model_) return {};
  const Path& folder = model_->remoteFolder.empty() ? model_->folder : model_->remoteFolder;
  const std::string own = folder.filename();
  const bool isVersion = own.find_first_not_of("0123456789") == std::string::npos;
  return printable(isVersion ? (folder.parent_path().filename() / own).string() : own, 60);
}

void ModelSession::cancel() {
  running_.cancel();
  if (other_ != nullptr) other_->cancel();
}

void ModelSession::setThreshold(double threshold) {
  if (running() || !hasResults()) return;
  deciding_.start([this, threshold, earlier = results_](const Job::Context& job) {
    const auto results = std::make_shared<ModelResults>(*earlier);
    results->setThreshold(threshold);
    job.post([this, results] {
      scoringChoice_ = results->scoringChoice();
      take({results, answered_, rejected_});
      provideColumns();
    });
  });
}

void ModelSession::report(const ModelFailure& failure) {
  lacksOp_ = lacksOp_ || failure.remedy == Remedy::LoadOps;
  if (failure.remedy == Remedy::RunAlone) {
    RunChoices choices = choices_;
    choices.batch = 1;
    setChoices(std::move(choices));
  }
  emit failed(failure.why, failure.remedy);
}

void ModelSession::chooseSignature(const std::string& name) {
  if (!model_) return;
  const auto signature = model_->signature(name);
  signature_.reset();
  if (signature) {
    signature_ = *signature;
  } else if (!model_->signatures.empty()) {
    signature_ = model_->signatures.front();
  }
  plan_.reset();
  scoringChoice_.reset();
  setChoices({signature_ ? signature_->name : ""});
  emit modelChanged();
}

void ModelSession::addOpLibrary(const Path& library) {
  if (model_ && std::ranges::count(model_->opLibraries, library) == 0) model_->opLibraries.push_back(library);
  if (model_) document_.setInput("op libraries", model_->opLibraries);
  lacksOp_ = false;
  replan();
}

void ModelSession::allowWrites() {
  if (model_) model_->allowWrites = true;
}

void ModelSession::setPixelRange(const PixelRange& range, std::string evidence) {
  RunChoices choices = choices_;
  choices.pixelRange = range;
  setChoices(std::move(choices));
  pixelEvidence_ = std::move(evidence);
}

void ModelSession::whenAnswered(const std::function<void()>& work) {
  if (planning()) {
    awaitingPlan_ = work;
  } else if (const auto question = model_ && plan_ ? RunQuestion::of(*model_, *plan_) : std::nullopt) {
    emit questionRaised(*question, [this, work] { whenAnswered(work); });
  } else {
    work();
  }
}

void ModelSession::setChoices(RunChoices choices) {
  if (scoringChoice_ && choices.fetches != choices_.fetches) scoringChoice_ = ScoringChoice{scoringChoice_->label};
  if (choices.pixelRange != choices_.pixelRange) pixelEvidence_.clear();
  choices_ = std::move(choices);
  awaitingPlan_ = nullptr;
  planSteps_.clear();
  forgetResults();
  replan();
}

void ModelSession::replan() {
  if (!model_) return;
  planProblem_.clear();
  const DatasetPtr dataset = document_.sampled() ? document_.dataset() : nullptr;
  planning_.start(
      [this, model = *model_, choices = choices_, dataset, readings = document_.readings()](const Job::Context& job) {
        auto plan = dataset ? planRun(model, choices, *dataset, readings)
                            : planRun(model, choices, std::span<const std::string>(), readings);
        const QString problem = plan ? QString() : sentence(plan.error().message);
        const std::vector<std::string> steps = plan ? firstSteps(*plan, dataset.get()) : std::vector<std::string>();
        job.post([this, problem, steps, made = plan ? std::make_shared<const RunPlan>(std::move(*plan)) : nullptr] {
          if (made) plan_ = made;
          planProblem_ = problem;
          const std::vector<std::string> before = made ? std::exchange(planSteps_, steps) : steps;
          if (!before.empty() && before != steps && (hasResults() || running())) forgetResults();
          planning_.cancel();
          emit planChanged();
          if (awaitingPlan_) whenAnswered(std::exchange(awaitingPlan_, nullptr));
        });
      });
  emit planChanged();
}

ScoringChoice ModelSession::scoringChoice() const {
  if (scoringChoice_) return *scoringChoice_;
  return hasResults() ? results_->scoringChoice() : ScoringChoice{likelyLabel(document_.keys())};
}

void ModelSession::setScoringChoice(ScoringChoice scoringChoice) {
  if (scoringChoice == this->scoringChoice()) return;
  scoringChoice_ = std::move(scoringChoice);
  if (hasResults()) rescored_ = results_->records();
  forgetResults();
  if (!rescored_.empty()) run(rescored_);
}

void ModelSession::forgetResults() {
  ModelResultsPtr former = std::exchange(results_, std::make_shared<ModelResults>());
  ++generation_;
  deciding_.cancel();
  running_.cancel();
  asked_ = answered_ = rejected_ = 0;
  provideColumns();
  emit resultsChanged();
  emit runChanged();
  if (!former->records().empty()) freeing_.start([former = std::move(former)](const Job::Context&) {});
}

void ModelSession::run(const RecordSet& records) {
  if (!model_ || !document_.dataset()) return;
  if (other_ != nullptr && other_->hasRun_) runOther(records);
  hasRun_ = true;
  deciding_.cancel();
  asked_ = records.size();
  answered_ = rejected_ = 0;
  running_.start(
      [this, records, model = *model_, choices = choices_, known = document_.sampled() ? currentPlan() : nullptr,
       dataset = document_.dataset(),
       readings = document_.sampled() ? std::optional(document_.readings()) : std::nullopt,
       earlier = hasResults() ? results_ : std::make_shared<ModelResults>(scoringChoice())](const Job::Context& job) {
        const auto giveUp = [&](const ModelFailure& failure) { job.post([this, failure] { report(failure); }); };
        const Result<RunPlan> plan =
            known ? *known
                  : planRun(model, choices, *dataset, readings ? *readings : inferReadings(*dataset, {}, job.stop));
        if (!plan) return giveUp({sentence(plan.error().message)});
        if (const Status ready = plan->ready(); !ready)
          return giveUp({sentence(ready.error().message) + " Choose its value in the Model tab, under Inputs."});

        if (const auto question = RunQuestion::of(model, *plan))
          return answerQuestion(*question, {model, records, *plan}, *dataset, earlier->scoringChoice(), job);
        const RecordSet wanted = records.without(earlier->records());
        RecordSet kept;

        const std::uint64_t capacity = ModelResults::kMaxRecords - earlier->records().size();
        for (const Range range : wanted.ranges()) {
          const std::uint64_t taken = std::min(range.size(), capacity - kept.size());
          if (taken > 0) kept.add({range.begin, range.begin + taken});
        }
        Collector collector(*earlier, records,
                            [&](const Progress& progress) { job.post([this, progress] { take(progress); }); });
        const PredictRequest request{.data = {.dataset = dataset, .records = kept.within({0, dataset->recordCount()})},
                                     .model = {model, choices, std::make_shared<const RunPlan>(*plan)},
                                     .predictor = &predictor_,
                                     .label = earlier->scoringChoice().label,
                                     .onBatch = [&](std::vector<Prediction> batch) {
                                       collector.add(std::move(batch));
                                       return Status();
                                     }};
        const auto ran = kept.empty() ? PredictOutcome() : runPredict(request, {job.stop});
        if (job.stop.stop_requested()) return;
        collector.flush();
        if (!ran) return giveUp(ModelFailure::ofRun(ran.error()));
        if (wanted.size() > capacity) {
          giveUp({qt(fmt::format("The window keeps the results of {}. Model > Run into a file has no such limit.",
                                 counted(ModelResults::kMaxRecords, "record")))});
        }
      });
  emit runChanged();
}

void ModelSession::answerQuestion(const RunQuestion& question, const PredictionRequest& request, const Dataset& dataset,
                                  const ScoringChoice& scoringChoice, const Job::Context& job) {
  const auto again = [this, records = request.records] { run(records); };
  if (question.about == RunQuestion::About::PixelRange && scoringChoice.label) {
    if (const Status loaded = predictor_.load(request.model, job.stop); !loaded)
      return job.post([this, failure = ModelFailure::ofRun(loaded.error())] { report(failure); });
    if (const auto trial = tryPixelRanges(predictor_, dataset, request.model, request.plan, scoringChoice, job.stop)) {
      return job.post([this, again, trial = *trial] {
        setPixelRange(trial.best, trial.evidence);
        again();
      });
    }
  }
  job.post([this, question, again] {
    asked_ = 0;
    running_.cancel();
    emit questionRaised(question, again);
  });
}

void ModelSession::take(const Progress& progress) {
  results_ = progress.results;
  answered_ = progress.answered;
  rejected_ = progress.rejected;
  if (!provided_) provideColumns();
  emit resultsChanged();
  emit runChanged();
}

void ModelSession::provideColumns() {
  const ModelResultsPtr wanted = results_->evaluator() != nullptr ? results_ : nullptr;
  if (std::exchange(provided_, wanted) != wanted) {
    const std::string_view prefix = other_ == nullptr ? kOtherModel : "";
    columns_.provide(columnsOf(results_, prefix), prefix);
  }
}

}  // namespace rs

#include "moc_model_session.cpp"
