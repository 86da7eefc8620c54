// Sums up scores as they stream in, in bounded memory. One thread at a time; a copy is a snapshot.
#pragma once

#include <map>
#include <set>

#include "core/base/record_set.h"
#include "core/model/metrics/scoring.h"
#include "core/model/metrics/threshold_curve.h"

namespace rs {

struct ConfusionCell {
  std::uint64_t count = 0;
  /// All of them, or of a very large run, the first.
  RecordSet records;
};

struct ScatterPoint {
  std::uint64_t record = 0;
  double label = 0;
  double predicted = 0;
};

struct RegressionErrors {
  double meanAbsolute = 0;
  double rootMeanSquare = 0;
  /// Of prediction minus label.
  double mean = 0;
  /// The root mean square error of always predicting the mean label.
  double baseline = 0;
};

struct ClassFigures {
  /// The records that have it as their label; those for which it is predicted; and those with both.
  std::uint64_t support = 0;
  std::uint64_t predicted = 0;
  std::uint64_t right = 0;

  /// Each is nothing where it would divide by zero.
  [[nodiscard]] std::optional<double> precision() const { return shareOf(right, predicted); }
  [[nodiscard]] std::optional<double> recall() const { return shareOf(right, support); }
  [[nodiscard]] std::optional<double> f1() const { return shareOf(2 * right, support + predicted); }

 private:
  static std::optional<double> shareOf(std::uint64_t part, std::uint64_t whole) {
    return whole == 0 ? std::nullopt : std::optional(static_cast<double>(part) / static_cast<double>(whole));
  }
};

/// "97.20%". Rounded down, so that only a flawless model has 100%.
std::string accuracyText(std::uint64_t part, std::uint64_t whole);

class Evaluator {
 public:
  /// The label's class, then the predicted one.
  using Confusion = std::map<std::pair<std::size_t, std::size_t>, ConfusionCell>;

  static constexpr std::size_t kWorstKept = 1000;
  static constexpr std::size_t kMaxPoints = 20'000;
  /// Records of classes beyond these count for accuracy, but are in no cell.
  static constexpr std::size_t kMaxClasses = 1024;

  explicit Evaluator(Scoring scoring);

  /// Give each record once.
  void add(const Score& score);
  void addRejected(std::uint64_t count) { rejected_ += count; }

  [[nodiscard]] const Scoring& scoring() const { return scoring_; }
  /// Those compared with a label; those with an error; and those with no usable label or output.
  [[nodiscard]] std::uint64_t scored() const { return scored_; }
  [[nodiscard]] std::uint64_t rejected() const { return rejected_; }
  [[nodiscard]] std::uint64_t unscored() const { return unscored_; }
  /// The lowest score for the label first, or the largest error; with no scores, the wrong ones.
  [[nodiscard]] std::vector<std::uint64_t> worst() const;

  [[nodiscard]] std::uint64_t correct() const { return correct_; }
  [[nodiscard]] double accuracy() const { return static_cast<double>(correct_) / static_cast<double>(scored_); }
  [[nodiscard]] std::string accuracyText() const { return rs::accuracyText(correct_, scored_); }
  /// One for each class, also where the other side of a record is in no cell.
  [[nodiscard]] const std::vector<ClassFigures>& classFigures() const { return figures_; }
  /// The class that most labels have. Nothing for a regression, or with several labels a record.
  [[nodiscard]] std::optional<std::size_t> commonestClass() const { return commonest_; }
  [[nodiscard]] std::uint64_t commonestSupport() const { return commonestSupport_; }
  /// "Always answering 0 gives 75.70%", and a sentence if the model does no better. `name` is that of the commonest
  /// class.
  [[nodiscard]] std::string baselineText(const std::string& name) const;
  [[nodiscard]] bool beatsBaseline() const;
  /// Empty unless there are two classes, with scores.
  [[nodiscard]] const ThresholdCurve& curve() const { return curve_; }
  /// Only cells that have records. Empty with several labels a record.
  [[nodiscard]] const Confusion& confusion() const { return confusion_; }
  [[nodiscard]] std::uint64_t outsideConfusion() const { return outside_; }
  /// Those whose scores have a NaN: wrong, and in no cell.
  [[nodiscard]] std::uint64_t notANumber() const { return notANumber_; }
  [[nodiscard]] std::size_t classCount() const { return classCount_; }
  /// Its name from the model or the data, or else its number.
  [[nodiscard]] std::string className(std::size_t number) const;

  [[nodiscard]] RegressionErrors errors() const;
  /// One for every `pointStride` records scored.
  [[nodiscard]] const std::vector<ScatterPoint>& points() const { return points_; }
  [[nodiscard]] std::uint64_t pointStride() const { return stride_; }

 private:
  void addClass(const Score& score);
  void addValue(const ScatterPoint& point);
  void rank(double goodness, std::uint64_t record);
  std::optional<std::size_t> placeOf(const std::optional<double>& number, const std::optional<std::string>& name);

  Scoring scoring_;
  std::uint64_t scored_ = 0;
  std::uint64_t rejected_ = 0;
  std::uint64_t unscored_ = 0;
  std::set<std::pair<double, std::uint64_t>> worst_;

  std::uint64_t correct_ = 0;
  std::uint64_t outside_ = 0;
  std::uint64_t notANumber_ = 0;
  std::size_t classCount_;
  Confusion confusion_;
  std::vector<ClassFigures> figures_;
  ThresholdCurve curve_;
  /// Of numbered classes past `kMaxClasses`.
  absl::flat_hash_map<std::size_t, std::uint64_t> furtherSupport_;
  std::optional<std::size_t> commonest_;
  std::uint64_t commonestSupport_ = 0;
  std::size_t rangesKept_ = 0;
  std::map<std::size_t, std::string> names_;
  std::map<std::string, std::size_t> places_;

  double errorSum_ = 0;
  double absoluteSum_ = 0;
  double squareSum_ = 0;
  double labelMean_ = 0;
  double labelSquares_ = 0;
  std::vector<ScatterPoint> points_;
  std::uint64_t stride_ = 1;
};

/// `{records, accuracy, confusion, worst, …}`, or for regression its errors in place of accuracy and confusion; into an
/// open object.
void writeEvaluationMembers(JsonWriter& json, const Evaluator& evaluator);

}  // namespace rs
