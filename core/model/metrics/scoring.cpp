#include "core/model/metrics/scoring.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include <absl/strings/numbers.h>
#include <absl/strings/str_join.h>

#include "core/base/text.h"

namespace rs {
namespace {

std::vector<double> numbersOf(const Array& values) {
  std::vector<double> numbers(values.size());
  for (std::size_t i = 0; i < numbers.size(); ++i) numbers[i] = values.number(i);
  return numbers;
}

bool isProbability(double value) {
  return value >= 0 && value <= 1;
}

bool sumsToOne(const std::vector<double>& values) {
  const double sum = std::accumulate(values.begin(), values.end(), 0.0);
  return std::ranges::all_of(values, isProbability) && std::abs(sum - 1) < 0.01;
}

/// No values, an empty string or NaN: the record is unlabelled, which does not invalidate the others.
bool isBlankLabel(const Array& label) {
  if (label.size() != 1) return label.size() == 0;
  return label.dtype == DType::String ? label.strings.front().empty() : std::isnan(label.number(0));
}

std::string labelText(const Array& label, std::size_t index) {
  return label.dtype == DType::String ? quoteName(printable(label.strings[index], 60)) : label.text(index);
}

/// The index of the class that a one-hot or smoothed list encodes.
std::optional<std::size_t> hotPlace(const Array& label) {
  const std::vector<double> values = numbersOf(label);
  if (!sumsToOne(values)) return std::nullopt;
  const auto top = std::ranges::max_element(values);
  return std::ranges::count(values, *top) == 1 ? std::optional<std::size_t>(top - values.begin()) : std::nullopt;
}

/// One prediction's scores, with the classes that they are for.
class ScoredClasses {
 public:
  ScoredClasses(const Scoring& scoring, const Prediction& prediction, const Array& values)
      : scoring_(scoring),
        scores_(numbersOf(values)),
        names_(scoring.namesOutput.empty() ? nullptr : outputNamed(prediction, scoring.namesOutput)),
        ids_(scoring.idsOutput.empty() ? nullptr : outputNamed(prediction, scoring.idsOutput)) {
    if (scoring.form == Scoring::Form::Probability && scores_.size() == 1)
      scores_.insert(scores_.begin(), 1 - scores_[0]);
  }

  [[nodiscard]] const std::vector<double>& scores() const { return scores_; }

  [[nodiscard]] bool hasNan() const {
    return std::ranges::any_of(scores_, [](double each) { return std::isnan(each); });
  }

  [[nodiscard]] bool usable() const {
    const auto runsBeside = [&](const Array* list) { return list == nullptr || list->size() == scores_.size(); };
    const bool sized = scoring_.listsClasses() ? !scores_.empty() && (names_ != nullptr || ids_ != nullptr)
                                               : scores_.size() == scoring_.classCount;
    return sized && runsBeside(names_) && runsBeside(ids_) && !hasNan();
  }

  [[nodiscard]] ClassScore at(std::size_t place) const {
    ClassScore result{place, "", scores_[place]};
    if (!scoring_.listsClasses()) return result;
    result.number.reset();
    const auto number = scoring_.numbered ? classNumberAt(ids_ != nullptr ? *ids_ : *names_, place) : std::nullopt;
    if (number) result.number = static_cast<std::size_t>(*number);
    if (names_ != nullptr || !number) result.name = textAt(place);
    if (scoring_.numbered) return result;
    const auto& listed = scoring_.listed;
    const auto found = place < listed.size() && listed[place] == result.name
                           ? listed.begin() + static_cast<std::ptrdiff_t>(place)
                           : std::ranges::find(listed, result.name);
    if (found != listed.end()) result.number = found - listed.begin();
    return result;
  }

  [[nodiscard]] std::string textAt(std::size_t place) const {
    return classTextAt(names_ != nullptr ? *names_ : *ids_, place);
  }

  /// Where the score of a label's class is. Nothing if the class is not listed; fails if the value cannot be a class.
  [[nodiscard]] Result<std::optional<std::size_t>> find(const Array& label, std::size_t index) const {
    const bool named = label.dtype == DType::String;
    const std::string text = classTextAt(label, index);
    for (const Array* list : {named ? names_ : ids_, named ? ids_ : names_}) {
      for (std::size_t place = 0; list != nullptr && place < list->size(); ++place) {
        if (classTextAt(*list, place) == text) return place;
      }
    }
    const auto number = classNumberAt(label, index);
    if (!number && named && names_ != nullptr) return std::nullopt;
    if (!number && named)
      return fail("the label is the name {}, and the model does not name its classes", labelText(label, index));
    if (!number) return fail("the label is {}, which is not the number of a class", labelText(label, index));
    if (ids_ != nullptr || (names_ != nullptr && classNumberAt(*names_, 0))) return std::nullopt;
    if (names_ != nullptr && names_->strings != scoring_.listed)
      return fail("the label is the number {}, and the model gives names in an order that changes",
                  labelText(label, index));
    if (*number >= static_cast<double>(scores_.size()))
      return fail("the label is {}, and the classes are 0 to {}", labelText(label, index), scores_.size() - 1);
    return static_cast<std::size_t>(*number);
  }

  /// As `find`, for the class at this index in a list with a value for each class.
  [[nodiscard]] Result<std::optional<std::size_t>> findHot(std::size_t hot) const {
    if (!scoring_.numbered && ids_ != nullptr) return hot;
    Array number{DType::Int64};
    appendRaw(number.data, static_cast<std::int64_t>(hot));
    return find(number, 0);
  }

 private:
  const Scoring& scoring_;
  std::vector<double> scores_;
  const Array* names_;
  const Array* ids_;
};

Status compareBestClass(const Scoring& scoring, const ScoredClasses& classes, const Array& label, Score& result) {
  const std::vector<double>& scores = classes.scores();
  const std::size_t top = std::ranges::max_element(scores) - scores.begin();
  const ClassScore best = classes.at(top);
  result.predicted = best.number;
  result.predictedScore = best.score;
  if (!best.name.empty()) result.predictedName = best.name;
  if (scores.size() == 2 && classes.at(0).number.value_or(2) + classes.at(1).number.value_or(2) == 1) {
    const std::size_t first = classes.at(0).number.value_or(0);
    result.twoScores = {static_cast<float>(scores[first]), static_cast<float>(scores[1 - first])};
  }
  if (isBlankLabel(label)) return {};

  std::optional<std::size_t> hot;
  if (label.size() > 1 && (label.size() == scores.size() || scoring.numbered)) hot = hotPlace(label);
  if (label.size() > 1 && !hot) {
    // Scores that sum to one cannot say "no class", so such a record only counts as unlabelled.
    const bool noClass = std::ranges::count(numbersOf(label), 0.0) == std::ssize(scores);
    if (noClass && (sumsToOne(scores) || !std::ranges::all_of(scores, isProbability))) return {};
    return fail("the label has {}, and is not one-hot over the classes", counted(label.size(), "value"));
  }
  const auto place = hot ? classes.findHot(*hot) : classes.find(label, 0);
  if (!place) return fail(place);
  result.correct = *place == top;
  if (*place) {
    const ClassScore truth = classes.at(**place);
    result.label = truth.number;
    result.labelScore = truth.score;
    if (!truth.name.empty()) result.labelName = truth.name;
    return {};
  }
  const std::size_t hotClass = hot.value_or(0);
  if (scoring.numbered) result.label = hot ? static_cast<double>(hotClass) : classNumberAt(label, 0);
  if (!result.label) result.labelName = hot ? std::to_string(hotClass) : classTextAt(label, 0);
  return {};
}

/// The label has a 0 or 1 for each class, or lists the classes that apply.
Status compareEachClass(const ScoredClasses& classes, const std::optional<Array>& label, Score& result) {
  const std::vector<double>& scores = classes.scores();
  if (!std::ranges::all_of(scores, isProbability))
    return fail("several labels need a probability for each class, and the output is outside 0…1");
  std::vector<std::string> predicted;
  for (std::size_t place = 0; place < scores.size(); ++place) {
    if (scores[place] <= 0.5) continue;
    const ClassScore each = classes.at(place);
    predicted.push_back(each.name.empty() ? std::to_string(each.number.value_or(place)) : each.name);
  }
  result.predictedName = predicted.empty() ? "none" : absl::StrJoin(predicted, ", ");
  if (!label || (label->size() == 1 && isBlankLabel(*label))) return {};

  const std::vector<double> values = numbersOf(*label);
  const auto isBit = [](double value) { return value == 0 || value == 1; };
  const bool multiHot = values.size() >= scores.size() && std::ranges::all_of(values, isBit);
  std::vector<bool> applies(scores.size());
  bool allListed = true;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (multiHot && values[i] == 0 && i < scores.size()) continue;
    const auto place = multiHot ? classes.findHot(i) : classes.find(*label, i);
    if (!place) return fail(place);
    if (multiHot && values[i] == 0) continue;
    if (*place && (**place >= applies.size() || applies[**place]))
      return fail("the label's {} are neither a list of classes nor a 0 or 1 for each",
                  counted(values.size(), "value"));
    if (*place) applies[**place] = true;
    allListed &= place->has_value();
  }
  result.correct = allListed;
  double least = 1;
  for (std::size_t place = 0; place < scores.size(); ++place) {
    if (applies[place] != (scores[place] > 0.5)) result.correct = false;
    least = std::min(least, applies[place] ? scores[place] : 1 - scores[place]);
  }
  if (allListed) result.labelScore = least;
  return {};
}

Status compareClass(const Scoring& scoring, const Array& value, const Array& label, Score& result) {
  const bool named = value.dtype == DType::String;
  result.predicted = classNumberAt(value, 0);
  if (named) result.predictedName = value.strings.front();
  if (isBlankLabel(label)) return {};
  if (named && label.strings.size() == 1) {
    result.labelName = label.strings.front();
    result.correct = result.predictedName == result.labelName;
    return {};
  }
  const auto number = label.size() == 1 ? classNumberAt(label, 0) : std::optional<double>(hotPlace(label));
  if (!number && label.size() > 1)
    return fail("the label has {}, and the output is one class", counted(label.size(), "value"));
  if (!number) return fail("the label is {}, which is not the number of a class", labelText(label, 0));
  if (named && !result.predicted)
    return fail("the label is the number {}, and the output is the name {}", *number, labelText(value, 0));
  if (scoring.classCount > 0 && *number >= static_cast<double>(scoring.classCount))
    return fail("the label is {}, and the classes are 0 to {}", *number, scoring.classCount - 1);
  result.label = number;
  result.correct = result.predicted == result.label;
  return {};
}

Status compareValue(const Array& value, const Array& label, Score& result) {
  if (!std::isnan(value.number(0))) result.predicted = value.number(0);
  if (isBlankLabel(label)) return {};
  if (label.size() > 1) return fail("the label has {}, and the output one", counted(label.size(), "value"));
  double truth = label.number(0);
  if (label.dtype == DType::String && !absl::SimpleAtod(label.strings.front(), &truth))
    return fail("the label is the name {}, and the output is a number", labelText(label, 0));
  if (std::isfinite(truth)) result.label = truth;
  if (result.label && std::isfinite(value.number(0))) result.error = value.number(0) - truth;
  return {};
}

Status compareWithLabel(const Scoring& scoring, const Prediction& prediction, const Array& values, Score& result) {
  using enum Scoring::Form;
  const Array none;
  const Array& label = prediction.label ? *prediction.label : none;
  if (scoring.form == Value) return values.size() == 1 ? compareValue(values, label, result) : Status();
  if (scoring.form == Class) return values.size() == 1 ? compareClass(scoring, values, label, result) : Status();
  const ScoredClasses classes(scoring, prediction, values);
  if (classes.hasNan() && !isBlankLabel(label)) {
    result.correct = false;
    if (label.size() == 1) result.label = classNumberAt(label, 0);
  }
  if (!classes.usable()) return {};
  if (scoring.form == MultiLabel) return compareEachClass(classes, prediction.label, result);
  if (scoring.form == Probability && !isProbability(values.number(0)))
    return fail("the output is {}, which is outside 0…1 and so no probability of a class", values.text(0));
  return compareBestClass(scoring, classes, label, result);
}

}  // namespace

const Array* outputNamed(const Prediction& prediction, std::string_view name) {
  const auto found = std::ranges::find(prediction.outputs, name, &NamedArray::name);
  return found == prediction.outputs.end() ? nullptr : &found->value;
}

std::optional<double> classNumberAt(const Array& values, std::size_t index) {
  constexpr double kMaxExact = 0x1p53;
  double number = values.number(index);
  if (std::int64_t whole = 0; values.dtype == DType::String && absl::SimpleAtoi(values.strings[index], &whole))
    number = static_cast<double>(whole);
  return number >= 0 && number < kMaxExact && number == std::floor(number) ? std::optional(number) : std::nullopt;
}

std::string classTextAt(const Array& values, std::size_t index) {
  if (values.dtype == DType::String) return values.strings[index];
  const auto number = classNumberAt(values, index);
  return number ? std::to_string(static_cast<std::uint64_t>(*number)) : values.text(index);
}

Score Scoring::score(const Prediction& prediction) const {
  Score result{prediction.record};
  const Array* values = outputNamed(prediction, output);
  if (values == nullptr) return result;
  if (const Status compared = compareWithLabel(*this, prediction, *values, result); !compared)
    result.misfit = compared.error().message;
  return result;
}

double probabilityOfSecond(const std::array<float, 2>& scores) {
  return sumsToOne({scores[0], scores[1]}) ? scores[1] : 1 / (1 + std::exp(double{scores[0]} - scores[1]));
}

double logOddsOfSecond(const std::array<float, 2>& scores) {
  return sumsToOne({scores[0], scores[1]}) ? std::log(double{scores[1]}) - std::log1p(-double{scores[1]})
                                           : double{scores[1]} - scores[0];
}

void Scoring::applyThreshold(Score& score, double threshold) const {
  if (!score.twoScores) return;
  const std::size_t chosen =
      static_cast<float>(probabilityOfSecond(*score.twoScores)) > static_cast<float>(threshold) ? 1 : 0;
  if (score.predicted == static_cast<double>(chosen)) return;
  score.predicted = chosen;
  score.predictedScore = score.twoScores->at(chosen);
  if (score.predictedName && listed.size() == 2) score.predictedName = listed[score.predictedName == listed[0] ? 1 : 0];
  if (score.correct) score.correct = score.label == score.predicted;
}

std::vector<ClassScore> Scoring::topClasses(const Prediction& prediction, std::size_t limit) const {
  const Array* values = outputNamed(prediction, output);
  if (values == nullptr || form == Form::Class || form == Form::Value) return {};
  const ScoredClasses classes(*this, prediction, *values);
  if (!classes.usable() || (form == Form::Probability && !isProbability(values->number(0)))) return {};
  std::vector<ClassScore> top;
  for (std::size_t place = 0; place < classes.scores().size(); ++place) top.push_back(classes.at(place));
  std::ranges::stable_sort(top, std::greater(), &ClassScore::score);
  top.resize(std::min(limit, top.size()));
  return top;
}

bool Scoring::listsOtherClasses(const Prediction& prediction) const {
  const Array* list = listsClasses() ? outputNamed(prediction, listOutput()) : nullptr;
  if (list == nullptr || list->strings == listed) return false;
  const std::set<std::string_view> known(listed.begin(), listed.end());
  for (std::size_t i = 0; i < list->size(); ++i) {
    if (!known.contains(classTextAt(*list, i))) return true;
  }
  return false;
}

bool Scoring::reordersClasses(const Prediction& prediction) const {
  const Array* list = outputNamed(prediction, listOutput());
  for (std::size_t i = 0; list != nullptr && i < std::min(list->size(), listed.size()); ++i) {
    if (classTextAt(*list, i) != listed[i]) return true;
  }
  return false;
}

bool Scoring::isRanked(const Prediction& prediction) const {
  const Array* values = outputNamed(prediction, output);
  return values != nullptr && std::ranges::is_sorted(numbersOf(*values), std::greater());
}

}  // namespace rs
