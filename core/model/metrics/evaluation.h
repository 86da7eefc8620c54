// Scores predictions as they stream in, by every method that their outputs allow, and drops each method that a record
// contradicts. So the result does not depend on record order. One thread at a time; a copy is a snapshot.
#pragma once

#include "core/model/metrics/evaluator.h"

namespace rs {

/// What is compared with what. An empty output or task is inferred from the predictions.
struct ScoringChoice {
  /// A key or an expression.
  std::optional<std::string> label;
  std::string output;
  std::optional<Task> task;
  /// For two classes. With none, the higher score wins.
  std::optional<double> threshold;

  bool operator==(const ScoringChoice&) const = default;
};

class Evaluation {
 public:
  explicit Evaluation(ScoringChoice scoringChoice = {}) : scoringChoice_(std::move(scoringChoice)) {}

  /// Give each record once. Returns its score by each method, or none if no method is known yet.
  std::vector<Score> add(const Prediction& prediction);

  /// Forgets the totals of the method that fits best, for `addAgain`.
  void restartAt(double threshold);
  /// Applies the threshold to a score that `add` gave by that method, and counts it.
  void addAgain(std::size_t way, Score& score);

  [[nodiscard]] const ScoringChoice& scoringChoice() const { return scoringChoice_; }
  /// The index of the method that fits best so far.
  [[nodiscard]] std::size_t way() const;
  /// That method's totals, or null if no output can be scored. They mean nothing unless the evaluation is `valid`.
  [[nodiscard]] const Evaluator* evaluator() const { return methods_.empty() ? nullptr : &methods_[way()].evaluator; }
  /// Fails, saying why, if no output can be scored or the labels do not go with it.
  [[nodiscard]] Status valid() const;
  /// Whether no further record can make it valid.
  [[nodiscard]] bool refuted() const;

 private:
  struct Method {
    Evaluator evaluator;
    /// What first contradicted it, and how many records it had fitted by then.
    std::optional<std::string> misfit;
    std::uint64_t fitted = 0;
    /// The first record whose label is not among the classes that the model lists for it.
    std::optional<std::uint64_t> unlisted;
  };

  void begin(const Prediction& prediction);
  [[nodiscard]] std::optional<std::string> whyUnfit(const Method& method) const;

  ScoringChoice scoringChoice_;
  std::vector<Method> methods_;
  /// While there is no method: why not, and the records seen so far.
  std::string whyNoMethod_ = "the model rejected every record";
  std::uint64_t rejectedEarly_ = 0;
  std::uint64_t unscoredEarly_ = 0;
  /// These distinguish a top-k model, whose lists may lack a label, from one that lists all its classes.
  bool listsVary_ = false;
  bool alwaysRanked_ = true;
  /// These distinguish a list that only ranks unsorted scores from one that names them.
  bool orderVaries_ = false;
  bool mayListRankings_ = true;
  /// Whether a label has had one class number, and one has had two values.
  bool singleLabels_ = false;
  bool pairLabels_ = false;
};

}  // namespace rs
