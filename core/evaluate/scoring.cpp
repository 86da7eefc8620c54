#include "core/evaluate/scoring.h"

#include <algorithm>
#include <cmath>

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_join.h>

#include "core/base/text.h"

namespace rs {
namespace {

const Array* outputNamed(const Prediction& prediction, std::string_view name) {
  const auto found = std::ranges::find(prediction.outputs, name, &NamedArray::name);
  return found == prediction.outputs.end() ? nullptr : &found->value;
}

bool isScoreList(const Array& values) {
  return isFloating(values.dtype) && values.size() > 1 &&
         std::ranges::count(values.shape, 1) + 1 == std::ssize(values.shape);
}

/// Lower is likelier to be the model's answer.
std::pair<int, int> answerRank(const NamedArray& output) {
  const Array& values = output.value;
  int form = values.size() == 1 ? 2 : 3;
  if (isScoreList(values)) form = 0;
  if (values.size() == 1 && isFloating(values.dtype)) form = 1;
  const std::string name = absl::AsciiStrToLower(output.name);
  int place = 0;
  for (const char* word : {"prob", "softmax", "score", "logistic", "predict", "output", "logit", "class", "argmax"}) {
    if (name.find(word) != std::string::npos) break;
    ++place;
  }
  return {form, place};
}

/// Nothing if a value is NaN.
std::optional<std::size_t> highestAt(const Array& values) {
  std::size_t top = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (std::isnan(values.number(i))) return std::nullopt;
    if (values.number(i) > values.number(top)) top = i;
  }
  return top;
}

bool looksBinary(std::span<const Prediction> first, const std::string& output) {
  bool anyLabel = false;
  for (const Prediction& prediction : first) {
    const Array* values = outputNamed(prediction, output);
    if (values != nullptr && values->size() == 1 && (values->number(0) < 0 || values->number(0) > 1)) return false;
    const auto& label = prediction.label;
    if (!label || label->size() != 1) continue;
    if (label->dtype != DType::String && label->number(0) != 0 && label->number(0) != 1) return false;
    anyLabel = true;
  }
  return anyLabel;
}

/// A class's number, from a number, a string of digits, one of `names`, or a one-hot list.
std::optional<double> classNumber(const Array& value, const Array* names, std::size_t classCount) {
  constexpr double kLargestExact = 0x1p53;
  if (value.size() != 1) {
    if (value.size() == 0 || value.size() != classCount) return std::nullopt;
    const auto top = highestAt(value);
    return top && value.number(*top) > 0 ? std::optional(static_cast<double>(*top)) : std::nullopt;
  }
  double number = value.number(0);
  if (names != nullptr) {
    const auto found =
        std::ranges::find(names->strings, value.dtype == DType::String ? value.strings[0] : value.text(0));
    if (found != names->strings.end()) return static_cast<double>(found - names->strings.begin());
  }
  if (std::int64_t whole = 0; value.dtype == DType::String && absl::SimpleAtoi(value.strings[0], &whole))
    number = static_cast<double>(whole);
  return number >= 0 && number < kLargestExact && number == std::floor(number) ? std::optional(number) : std::nullopt;
}

std::optional<std::string> onlyName(const Array& value) {
  return value.strings.size() == 1 ? std::optional(value.strings.front()) : std::nullopt;
}

}  // namespace

Result<Scoring> Scoring::choose(std::span<const Prediction> first, const std::string& output,
                                std::optional<Task> task) {
  const auto sample = std::ranges::find_if(first, [](const Prediction& each) { return !each.outputs.empty(); });
  if (sample == first.end()) return fail("the model rejected every record");
  const auto& outputs = sample->outputs;
  const auto chosen = output.empty() ? std::ranges::min_element(outputs, {}, answerRank)
                                     : std::ranges::find(outputs, output, &NamedArray::name);
  if (chosen == outputs.end()) {
    return fail("the model has no output {}; it has {}", ticked(output),
                absl::StrJoin(outputs, ", ", [](std::string* out, const auto& each) { *out += ticked(each.name); }));
  }
  const Array& values = chosen->value;
  Scoring scoring{chosen->name};
  if (isScoreList(values) && task != Task::Regression) {
    scoring.classCount = values.size();
    for (const NamedArray& other : outputs) {
      if (other.value.strings.size() == values.size()) scoring.namesOutput = other.name;
    }
    return scoring;
  }
  if (values.size() != 1 || (task == Task::Regression && values.dtype == DType::String)) {
    return fail("output {} is {} {} for each record, not one number{}", ticked(chosen->name), dtypeName(values.dtype),
                shapeText(values.shape), task == Task::Regression ? "" : ", one class or a list of scores");
  }
  if (!isFloating(values.dtype)) {
    scoring.form = task == Task::Regression ? Form::Value : Form::Class;
  } else if (task ? task == Task::Classes : looksBinary(first, chosen->name)) {
    const auto isNoProbability = [&](const Prediction& each) {
      const Array* value = outputNamed(each, chosen->name);
      return value != nullptr && value->size() == 1 && (value->number(0) < 0 || value->number(0) > 1);
    };
    if (std::ranges::any_of(first, isNoProbability))
      return fail("output {} is outside 0…1, so it is no probability of a class", ticked(chosen->name));
    scoring.form = Form::Probability;
    scoring.classCount = 2;
  } else {
    scoring.form = Form::Value;
  }
  return scoring;
}

Score Scoring::score(const Prediction& prediction) const {
  Score result{prediction.record};
  const Array* values = outputNamed(prediction, output);
  if (values == nullptr || values->size() != (form == Form::Scores ? classCount : 1)) return result;
  const auto top = highestAt(*values);
  if (!top && values->dtype != DType::String) return result;
  const Array label = prediction.label.value_or(Array());
  if (form == Form::Value) {
    result.predicted = values->number(0);
    if (label.size() == 1 && std::isfinite(label.number(0))) result.label = label.number(0);
    if (result.label && std::isfinite(*result.predicted)) result.error = *result.predicted - *result.label;
    return result;
  }

  const Array* names = namesOutput.empty() ? nullptr : outputNamed(prediction, namesOutput);
  if (names != nullptr && names->strings.size() != classCount) names = nullptr;
  result.label = classNumber(label, names, classCount);
  result.labelName = onlyName(label);
  if (form == Form::Class) {
    result.predicted = classNumber(*values, nullptr, 0);
    result.predictedName = onlyName(*values);
    if (result.predictedName && result.labelName) {
      result.correct = result.predictedName == result.labelName;
    } else if (result.label) {
      result.correct = result.predicted == result.label;
    }
    return result;
  }
  // A logit is no probability, and gets no score.
  if (form == Form::Probability && (values->number(0) < 0 || values->number(0) > 1)) return result;
  const auto scoreOf = [&](std::size_t number) {
    if (form == Form::Scores) return values->number(number);
    return number == 1 ? values->number(0) : 1 - values->number(0);
  };
  const std::size_t predicted =
      form == Form::Scores ? top.value_or(0) : static_cast<std::size_t>(values->number(0) > 0.5);
  result.predicted = static_cast<double>(predicted);
  result.predictedScore = scoreOf(predicted);
  if (names != nullptr) result.predictedName = names->strings[predicted];
  if (!result.label) return result;
  result.correct = result.predicted == result.label;
  if (const auto truth = static_cast<std::size_t>(*result.label); truth < classCount)
    result.labelScore = scoreOf(truth);
  return result;
}

std::vector<ClassScore> Scoring::topClasses(const Prediction& prediction, std::size_t limit) const {
  const Array* values = outputNamed(prediction, output);
  if (!score(prediction).predictedScore) return {};
  std::vector<ClassScore> classes;
  if (form == Form::Probability) classes = {{0, "", 1 - values->number(0)}, {1, "", values->number(0)}};
  for (std::size_t i = 0; form == Form::Scores && i < classCount; ++i) classes.push_back({i, "", values->number(i)});
  std::ranges::stable_sort(classes, std::greater(), &ClassScore::score);
  classes.resize(std::min(limit, classes.size()));
  if (const Array* names = outputNamed(prediction, namesOutput);
      names != nullptr && names->strings.size() == classCount) {
    for (ClassScore& each : classes) each.name = names->strings[each.number];
  }
  return classes;
}

}  // namespace rs
