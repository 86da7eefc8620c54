// The chosen model, how it is fed, its run, and its predictions. Nothing runs until `run` is called.
// UI thread only.
#pragma once

#include <QObject>
#include <cstdint>
#include <optional>
#include <string>

#include "core/model/metrics/model_results.h"
#include "core/model/run/predictor.h"
#include "ui/document/fwd.h"
#include "ui/document/job.h"

namespace rs {

/// Why a model could not be read or run, and what the window can do about it.
struct ModelFailure {
  QString why;
  Remedy remedy = Remedy::None;

  static ModelFailure ofRun(const Error& error);
};

/// A question that the user must answer before a model runs.
struct RunQuestion {
  enum class About : std::uint8_t { Writes, PixelRange };

  About about = About::Writes;
  QString text;

  /// The first unanswered one. Usable on any thread.
  static std::optional<RunQuestion> of(const Model& model, const RunPlan& plan);
};

class ModelSession : public QObject {
  Q_OBJECT

 public:
  /// `other` keeps the model that was chosen before, to compare with. That session has none of its own.
  ModelSession(Document& document, ColumnLayout& columns, ModelSession* other);

  [[nodiscard]] ModelSession* other() const { return other_; }
  void swapWithOther();
  /// On the records that this one has results for.
  void runOther() { runOther(results_->records()); }
  /// Printable: the name of its folder, or of the one above a version's.
  [[nodiscard]] std::string name() const;

  /// Reads the model's description. If that fails, the former model stays.
  void choose(const Path& path) { choose(path, {}, {}); }
  /// The same with what was chosen for it before.
  void choose(const Path& path, const std::optional<RunChoices>& choices, const std::optional<ScoringChoice>& scoring);
  [[nodiscard]] bool isReading() const { return reading_.busy(); }
  /// Takes results that an earlier run with the same data and choices gave.
  void adoptResults(ModelResultsPtr results);
  void close();
  [[nodiscard]] const std::optional<Model>& model() const { return model_; }
  /// The whole of the chosen one. The plan's has only the chosen outputs.
  [[nodiscard]] const std::optional<Signature>& signature() const { return signature_; }
  void chooseSignature(const std::string& name);
  /// It is loaded with the model, at the next run.
  void addOpLibrary(const Path& library);
  /// Holds until another model is chosen.
  void allowWrites();

  [[nodiscard]] const RunChoices& choices() const { return choices_; }
  /// Forgets the results, and plans again.
  void setChoices(RunChoices choices);
  /// `evidence` says why, if it was not the user who chose it.
  void setPixelRange(const PixelRange& range, std::string evidence = {});
  [[nodiscard]] const std::string& pixelEvidence() const { return pixelEvidence_; }
  /// The latest that could be made. It does not follow the choices while `planning`, or if there is a `planProblem`.
  [[nodiscard]] const std::shared_ptr<const RunPlan>& plan() const { return plan_; }
  [[nodiscard]] bool planning() const { return planning_.busy(); }
  [[nodiscard]] const QString& planProblem() const { return planProblem_; }
  /// Null unless `plan` follows the present choices.
  [[nodiscard]] std::shared_ptr<const RunPlan> currentPlan() const {
    return planning() || !planProblem_.isEmpty() ? nullptr : plan_;
  }

  /// Until the user sets it, the label is the key whose name is likeliest.
  [[nodiscard]] ScoringChoice scoringChoice() const;
  /// Runs the records that have results again.
  void setScoringChoice(ScoringChoice scoringChoice);
  /// Needs no new run.
  void setThreshold(double threshold);

  /// Adds to the results. Records that have one already are not run again. The other model runs too, if it has before.
  /// An unset pixel range is inferred from the labels if there are any, and otherwise asked for.
  void run(const RecordSet& records);
  void cancel();
  void forgetResults();
  [[nodiscard]] bool running() const { return running_.busy(); }
  /// The share of a remote model that has come, while it is being fetched.
  [[nodiscard]] std::optional<double> fetched() const { return reading_.busy() ? fetched_ : std::nullopt; }
  void stopFetching() { reading_.cancel(); }
  /// Of the latest run.
  [[nodiscard]] std::uint64_t asked() const { return asked_; }
  [[nodiscard]] std::uint64_t answered() const { return answered_; }
  [[nodiscard]] std::uint64_t rejected() const { return rejected_; }

  /// Never null.
  [[nodiscard]] const ModelResultsPtr& results() const { return results_; }
  [[nodiscard]] bool hasResults() const { return !results_->records().empty(); }
  /// Rises each time that results are forgotten.
  [[nodiscard]] std::uint64_t generation() const { return generation_; }

  /// Hands the latest results to filters and sorting, which start over. That happens by itself when a run starts to
  /// answer, and when it ends.
  void provideColumns();

  /// For other work that runs the model, which reports its failures with `report`.
  [[nodiscard]] Predictor& predictor() { return predictor_; }
  void report(const ModelFailure& failure);
  /// Calls `work` once the plan's questions are answered, which may be at once or never.
  void whenAnswered(const std::function<void()>& work);
  /// Whether loading the model has failed on a missing op, and no library was added since.
  [[nodiscard]] bool lacksOp() const { return lacksOp_; }

 signals:
  /// Also when it is closed, or another signature is chosen.
  void modelChanged();
  void planChanged();
  void runChanged();
  void fetchChanged();
  void resultsChanged();
  void failed(const QString& why, rs::Remedy remedy);
  /// Call `resume` once the answer has been set.
  void questionRaised(const rs::RunQuestion& question, const std::function<void()>& resume);

 private:
  struct Progress;
  class Collector;

  struct Loaded;

  void runOther(const RecordSet& records);
  [[nodiscard]] Loaded loaded() const;
  void adopt(Loaded loaded);
  void replan();
  void take(const Progress& progress);
  /// Runs in the job: gets the question answered, then restarts the run.
  void answerQuestion(const RunQuestion& question, const PredictionRequest& request, const Dataset& dataset,
                      const ScoringChoice& scoringChoice, const Job::Context& job);

  Document& document_;
  ColumnLayout& columns_;
  ModelSession* other_;
  bool hasRun_ = false;
  /// What a new label is tried on, also after one that failed.
  RecordSet rescored_;
  std::optional<Model> model_;
  std::optional<Signature> signature_;
  RunChoices choices_;
  std::shared_ptr<const RunPlan> plan_;
  /// How the plan feeds the first record. If a new reading changes this, the results are stale.
  std::vector<std::string> planSteps_;
  QString planProblem_;
  std::string pixelEvidence_;
  /// What `whenAnswered` holds back while planning.
  std::function<void()> awaitingPlan_;
  bool lacksOp_ = false;
  std::optional<ScoringChoice> scoringChoice_;
  ModelResultsPtr results_ = std::make_shared<ModelResults>();
  /// Null while no columns are provided.
  ModelResultsPtr provided_;
  std::uint64_t generation_ = 0;
  std::uint64_t asked_ = 0;
  std::uint64_t answered_ = 0;
  std::uint64_t rejected_ = 0;
  Predictor predictor_;
  std::optional<double> fetched_;
  Job reading_;
  Job planning_;
  Job running_;
  Job deciding_;
  Job unloading_;
  Job freeing_{Job::Priority::Background};
};

}  // namespace rs
