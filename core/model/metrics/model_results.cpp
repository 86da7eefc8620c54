#include "core/model/metrics/model_results.h"

#include <algorithm>
#include <cmath>

#include "core/base/text.h"

namespace rs {
namespace {

constexpr std::uint64_t kResultsPerPage = 1024;

std::size_t bytesOf(const Prediction& prediction) {
  std::size_t bytes = sizeof prediction + 128 + prediction.error.value_or("").size();
  if (prediction.label) bytes += prediction.label->data.size();
  for (const NamedArray& output : prediction.outputs) {
    bytes += sizeof output + 64 + output.value.data.size();
    for (const std::string& text : output.value.strings) bytes += sizeof(std::string) + text.size();
  }
  return bytes;
}

std::optional<float> asFloat(const std::optional<double>& value) {
  return value ? std::optional(static_cast<float>(*value)) : std::nullopt;
}

Scalar valueOrNothing(const std::optional<float>& value) {
  return value ? Scalar(*value) : Scalar();
}

}  // namespace

KeptScore KeptScore::of(const Score& score) {
  KeptScore kept{score.predicted,           score.label,   nullptr,        asFloat(score.predictedScore),
                 asFloat(score.labelScore), score.correct, score.twoScores};
  if (score.predictedName || score.labelName)
    kept.names = std::make_shared<decltype(names)::element_type>(score.predictedName, score.labelName);
  return kept;
}

Score KeptScore::restored(std::uint64_t record, Task task) const {
  Score score{.record = record,
              .predicted = predicted,
              .label = label,
              .predictedScore = confidence,
              .labelScore = labelScore,
              .twoScores = twoScores,
              .correct = matches};
  if (names) std::tie(score.predictedName, score.labelName) = *names;
  if (task == Task::Regression && predicted && label && std::isfinite(*predicted)) score.error = *predicted - *label;
  return score;
}

std::string_view KeptScore::predictedName() const {
  return names && names->first ? std::string_view(*names->first) : std::string_view();
}

RecordResult& ModelResults::slotOf(std::uint64_t record, std::set<std::uint64_t>& copied) {
  std::shared_ptr<Page>& page = pages_[record / kResultsPerPage];
  if (copied.insert(record / kResultsPerPage).second) page = std::make_shared<Page>(page ? *page : Page());
  const auto slot = std::ranges::lower_bound(*page, record, {}, &RecordResult::record);
  return slot != page->end() && slot->record == record ? *slot : *page->insert(slot, {{}, record});
}

void ModelResults::add(std::vector<Prediction> batch) {
  static_assert(Scoring::kMaxCandidates == 2);
  std::set<std::uint64_t> copied;
  for (Prediction& each : batch) {
    const auto prediction = std::make_shared<const Prediction>(std::move(each));
    RecordResult& result = slotOf(prediction->record, copied);
    outputBytes_ += bytesOf(*prediction);
    if (keepsAllOutputs()) result.prediction = prediction;
    result.rejected = prediction->error.has_value();
    records_.add(result.record);
    if (result.rejected) rejected_.add(result.record);
    const std::vector<Score> scores = evaluation_.add(*prediction);
    for (std::size_t way = 0; way < scores.size(); ++way)
      (way == way_ ? static_cast<KeptScore&>(result) : result.otherScore) = KeptScore::of(scores[way]);
    compare(result);
  }
  followEvaluation(copied);
}

void ModelResults::setThreshold(double threshold) {
  evaluation_.restartAt(threshold);
  if (evaluator() == nullptr) return;
  std::set<std::uint64_t> copied;
  wrong_ = {};
  for (const RecordSet answered = records_.without(rejected_); const Range range : answered.ranges()) {
    for (std::uint64_t record = range.begin; record < range.end; ++record) {
      RecordResult& result = slotOf(record, copied);
      Score score = result.restored(record, result.twoScores ? Task::Classes : evaluator()->scoring().task());
      evaluation_.addAgain(way_, score);
      static_cast<KeptScore&>(result) = KeptScore::of(score);
      compare(result);
    }
  }
}

void ModelResults::compare(RecordResult& result) {
  const bool valid = whyUnscored_.empty() && evaluator() != nullptr;
  const Score score = valid ? result.restored(result.record, evaluator()->scoring().task()) : Score();
  result.correct = score.correct;
  result.error = score.error ? asFloat(std::abs(*score.error)) : std::nullopt;
  if (score.correct == false) wrong_.add(result.record);
  named_ = named_ || (result.names && result.names->first);
}

void ModelResults::followEvaluation(std::set<std::uint64_t>& copied) {
  const Status valid = evaluation_.valid();
  const bool wasValid = std::exchange(whyUnscored_, valid ? "" : valid.error().message).empty();
  const bool switches = std::exchange(way_, evaluation_.way()) != evaluation_.way();
  if (!switches && wasValid == valid.has_value()) return;
  wrong_ = {};
  named_ = false;
  for (const Range range : records_.ranges()) {
    for (std::uint64_t record = range.begin; record < range.end; ++record) {
      RecordResult& result = slotOf(record, copied);
      if (switches) std::swap(static_cast<KeptScore&>(result), result.otherScore);
      compare(result);
    }
  }
}

ResultSummary ModelResults::summary() const {
  ResultSummary all{records_.size(), std::nullopt, wrong_, rejected_};
  if (evaluator() != nullptr && whyUnscored_.empty()) all.evaluator = *evaluator();
  return all;
}

ResultSummary ModelResults::summaryOf(const RecordSet& records, const std::stop_token& stop) const {
  const RecordSet run = records_.among(records);
  ResultSummary some{run.size(), std::nullopt, wrong_.among(records), rejected_.among(records)};
  if (evaluator() == nullptr || !whyUnscored_.empty()) return some;
  Evaluator& sums = some.evaluator.emplace(evaluator()->scoring());
  sums.addRejected(some.rejected.size());
  for (const Range range : run.ranges()) {
    for (std::uint64_t record = range.begin; record < range.end && !stop.stop_requested(); ++record) {
      if (const RecordResult& result = *find(record); !result.rejected)
        sums.add(result.restored(record, sums.scoring().task()));
    }
  }
  return some;
}

const RecordResult* ModelResults::find(std::uint64_t record) const {
  const auto page = pages_.find(record / kResultsPerPage);
  if (page == pages_.end()) return nullptr;
  const auto found = std::ranges::lower_bound(*page->second, record, {}, &RecordResult::record);
  return found != page->second->end() && found->record == record ? &*found : nullptr;
}

ComputedColumns ModelResults::columns() const {
  if (evaluator() == nullptr) return {};
  const Scoring& scoring = evaluator()->scoring();
  const bool classes = scoring.task() == Task::Classes;
  const bool hasScores = classes && scoring.form != Scoring::Form::Class;
  ComputedColumns columns{
      {kPredicted,
       fmt::format("the {} in the model's output {}", classes ? "class" : "value", quoteName(scoring.output)), named_}};
  if (hasScores && scoring.form != Scoring::Form::MultiLabel)
    columns.push_back({kConfidence, "the model's score for the predicted class"});
  if (!scoringChoice().label || !whyUnscored_.empty()) return columns;
  const std::string label = quoteName(*scoringChoice().label);
  if (classes) columns.push_back({kWrong, "1 if the predicted class is not that in " + label + ", and 0 if it is"});
  if (hasScores) columns.push_back({kLabelScore, "the model's score for the class in " + label});
  if (!classes) columns.push_back({kError, "how far the predicted value is from " + label});
  return columns;
}

Scalar ModelResults::valueOf(std::string_view column, std::uint64_t record) const {
  const RecordResult* result = find(record);
  if (result == nullptr || result->rejected || evaluator() == nullptr) return {};
  if (column == kConfidence) return valueOrNothing(result->confidence);
  if (column == kLabelScore) return valueOrNothing(result->labelScore);
  if (column == kError) return valueOrNothing(result->error);
  if (column == kWrong) return result->correct ? Scalar(std::int64_t{*result->correct ? 0 : 1}) : Scalar();
  if (column != kPredicted) return {};
  if (named_) return Bytes(result->predictedName());
  if (!result->predicted) return {};
  if (evaluator()->scoring().task() == Task::Regression) return static_cast<float>(*result->predicted);
  return static_cast<std::int64_t>(*result->predicted);
}

ComputedColumns columnsOf(const ModelResultsPtr& results, std::string_view prefix) {
  ComputedColumns columns = results->columns();
  for (ComputedColumn& column : columns) {
    column.valueOf = [results, name = column.name](const Dataset&, const RecordFacts& facts) {
      return results->valueOf(name, facts.number);
    };
    column.name.insert(0, prefix);
    if (!prefix.empty()) column.meaning = "for the other model: " + column.meaning;
  }
  return columns;
}

RecordSet disagreements(const ModelResults& one, const ModelResults& other, const RecordSet& records) {
  const bool ofValues = one.evaluator() != nullptr && one.evaluator()->scoring().task() == Task::Regression;
  const auto agree = [&](const RecordResult& first, const RecordResult& second) {
    if (!first.predictedName().empty() && !second.predictedName().empty())
      return first.predictedName() == second.predictedName();
    if (!ofValues || !first.predicted || !second.predicted)
      return first.predicted == second.predicted && first.rejected == second.rejected;
    return first.predicted == second.predicted ||
           std::abs(*first.predicted - *second.predicted) <=
               1e-3 * std::min(std::abs(*first.predicted), std::abs(*second.predicted));
  };
  RecordSet differing;
  for (const RecordSet both = records.among(one.records()).among(other.records()); const Range range : both.ranges()) {
    for (std::uint64_t record = range.begin; record < range.end; ++record) {
      if (!agree(*one.find(record), *other.find(record))) differing.add(record);
    }
  }
  return differing;
}

}  // namespace rs
