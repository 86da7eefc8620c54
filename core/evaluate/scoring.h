// How one prediction is compared with its label. Plain values, usable on any thread.
#pragma once

#include <span>

#include "core/base/result.h"
#include "core/predict/prediction.h"

namespace rs {

enum class Task : std::uint8_t { Classes, Regression };

/// One record's result.
struct Score {
  std::uint64_t record = 0;
  /// A class's number, or for regression, the value. A class that is only a name has no number.
  std::optional<double> predicted;
  std::optional<double> label;
  /// Set for classes that the model or the label names with strings.
  std::optional<std::string> predictedName;
  std::optional<std::string> labelName;
  /// The model's scores for the predicted class and for the label's, as it gives them.
  std::optional<double> predictedScore;
  std::optional<double> labelScore;
  /// Set if there is a usable label: for classes the one, and for regression the other, as prediction minus label.
  std::optional<bool> correct;
  std::optional<double> error;
};

struct ClassScore {
  std::size_t number = 0;
  /// Empty unless the model names its classes.
  std::string name;
  double score = 0;
};

struct Scoring {
  /// `Scores` has one for each class; `Probability` is that of class 1 of two; `Class` is a number or a name.
  enum class Form : std::uint8_t { Scores, Probability, Class, Value };

  /// Picks what is left open from the first predictions, which need no labels. Fails if no output can be scored.
  static Result<Scoring> choose(std::span<const Prediction> first, const std::string& output = {},
                                std::optional<Task> task = {});

  [[nodiscard]] Task task() const { return form == Form::Value ? Task::Regression : Task::Classes; }
  /// Has only `record` set if the prediction failed, or is not a number.
  [[nodiscard]] Score score(const Prediction& prediction) const;
  /// The highest first; empty unless the output has scores.
  [[nodiscard]] std::vector<ClassScore> topClasses(const Prediction& prediction, std::size_t limit) const;

  std::string output;
  Form form = Form::Scores;
  /// An output of strings that runs in parallel with the scores, as an Estimator gives; or empty.
  std::string namesOutput;
  /// 0 if the output does not tell.
  std::size_t classCount = 0;
};

}  // namespace rs
