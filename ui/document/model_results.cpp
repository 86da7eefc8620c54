#include "ui/document/model_results.h"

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

ColumnValue valueOrNothing(const std::optional<float>& value) {
  return value ? ColumnValue(*value) : ColumnValue();
}

}  // namespace

RecordResult& ModelResults::slotOf(std::uint64_t record, std::set<std::uint64_t>& copied) {
  std::shared_ptr<Page>& page = pages_[record / kResultsPerPage];
  if (copied.insert(record / kResultsPerPage).second) page = std::make_shared<Page>(page ? *page : Page());
  const auto slot = std::ranges::lower_bound(*page, record, {}, &RecordResult::record);
  return slot != page->end() && slot->record == record ? *slot : *page->insert(slot, {record});
}

void ModelResults::add(std::vector<Prediction> batch) {
  std::set<std::uint64_t> copied;
  std::vector<std::shared_ptr<const Prediction>> answers;
  for (Prediction& each : batch) {
    const auto prediction = std::make_shared<const Prediction>(std::move(each));
    RecordResult& result = slotOf(prediction->record, copied);
    outputBytes_ += bytesOf(*prediction);
    if (keepsAllOutputs()) result.prediction = prediction;
    result.rejected = prediction->error.has_value();
    records_.add(result.record);
    result.rejected ? rejected_.add(result.record) : answers.push_back(prediction);
  }
  if (!settled_ && !answers.empty()) {
    early_.insert(early_.end(), answers.begin(), answers.end());
    answers = early_;
    chooseScoring();
  }
  if (!evaluator_) return;
  for (const auto& prediction : answers) {
    const Score score = evaluator_->add(*prediction);
    RecordResult& result = slotOf(score.record, copied);
    result.predicted = score.predicted;
    result.predictedName = score.predictedName.value_or("");
    result.confidence = asFloat(score.predictedScore);
    result.labelScore = asFloat(score.labelScore);
    result.error = score.error ? asFloat(std::abs(*score.error)) : std::nullopt;
    result.correct = score.correct;
    named_ = named_ || score.predictedName;
    if (score.correct == false) wrong_.add(score.record);
  }
}

void ModelResults::chooseScoring() {
  constexpr std::size_t kEnough = 100;
  constexpr std::size_t kMostEarlyBytes = 16 << 20;
  std::vector<Prediction> first;
  for (const auto& prediction : early_) first.push_back(*prediction);
  const auto scoring = Scoring::choose(first, judging_.output, judging_.task);
  evaluator_ = scoring ? std::optional(Evaluator(*scoring)) : std::nullopt;
  whyUnscored_ = scoring ? "" : scoring.error().message;
  wrong_ = {};
  settled_ = early_.size() >= kEnough || outputBytes_ > kMostEarlyBytes;
  if (settled_) early_.clear();
}

const RecordResult* ModelResults::find(std::uint64_t record) const {
  const auto page = pages_.find(record / kResultsPerPage);
  if (page == pages_.end()) return nullptr;
  const auto found = std::ranges::lower_bound(*page->second, record, {}, &RecordResult::record);
  return found != page->second->end() && found->record == record ? &*found : nullptr;
}

ComputedColumns ModelResults::columns() const {
  if (!evaluator_) return {};
  const Scoring& scoring = evaluator_->scoring();
  const bool classes = scoring.task() == Task::Classes;
  const bool hasScores = classes && scoring.form != Scoring::Form::Class;
  ComputedColumns columns{
      {kPredicted, fmt::format("the {} in the model's output {}", classes ? "class" : "value", ticked(scoring.output)),
       named_}};
  if (hasScores) columns.push_back({kConfidence, "the model's score for the predicted class"});
  if (!judging_.label) return columns;
  const std::string label = ticked(*judging_.label);
  if (classes) columns.push_back({kWrong, "1 if the predicted class is not that in " + label + ", and 0 if it is"});
  if (hasScores) columns.push_back({kLabelScore, "the model's score for the class in " + label});
  if (!classes) columns.push_back({kError, "how far the predicted value is from " + label});
  return columns;
}

ColumnValue ModelResults::valueOf(std::string_view column, std::uint64_t record) const {
  const RecordResult* result = find(record);
  if (result == nullptr || result->rejected || !evaluator_) return {};
  if (column == kConfidence) return valueOrNothing(result->confidence);
  if (column == kLabelScore) return valueOrNothing(result->labelScore);
  if (column == kError) return valueOrNothing(result->error);
  if (column == kWrong) return result->correct ? ColumnValue(std::int64_t{*result->correct ? 0 : 1}) : ColumnValue();
  if (column != kPredicted) return {};
  if (named_) return Bytes(result->predictedName);
  if (!result->predicted) return {};
  if (evaluator_->scoring().task() == Task::Regression) return static_cast<float>(*result->predicted);
  return static_cast<std::int64_t>(*result->predicted);
}

ComputedColumns columnsOf(const ModelResultsPtr& results) {
  ComputedColumns columns = results->columns();
  for (ComputedColumn& column : columns) {
    column.valueOf = [results, name = column.name](const Dataset&, const RecordFacts& facts) {
      return results->valueOf(name, facts.number);
    };
  }
  return columns;
}

}  // namespace rs
