// Which output is the model's answer, and in which ways it may be read.
#include <algorithm>
#include <limits>
#include <set>
#include <utility>

#include "core/base/text.h"
#include "core/model/metrics/scoring.h"

namespace rs {
namespace {

bool isScoreList(const Array& values) {
  return isFloating(values.dtype) && values.size() > 1 &&
         std::ranges::count(values.shape, 1) + 1 == std::ssize(values.shape);
}

/// The index of the first of these words that the name contains, or else the number of words.
std::size_t firstWordIn(const std::string& name, std::initializer_list<const char*> words) {
  return std::ranges::find_if(words, [&](const char* word) { return mentions(name, {word}); }) - words.begin();
}

constexpr std::size_t kAnswerWords = 9;

std::size_t answerWordIn(const std::string& name) {
  return firstWordIn(name, {"prob", "softmax", "score", "logistic", "predict", "output", "logit", "class", "argmax"});
}

/// Lower is likelier to be the model's answer.
std::pair<int, std::size_t> answerRank(const NamedArray& output) {
  const Array& values = output.value;
  int form = values.size() == 1 ? 2 : 3;
  if (isScoreList(values)) form = 0;
  if (values.size() == 1 && isFloating(values.dtype)) form = 1;
  const bool inner = mentions(output.name, {"embed", "feature", "hidden", "latent", "encoding"});
  if (inner && answerWordIn(output.name) == kAnswerWords) form = 3;
  return {form, answerWordIn(output.name)};
}

/// One number that is named as an answer, beside a chosen list that is not; or null.
const NamedArray* alternativeTo(const NamedArray& chosen, const Prediction& sample) {
  if (!isScoreList(chosen.value) || answerWordIn(chosen.name) < kAnswerWords) return nullptr;
  const auto alternative = std::ranges::find_if(sample.outputs, [](const NamedArray& each) {
    const auto [form, word] = answerRank(each);
    return form < 2 && word < kAnswerWords;
  });
  return alternative == sample.outputs.end() ? nullptr : &*alternative;
}

/// The output of strings, or of integers, that says which class each score is for. Null if there is none.
const NamedArray* classListBeside(const Prediction& sample, const Array& scores, bool strings, bool ranked) {
  const auto nameRank = [](const NamedArray& each) {
    return firstWordIn(each.name, {"class", "label", "categor", "indices", "ids"});
  };
  constexpr std::size_t kUnnamed = 5;
  const NamedArray* best = nullptr;
  for (const NamedArray& other : sample.outputs) {
    const Array& values = other.value;
    if (values.size() != scores.size() || isFloating(values.dtype) || values.dtype == DType::Bool ||
        (values.dtype == DType::String) != strings)
      continue;
    std::set<std::string> distinct;
    for (std::size_t i = 0; i < values.size(); ++i) distinct.insert(classTextAt(values, i));
    // Beside a single score, any output could be mistaken for a class list, such as a key that is passed through.
    const bool likely = scores.size() == 1 ? nameRank(other) <= 2 : strings || ranked || nameRank(other) < kUnnamed;
    if (likely && distinct.size() == values.size() && (best == nullptr || nameRank(other) < nameRank(*best)))
      best = &other;
  }
  return best;
}

/// Whether the ids are the indices of the scores, from the highest to the lowest.
bool ranksScores(const Array& ids, const Array& scores) {
  double last = std::numeric_limits<double>::infinity();
  for (std::size_t i = 0; i < ids.size(); ++i) {
    const auto place = classNumberAt(ids, i);
    if (!place || *place >= static_cast<double>(scores.size())) return false;
    const double score = scores.number(static_cast<std::size_t>(*place));
    if (score > std::exchange(last, score)) return false;
  }
  return true;
}

Scoring scoringOfList(const Prediction& sample, const NamedArray& scores) {
  Scoring scoring{.output = scores.name, .classCount = scores.value.size()};
  const bool ranked = scoring.isRanked(sample);
  const NamedArray* names = classListBeside(sample, scores.value, true, ranked);
  const NamedArray* ids = classListBeside(sample, scores.value, false, ranked);
  // Beside unsorted scores, ids may be a ranking of them, and then name nothing.
  if (ids != nullptr && !ranked && !scoring.isNamedForScores() && ranksScores(ids->value, scores.value)) ids = nullptr;
  if (names == nullptr && ids == nullptr) return scoring;
  if (names != nullptr) scoring.namesOutput = names->name;
  if (ids != nullptr) scoring.idsOutput = ids->name;
  scoring.numbered = true;
  for (std::size_t i = 0; i < scoring.classCount; ++i) {
    scoring.listed.push_back(classTextAt((names != nullptr ? names : ids)->value, i));
    const auto number = classNumberAt((ids != nullptr ? ids : names)->value, i);
    // A fixed list such as 10, 20, 30 would leave the confusion matrix mostly empty.
    scoring.numbered &= number && (ranked || *number < static_cast<double>(scoring.classCount));
  }
  return scoring;
}

/// The number of classes behind an output that names one, taken from the scores that it is the argmax of; or 0.
std::size_t classCountBeside(const Prediction& sample, const Array& chosen) {
  for (const NamedArray& other : sample.outputs) {
    if (!isScoreList(other.value) || !mentions(other.name, {"prob", "softmax", "score", "logit"})) continue;
    const Scoring scoring = scoringOfList(sample, other);
    if (!scoring.isRanked(sample) && scoring.score(sample).predicted == chosen.number(0)) return scoring.classCount;
  }
  return 0;
}

}  // namespace

bool Scoring::isNamedForScores() const {
  return mentions(output, {"score", "confidence", "values"});
}

bool Scoring::mayListARanking(const Prediction& prediction) const {
  const Array* values = outputNamed(prediction, output);
  const Array* ids = outputNamed(prediction, idsOutput);
  return values == nullptr || (ids != nullptr ? ranksScores(*ids, *values) : !isNamedForScores());
}

Result<std::vector<Scoring>> Scoring::candidates(const Prediction& sample, const std::string& output,
                                                 std::optional<Task> task) {
  const auto& outputs = sample.outputs;
  if (outputs.empty()) return fail("the model rejected every record");
  const auto chosen = output.empty() ? std::ranges::min_element(outputs, {}, answerRank)
                                     : std::ranges::find(outputs, output, &NamedArray::name);
  if (chosen == outputs.end()) {
    return fail("the model has no output {}; it has {}", quoteName(output),
                quoteNames(outputs, &NamedArray::name, SIZE_MAX));
  }
  if (const NamedArray* alternative = output.empty() ? alternativeTo(*chosen, sample) : nullptr)
    return fail("the model's answer may be {} or {}; choose the output", quoteName(chosen->name),
                quoteName(alternative->name));
  const Array& values = chosen->value;
  if (isScoreList(values) && task != Task::Regression) {
    Scoring scoring = scoringOfList(sample, *chosen);
    // Where `scores` go with `classes`, other lists of that length need not.
    for (const NamedArray& other : outputs) {
      if (!output.empty() || !scoring.listsClasses() || scoring.isNamedForScores() || !isScoreList(other.value))
        continue;
      if (Scoring paired = scoringOfList(sample, other); paired.listsClasses() && paired.isNamedForScores())
        scoring = paired;
    }
    std::vector ways(2, scoring);
    ways.back().form = Form::MultiLabel;
    return ways;
  }
  if (values.size() != 1 || (task == Task::Regression && values.dtype == DType::String)) {
    return fail("output {} is {} {} for each record, not one number{}", quoteName(chosen->name),
                dtypeName(values.dtype), shapeText(values.shape),
                task == Task::Regression ? "" : ", one class or a list of scores");
  }
  const Scoring value{chosen->name, Form::Value};
  if (task == Task::Regression) return std::vector{value};
  if (!isFloating(values.dtype))
    return std::vector{
        Scoring{.output = chosen->name, .form = Form::Class, .classCount = classCountBeside(sample, values)}};
  // One score beside one class is that class's score, unless the output is asked for under another name.
  if (const Scoring best = scoringOfList(sample, *chosen);
      best.listsClasses() && (output.empty() || best.isNamedForScores()))
    return std::vector{best};
  const Scoring probability{.output = chosen->name, .form = Form::Probability, .classCount = 2};
  return task ? std::vector{probability} : std::vector{probability, value};
}

}  // namespace rs
