// The options that name a model and say how it is fed, shared by the subcommands. Main thread only.
#pragma once

#include "app/cli/inputs.h"
#include "core/model/run/predictor.h"

namespace rs {

struct ModelOptions {
  std::string path;
  std::string signature;
  std::vector<std::string> binds;
  std::vector<std::string> feeds;
  std::vector<std::string> fetches;
  std::optional<std::string> pixelRange;
  std::vector<std::string> opLibraries;
  std::optional<std::string> batch;
  bool allowWrites = false;

  /// Declares --model, and the options that say how it is loaded and fed.
  void addTo(Command& command, Need need);
  /// Declares --bind, --feed and --fetch alone.
  void addTensorsTo(Command& command);
  /// Declares those of `addTo`, --batch and --allow-writes.
  void addRunningTo(Command& command);

  [[nodiscard]] Result<RunChoices> choices() const;
  /// Also tries the choices, so that a slip in them does not wait for a large dataset to be indexed.
  [[nodiscard]] Result<Model> open() const;
  /// Nothing if no model is named.
  [[nodiscard]] Result<std::optional<Model>> openIfNamed() const;
  [[nodiscard]] Result<RunPlan> plan(const Model& model, const Dataset& dataset) const;
};

/// A model with its records and a plan that is ready.
struct ModelRun {
  static Result<ModelRun> prepare(const ModelOptions& options, const Inputs& inputs);

  /// Shows progress if asked, and gives the number of records with an error. A failure of `take` ends the run.
  Result<std::uint64_t> run(const std::function<Status(std::vector<Prediction>)>& take, bool showProgress,
                            const std::stop_token& stop = {}) const;
  /// Warns of records with an error. Those lost to damage are faults too.
  [[nodiscard]] Exit exitFor(std::uint64_t failed) const;

  DatasetPtr dataset;
  PredictionRequest request;
  bool listedRecords = false;
  std::shared_ptr<Predictor> predictor = std::make_shared<Predictor>();
};

/// As `RunPlan::ready` and `Model::permits`, with the options that help. A model that does not even load says that
/// first.
Status requireReady(const Model& model, const RunPlan& plan);

/// Names the option that mends the error, if there is one.
Error withAdvice(Error error);

}  // namespace rs
