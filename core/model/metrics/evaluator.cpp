#include "core/model/metrics/evaluator.h"

#include <cmath>
#include <limits>

#include "core/base/text.h"

namespace rs {

namespace {

void writeClassFigures(JsonWriter& json, const Evaluator& evaluator) {
  const auto commonest = evaluator.commonestClass();
  if (!commonest) return;
  json.field("baseline", static_cast<double>(evaluator.commonestSupport()) / static_cast<double>(evaluator.scored()));
  const auto share = [&](const char* name, const std::optional<double>& value) {
    value ? json.field(name, *value) : json.key(name).null();
  };
  json.key("per_class").beginList();
  for (const ClassFigures& figures : evaluator.classFigures()) {
    json.beginObject().field("support", figures.support);
    share("precision", figures.precision());
    share("recall", figures.recall());
    share("f1", figures.f1());
    json.endObject();
  }
  json.endList();
  if (evaluator.curve().empty()) return;
  share("auc", areaUnderRoc(evaluator.curve().points()));
  if (!evaluator.curve().isExact()) json.key("approximate").list(std::array{"auc"});
}

}  // namespace

Evaluator::Evaluator(Scoring scoring)
    : scoring_(std::move(scoring)),
      classCount_(scoring_.form == Scoring::Form::MultiLabel ? 0 : std::min(scoring_.classCount, kMaxClasses)) {
  figures_.resize(classCount_);
  for (std::size_t i = 0; !scoring_.numbered && i < std::min(scoring_.listed.size(), classCount_); ++i)
    placeOf(static_cast<double>(i), scoring_.listed[i]);
}

void Evaluator::add(const Score& score) {
  if (score.correct) {
    addClass(score);
    ++scored_;
  } else if (score.error && score.label && score.predicted) {
    addValue({score.record, *score.label, *score.predicted});
    ++scored_;
  } else {
    ++unscored_;
  }
}

void Evaluator::rank(double goodness, std::uint64_t record) {
  if (worst_.size() == kWorstKept && std::pair(goodness, record) > *worst_.rbegin()) return;
  worst_.emplace(goodness, record);
  if (worst_.size() > kWorstKept) worst_.erase(std::prev(worst_.end()));
}

std::optional<std::size_t> Evaluator::placeOf(const std::optional<double>& number,
                                              const std::optional<std::string>& name) {
  if (!number && !name) return std::nullopt;
  const auto known = name ? places_.find(*name) : places_.end();
  std::size_t place = known == places_.end() ? places_.size() : known->second;
  if (number) place = static_cast<std::size_t>(*number);
  if (place >= kMaxClasses) return std::nullopt;
  if (name && names_.try_emplace(place, *name).second) places_.try_emplace(*name, place);
  classCount_ = std::max(classCount_, place + 1);
  figures_.resize(classCount_);
  return place;
}

void Evaluator::addClass(const Score& score) {
  constexpr std::size_t kMaxRanges = 4'000'000;
  const bool right = score.correct == true;
  correct_ += right ? 1 : 0;
  if (score.labelScore || !right)
    rank(score.labelScore.value_or(-std::numeric_limits<double>::infinity()), score.record);
  const bool answered = score.predicted || score.predictedName || scoring_.form == Scoring::Form::Class;
  notANumber_ += answered ? 0 : 1;
  if (scoring_.form == Scoring::Form::MultiLabel) return;
  // Where both sides are only names, digits are names too.
  const bool byName = scoring_.form == Scoring::Form::Class && score.labelName && score.predictedName;
  const auto row = placeOf(byName ? std::nullopt : score.label, score.labelName);
  const auto column = placeOf(byName ? std::nullopt : score.predicted, score.predictedName);
  if (row || score.label) {
    const auto number = row.value_or(static_cast<std::size_t>(score.label.value_or(0)));
    const std::uint64_t support = ++(row ? figures_[*row].support : furtherSupport_[number]);
    if (support > commonestSupport_ || (support == commonestSupport_ && number < commonest_)) commonest_ = number;
    commonestSupport_ = std::max(commonestSupport_, support);
  }
  if (!answered) return;
  if (column) ++figures_[*column].predicted;
  if (row && right) ++figures_[*row].right;
  if (score.twoScores && score.label) curve_.add(logOddsOfSecond(*score.twoScores), score.label == 1);
  if (!row || !column) {
    ++outside_;
    return;
  }
  ConfusionCell& cell = confusion_[{*row, *column}];
  ++cell.count;
  if (rangesKept_ >= kMaxRanges) return;
  rangesKept_ -= cell.records.ranges().size();
  cell.records.add(score.record);
  rangesKept_ += cell.records.ranges().size();
}

void Evaluator::addValue(const ScatterPoint& point) {
  const double error = point.predicted - point.label;
  errorSum_ += error;
  absoluteSum_ += std::abs(error);
  squareSum_ += error * error;
  const double step = point.label - labelMean_;
  labelMean_ += step / static_cast<double>(scored_ + 1);
  labelSquares_ += step * (point.label - labelMean_);
  rank(-std::abs(error), point.record);
  if (scored_ % stride_ != 0) return;
  if (points_.size() == kMaxPoints) {
    for (std::size_t i = 0; i < kMaxPoints / 2; ++i) points_[i] = points_[2 * i];
    points_.resize(kMaxPoints / 2);
    stride_ *= 2;
  }
  points_.push_back(point);
}

std::vector<std::uint64_t> Evaluator::worst() const {
  std::vector<std::uint64_t> records;
  records.reserve(worst_.size());
  for (const auto& [goodness, record] : worst_) records.push_back(record);
  return records;
}

std::string accuracyText(std::uint64_t part, std::uint64_t whole) {
  const std::uint64_t hundredths = part * 10'000 / whole;
  return fmt::format("{}.{:02}%", hundredths / 100, hundredths % 100);
}

bool Evaluator::beatsBaseline() const {
  if (scoring_.task() == Task::Regression) return errors().rootMeanSquare < errors().baseline || labelSquares_ == 0;
  return !commonest_ || correct_ > commonestSupport_ || correct_ == scored_;
}

std::string Evaluator::baselineText(const std::string& name) const {
  const auto commonest = commonestClass();
  std::string text;
  if (scoring_.task() == Task::Regression)
    text = fmt::format("Always answering the mean label gives a root mean square error of {}.",
                       roughNumber(errors().baseline));
  if (commonest)
    text = fmt::format("Always answering {} gives {}.", name, rs::accuracyText(commonestSupport_, scored_));
  return beatsBaseline() ? text : text + " The model does no better than that.";
}

std::string Evaluator::className(std::size_t number) const {
  const auto found = names_.find(number);
  return found == names_.end() ? std::to_string(number) : found->second;
}

RegressionErrors Evaluator::errors() const {
  const auto count = static_cast<double>(scored_);
  return {absoluteSum_ / count, std::sqrt(squareSum_ / count), errorSum_ / count, std::sqrt(labelSquares_ / count)};
}

void writeEvaluationMembers(JsonWriter& json, const Evaluator& evaluator) {
  const bool classes = evaluator.scoring().task() == Task::Classes;
  json.field("records", evaluator.scored()).field("rejected", evaluator.rejected());
  json.field("unscored", evaluator.unscored()).field("output", evaluator.scoring().output);
  json.field("task", classes ? "classes" : "regression");
  if (classes) {
    json.field("multi_label", evaluator.scoring().form == Scoring::Form::MultiLabel);
    json.field("accuracy", evaluator.accuracy()).key("classes").beginList();
    for (std::size_t number = 0; number < evaluator.classCount(); ++number) json.value(evaluator.className(number));
    json.endList().key("confusion").beginList();
    for (std::size_t row = 0; row < evaluator.classCount(); ++row) {
      json.beginList();
      for (std::size_t column = 0; column < evaluator.classCount(); ++column) {
        const auto cell = evaluator.confusion().find({row, column});
        json.value(cell == evaluator.confusion().end() ? 0 : cell->second.count);
      }
      json.endList();
    }
    json.endList().field("outside_confusion", evaluator.outsideConfusion()).field("nan", evaluator.notANumber());
    writeClassFigures(json, evaluator);
  } else {
    const RegressionErrors errors = evaluator.errors();
    json.field("mean_absolute_error", errors.meanAbsolute).field("root_mean_square_error", errors.rootMeanSquare);
    json.field("mean_error", errors.mean).field("baseline_root_mean_square_error", errors.baseline);
  }
  json.key("worst").list(evaluator.worst());
}

}  // namespace rs
