// How a model is run on a dataset: what the user chose, and the plan that follows. Plain values, usable on any thread.
#pragma once

#include <map>
#include <stop_token>

#include "core/model/feed/binding.h"
#include "core/model/graph/batch_safety.h"
#include "core/model/model.h"

namespace rs {

class Dataset;

/// All of it may be left empty. To edit a plan, change these and make it again.
struct RunChoices {
  /// What `features` has for an input that takes the serialized record.
  static constexpr std::string_view kWholeRecord = "@record";
  static constexpr std::size_t kMaxBatch = 65'536;

  std::string signature;
  std::vector<std::string> fetches;
  /// By input: a feature's key, or a constant as JSON.
  std::map<std::string, std::string> features;
  std::map<std::string, std::string> constants;
  /// For the float inputs that get pictures, or if none does, those that get several values.
  std::optional<PixelRange> pixelRange;
  /// Records a call, whether or not that is safe. With 0, they share calls only where it changes no output.
  std::size_t batch = 0;

  /// The inputs named here.
  [[nodiscard]] std::vector<std::string> inputs() const;
  /// Equal only for equal choices.
  [[nodiscard]] std::string text() const;
  bool operator==(const RunChoices&) const = default;
};

struct RunPlan {
  /// With the chosen outputs, and the inputs that they need.
  Signature signature;
  /// One for each of those inputs.
  std::vector<Binding> bindings;
  Readings readings;
  BatchSafety safety;
  /// As in `RunChoices`.
  std::size_t batch = 0;
  /// What TensorFlow must know to load the model, and the libraries that add to it.
  std::vector<std::string> ops;
  std::vector<Path> opLibraries;

  /// Fails, naming them, if inputs are unbound.
  [[nodiscard]] Status ready() const;
  /// Fails, naming it, if an input `needsPixelRange`.
  [[nodiscard]] Status pixelsSettled() const;
  /// Whether the inputs, as they are bound, can take several records.
  [[nodiscard]] bool takesBatches() const;
  /// Why records that the signature could take together are run one at a time, to follow "because". Or empty.
  [[nodiscard]] std::string whyAlone() const;
};

/// Binds what `choices` leave open to the feature of the same name, or else the only one that fits the sample records.
/// An input with no such feature stays unbound. These decode pictures, so they are not for the UI thread.
Result<RunPlan> planRun(const Model& model, const RunChoices& choices, std::span<const std::string> samples,
                        Readings readings);
/// Samples records from all over the dataset.
Result<RunPlan> planRun(const Model& model, const RunChoices& choices, const Dataset& dataset, Readings readings);

/// For each input, the steps for the first record that can be fed to it, by which to tell whether two plans feed a
/// model alike. `dataset` may be null.
std::vector<std::string> firstSteps(const RunPlan& plan, const Dataset* dataset);

/// Typed text as a record, and the plan that feeds it.
struct TextRun {
  std::string payload;
  RunPlan plan;
};

/// The text stands for the one feature that `choices` bind or that the model parses as a string, or else for `text`.
Result<TextRun> planTextRun(const Model& model, const RunChoices& choices, std::string_view text);

/// Writes a checkpoint as a SavedModel with the chosen outputs, and with the chosen constants built in.
Result<Signature> exportChosen(const Model& checkpoint, const RunChoices& choices, const Path& folder,
                               const std::stop_token& stop = {});

}  // namespace rs
