// What a model made of the records so far, and how that compares with their labels. One thread at a time; a copy is a
// snapshot, which shares most of its memory.
#pragma once

#include <map>
#include <memory>
#include <set>
#include <stop_token>

#include "core/model/metrics/evaluation.h"
#include "core/query/columns.h"

namespace rs {

/// A `Score` in less memory.
struct KeptScore {
  static KeptScore of(const Score& score);
  [[nodiscard]] Score restored(std::uint64_t record, Task task) const;
  /// Empty if there is none.
  [[nodiscard]] std::string_view predictedName() const;

  std::optional<double> predicted;
  std::optional<double> label;
  /// Of the prediction and of the label. Null if neither has one.
  std::shared_ptr<const std::pair<std::optional<std::string>, std::optional<std::string>>> names;
  std::optional<float> confidence;
  std::optional<float> labelScore;
  std::optional<bool> matches;
  std::optional<std::array<float, 2>> twoScores;
};

/// Its score is that of the way of scoring that fits best so far.
struct RecordResult : KeptScore {
  std::uint64_t record = 0;
  /// Null if there was no more room for outputs.
  std::shared_ptr<const Prediction> prediction;
  /// In the other way, which a later record may show to be the right one.
  KeptScore otherScore;
  /// Set only while the labels go with the output. The error has no sign.
  std::optional<float> error;
  std::optional<bool> correct;
  bool rejected = false;
};

/// The figures of some of the records.
struct ResultSummary {
  /// Those that have been run.
  std::uint64_t records = 0;
  /// Nothing unless the results can be scored.
  std::optional<Evaluator> evaluator;
  RecordSet wrong;
  RecordSet rejected;
};

class ModelResults {
 public:
  /// Beyond this, a record's scores are kept, but not its outputs.
  static constexpr std::size_t kMaxOutputBytes = 128 << 20;
  static constexpr std::uint64_t kMaxRecords = 2'000'000;

  static constexpr const char* kPredicted = "predicted";
  static constexpr const char* kConfidence = "confidence";
  static constexpr const char* kWrong = "wrong";
  static constexpr const char* kLabelScore = "label_score";
  static constexpr const char* kError = "error";

  explicit ModelResults(ScoringChoice scoringChoice = {}, std::size_t outputCapacity = kMaxOutputBytes)
      : evaluation_(std::move(scoringChoice)), outputCapacity_(outputCapacity) {}

  /// Give each record once.
  void add(std::vector<Prediction> batch);
  /// Decides every record again, with no new run. It takes long.
  void setThreshold(double threshold);

  /// Null if the record has not been run.
  [[nodiscard]] const RecordResult* find(std::uint64_t record) const;
  [[nodiscard]] const RecordSet& records() const { return records_; }
  [[nodiscard]] const RecordSet& rejected() const { return rejected_; }
  [[nodiscard]] const RecordSet& wrong() const { return wrong_; }
  [[nodiscard]] bool keepsAllOutputs() const { return outputBytes_ <= outputCapacity_; }

  [[nodiscard]] const ScoringChoice& scoringChoice() const { return evaluation_.scoringChoice(); }
  /// Null if no output can be scored.
  [[nodiscard]] const Evaluator* evaluator() const { return evaluation_.evaluator(); }
  /// Why there are no figures, as when the labels do not go with the output. Otherwise empty.
  [[nodiscard]] const std::string& whyUnscored() const { return whyUnscored_; }
  /// Of all the results, or of those among `records`. These take long, so they are not for the UI thread.
  [[nodiscard]] ResultSummary summary() const;
  [[nodiscard]] ResultSummary summaryOf(const RecordSet& records, const std::stop_token& stop) const;

  /// Those that apply to this kind of model, with no `valueOf`.
  [[nodiscard]] ComputedColumns columns() const;
  [[nodiscard]] Scalar valueOf(std::string_view column, std::uint64_t record) const;

 private:
  using Page = std::vector<RecordResult>;

  /// `copied` has the pages that no snapshot shares.
  RecordResult& slotOf(std::uint64_t record, std::set<std::uint64_t>& copied);
  void compare(RecordResult& result);
  /// Brings the earlier results into line, if the way of scoring or its validity has changed.
  void followEvaluation(std::set<std::uint64_t>& copied);

  Evaluation evaluation_;
  std::size_t outputCapacity_;
  std::size_t outputBytes_ = 0;
  std::map<std::uint64_t, std::shared_ptr<Page>> pages_;
  RecordSet records_;
  RecordSet rejected_;
  RecordSet wrong_;
  std::size_t way_ = 0;
  bool named_ = false;
  std::string whyUnscored_;
};

using ModelResultsPtr = std::shared_ptr<const ModelResults>;

/// What the names of another model's columns start with.
inline constexpr std::string_view kOtherModel = "other_";

/// `results->columns()`, ready for expressions.
ComputedColumns columnsOf(const ModelResultsPtr& results, std::string_view prefix = "");

/// Those of `records` that both have run on, and for which they name different classes or values, or only one has an
/// answer. Values count as equal within a thousandth.
RecordSet disagreements(const ModelResults& one, const ModelResults& other, const RecordSet& records);

}  // namespace rs
