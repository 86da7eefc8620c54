// The options that name a model and say how it is fed, shared by the subcommands. Main thread only.
#pragma once

#include "app/cli/inputs.h"
#include "core/tasks/predict.h"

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
  [[nodiscard]] Result<ModelRequest> open() const;
  /// Nothing if no model is named.
  [[nodiscard]] Result<std::optional<ModelRequest>> openIfNamed() const;
  /// With notes on stderr.
  [[nodiscard]] Result<PredictRequest> request(const Inputs& inputs) const;
};

/// Warns of records with no prediction.
Exit exitFor(const PredictOutcome& outcome);

}  // namespace rs
