// How one prediction is compared with its label. Plain values, usable on any thread.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "core/base/result.h"
#include "core/model/run/prediction.h"

namespace rs {

enum class Task : std::uint8_t { Classes, Regression };

/// One record's result.
struct Score {
  std::uint64_t record = 0;
  /// A class's number, or for regression, the value. A class that is only a name has no number.
  std::optional<double> predicted;
  std::optional<double> label;
  /// Set for classes that the model or the label names with strings. With several labels, the first lists them.
  std::optional<std::string> predictedName;
  std::optional<std::string> labelName;
  /// The model's scores for the predicted class and for the label's, as it gives them. With several labels, the second
  /// is the least of its scores for the right decisions.
  std::optional<double> predictedScore;
  std::optional<double> labelScore;
  /// The model's scores, if there are two classes.
  std::optional<std::array<float, 2>> twoScores;
  /// Set if there is a usable label: the first for classes, and the second, as prediction minus label, for regression.
  std::optional<bool> correct;
  std::optional<double> error;
  /// Set if the record shows that this scoring method is wrong for the data: why, as a clause.
  std::optional<std::string> misfit;
};

struct ClassScore {
  /// Nothing for a class that is only a name.
  std::optional<std::size_t> number;
  /// Empty unless the model names its classes.
  std::string name;
  double score = 0;
};

struct Scoring {
  /// `Scores` has one for each class, and so has `MultiLabel`, where each is decided by itself; `Probability` is that
  /// of class 1 of two; `Class` is a number or a name.
  enum class Form : std::uint8_t { Scores, MultiLabel, Probability, Class, Value };
  static constexpr std::size_t kMaxCandidates = 2;

  /// The methods by which outputs like these can be scored, the likelier first. Fails if there is none.
  static Result<std::vector<Scoring>> candidates(const Prediction& sample, const std::string& output = {},
                                                 std::optional<Task> task = {});

  [[nodiscard]] Task task() const { return form == Form::Value ? Task::Regression : Task::Classes; }
  /// Has only `record` set if the prediction failed. Scores with a NaN predict no class, and are wrong.
  [[nodiscard]] Score score(const Prediction& prediction) const;
  /// Decides again between two classes: it is class 1 if that one's probability is over the threshold.
  void applyThreshold(Score& score, double threshold) const;
  /// The highest first; empty unless the output has scores.
  [[nodiscard]] std::vector<ClassScore> topClasses(const Prediction& prediction, std::size_t limit = SIZE_MAX) const;

  /// Whether outputs beside the scores say which class each is for.
  [[nodiscard]] bool listsClasses() const { return !listed.empty(); }
  [[nodiscard]] const std::string& listOutput() const { return namesOutput.empty() ? idsOutput : namesOutput; }
  /// Whether the prediction lists a class that the sample did not, as a top-k model's may.
  [[nodiscard]] bool listsOtherClasses(const Prediction& prediction) const;
  /// Whether it lists them in another order than the sample did.
  [[nodiscard]] bool reordersClasses(const Prediction& prediction) const;
  /// Whether its list could be a ranking of the scores, which does not say which class each is for.
  [[nodiscard]] bool mayListARanking(const Prediction& prediction) const;
  [[nodiscard]] bool isNamedForScores() const;
  /// Whether its scores are sorted, the highest first.
  [[nodiscard]] bool isRanked(const Prediction& prediction) const;

  std::string output;
  Form form = Form::Scores;
  /// Outputs of strings and of integers that run in parallel with the scores; or empty.
  std::string namesOutput;
  std::string idsOutput;
  /// The sample's names, or else its ids.
  std::vector<std::string> listed;
  /// Whether the ids or names are the classes' numbers. If not, a class's number is its index in `listed`.
  bool numbered = false;
  /// 0 if the output does not show it.
  std::size_t classCount = 0;
};

/// Those of class 1. Scores that are no probabilities are taken for logits.
double probabilityOfSecond(const std::array<float, 2>& scores);
double logOddsOfSecond(const std::array<float, 2>& scores);
/// Null if there is none.
const Array* outputNamed(const Prediction& prediction, std::string_view name);

/// The value as a class's number: a whole number from 0 up, or a string of its digits.
std::optional<double> classNumberAt(const Array& values, std::size_t index);

/// A string as it is, and a whole number as its digits, whatever its type.
std::string classTextAt(const Array& values, std::size_t index);

}  // namespace rs
