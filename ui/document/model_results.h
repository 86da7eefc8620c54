// What a model made of the records so far, and how that compares with their labels. One thread at a time; a copy is a
// snapshot, which shares most of its memory.
#pragma once

#include <map>
#include <memory>
#include <set>

#include "core/evaluate/evaluator.h"
#include "core/query/columns.h"

namespace rs {

/// What is compared with what. An empty output or task is told from the first predictions.
struct Judging {
  std::optional<std::string> label;
  std::string output;
  std::optional<Task> task;

  bool operator==(const Judging&) const = default;
};

struct RecordResult {
  std::uint64_t record = 0;
  /// Null if there was no more room for outputs.
  std::shared_ptr<const Prediction> prediction;
  /// As in `Score`, but the name is empty if there is none, and the error has no sign.
  std::optional<double> predicted;
  std::string predictedName;
  std::optional<float> confidence;
  std::optional<float> labelScore;
  std::optional<float> error;
  std::optional<bool> correct;
  bool rejected = false;
};

class ModelResults {
 public:
  /// Beyond this, a record's scores are kept, but not its outputs.
  static constexpr std::size_t kMostOutputBytes = 128 << 20;
  static constexpr std::uint64_t kMostRecords = 2'000'000;

  static constexpr const char* kPredicted = "predicted";
  static constexpr const char* kConfidence = "confidence";
  static constexpr const char* kWrong = "wrong";
  static constexpr const char* kLabelScore = "label_score";
  static constexpr const char* kError = "error";

  explicit ModelResults(Judging judging = {}, std::size_t outputRoom = kMostOutputBytes)
      : judging_(std::move(judging)), outputRoom_(outputRoom) {}

  /// Give each record once.
  void add(std::vector<Prediction> batch);

  /// Null if the record has not been run.
  [[nodiscard]] const RecordResult* find(std::uint64_t record) const;
  [[nodiscard]] const RecordSet& records() const { return records_; }
  [[nodiscard]] const RecordSet& rejected() const { return rejected_; }
  [[nodiscard]] const RecordSet& wrong() const { return wrong_; }
  [[nodiscard]] bool keepsAllOutputs() const { return outputBytes_ <= outputRoom_; }

  [[nodiscard]] const Judging& judging() const { return judging_; }
  /// Null if no output can be scored; `whyUnscored` then says why, unless every record was rejected.
  [[nodiscard]] const Evaluator* evaluator() const { return evaluator_ ? &*evaluator_ : nullptr; }
  [[nodiscard]] const std::string& whyUnscored() const { return whyUnscored_; }

  /// Those that apply to this kind of model, with no `valueOf`.
  [[nodiscard]] ComputedColumns columns() const;
  [[nodiscard]] ColumnValue valueOf(std::string_view column, std::uint64_t record) const;

 private:
  using Page = std::vector<RecordResult>;

  /// `copied` has the pages that no snapshot shares.
  RecordResult& slotOf(std::uint64_t record, std::set<std::uint64_t>& copied);
  void chooseScoring();

  Judging judging_;
  std::size_t outputRoom_;
  std::size_t outputBytes_ = 0;
  std::map<std::uint64_t, std::shared_ptr<Page>> pages_;
  RecordSet records_;
  RecordSet rejected_;
  RecordSet wrong_;
  /// The first few are scored anew with each batch, until they are enough to tell how.
  std::vector<std::shared_ptr<const Prediction>> early_;
  bool settled_ = false;
  bool named_ = false;
  std::optional<Evaluator> evaluator_;
  std::string whyUnscored_;
};

using ModelResultsPtr = std::shared_ptr<const ModelResults>;

/// `results->columns()`, ready for filters and sorting.
ComputedColumns columnsOf(const ModelResultsPtr& results);

}  // namespace rs
