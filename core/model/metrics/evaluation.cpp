#include "core/model/metrics/evaluation.h"

#include <algorithm>

#include "core/base/text.h"

namespace rs {
namespace {

/// Fewer records than this may agree by chance.
constexpr std::uint64_t kMinConclusiveRecords = 20;

/// Whether several classes are predicted and several are labels, and yet not one is both.
bool sharesNoClass(const Evaluator& evaluator) {
  std::set<std::size_t> labels;
  std::set<std::size_t> predicted;
  for (const auto& [place, cell] : evaluator.confusion()) {
    labels.insert(place.first);
    predicted.insert(place.second);
  }
  return labels.size() > 1 && predicted.size() > 1 &&
         std::ranges::none_of(labels, [&](std::size_t each) { return predicted.contains(each); });
}

}  // namespace

void Evaluation::begin(const Prediction& prediction) {
  const auto candidates = Scoring::candidates(prediction, scoringChoice_.output, scoringChoice_.task);
  if (!candidates) {
    if (unscoredEarly_++ == 0) whyNoMethod_ = candidates.error().message;
    return;
  }
  for (const Scoring& scoring : *candidates) {
    Evaluator& evaluator = methods_.emplace_back(Method{Evaluator(scoring)}).evaluator;
    evaluator.addRejected(rejectedEarly_);
    for (std::uint64_t i = 0; i < unscoredEarly_; ++i) evaluator.add({});
  }
}

std::vector<Score> Evaluation::add(const Prediction& prediction) {
  if (prediction.error) {
    ++rejectedEarly_;
    for (Method& method : methods_) method.evaluator.addRejected(1);
    return {};
  }
  if (methods_.empty()) begin(prediction);
  if (methods_.empty()) return {};
  if (const Scoring& first = methods_.front().evaluator.scoring(); first.listsClasses()) {
    listsVary_ = listsVary_ || first.listsOtherClasses(prediction);
    orderVaries_ = orderVaries_ || first.reordersClasses(prediction);
    mayListRankings_ = mayListRankings_ && first.mayListARanking(prediction);
    alwaysRanked_ = alwaysRanked_ && first.isRanked(prediction);
  }
  if (prediction.label) {
    singleLabels_ = singleLabels_ || (prediction.label->size() == 1 && classNumberAt(*prediction.label, 0));
    pairLabels_ = pairLabels_ || prediction.label->size() == 2;
  }
  std::vector<Score> scores;

  for (Method& method : methods_) {
    const Scoring& scoring = method.evaluator.scoring();
    Score& score = scores.emplace_back(scoring.score(prediction));
    if (scoringChoice_.threshold) scoring.applyThreshold(score, *scoringChoice_.threshold);
    method.evaluator.add(score);
    if (score.misfit && !method.misfit) method.misfit = fmt::format("in record {}, {}", score.record, *score.misfit);
    if (!method.misfit) ++method.fitted;
    const bool answered = score.predicted || score.predictedName;
    if (scoring.listsClasses() && answered && score.correct && !score.labelScore && !method.unlisted)
      method.unlisted = score.record;
  }
  return scores;
}

void Evaluation::restartAt(double threshold) {
  scoringChoice_.threshold = threshold;
  if (methods_.empty()) return;
  Evaluator& sums = methods_[way()].evaluator;
  sums = Evaluator(sums.scoring());
  sums.addRejected(rejectedEarly_);
}

void Evaluation::addAgain(std::size_t way, Score& score) {
  Evaluator& sums = methods_[way].evaluator;
  sums.scoring().applyThreshold(score, scoringChoice_.threshold.value_or(0.5));
  sums.add(score);
}

std::optional<std::string> Evaluation::whyUnfit(const Method& method) const {
  if (method.misfit) return method.misfit;
  const Scoring& scoring = method.evaluator.scoring();
  if (scoring.classCount == 2 && singleLabels_ && pairLabels_)
    return "some labels have one value and some two, so [0, 1] may be both classes or only class 1";
  const std::string list = quoteName(scoring.listOutput());
  if (orderVaries_ && !alwaysRanked_ && mayListRankings_) {
    return fmt::format(
        "the scores are not sorted, but {} is, so it does not say which class each is for; fetch only one "
        "of the two",
        list);
  }
  const bool conclusive = method.evaluator.scored() >= kMinConclusiveRecords;
  if (method.unlisted && !listsVary_ && scoring.classCount > 1 && (conclusive || !alwaysRanked_)) {
    return fmt::format("in record {}, the label is none of the {} in output {}", *method.unlisted,
                       counted(scoring.classCount, "class", "classes"), list);
  }
  const bool classesUnknown = method.unlisted || (scoring.form == Scoring::Form::Class && scoring.classCount == 0);
  if (classesUnknown && conclusive && method.evaluator.correct() == 0 && sharesNoClass(method.evaluator))
    return "no label is a class that the model ever predicts";
  return std::nullopt;
}

std::size_t Evaluation::way() const {
  const auto rank = [&](const Method& method) {
    // With no label to say so, one number is not taken for a probability.
    const bool unproven =
        method.evaluator.scoring().form == Scoring::Form::Probability && method.evaluator.scored() == 0;
    return std::pair(method.misfit ? method.fitted : UINT64_MAX, !unproven);
  };
  return methods_.empty() ? 0 : std::ranges::max_element(methods_, {}, rank) - methods_.begin();
}

Status Evaluation::valid() const {
  if (methods_.empty()) return fail("{}", whyNoMethod_);
  const Method& best = methods_[way()];
  const auto why = whyUnfit(best);
  if (!why) return {};
  const std::string output = quoteName(best.evaluator.scoring().output);
  if (!scoringChoice_.label) return fail("output {} cannot be read as classes: {}", output, *why);
  return fail("{} cannot be compared with output {}: {}", quoteName(*scoringChoice_.label), output, *why);
}

bool Evaluation::refuted() const {
  // An output that is absent or unusable in this many records is assumed to be so in the rest.
  constexpr std::uint64_t kMaxUnscoredAtFirst = 10'000;
  if (methods_.empty()) return unscoredEarly_ > kMaxUnscoredAtFirst;
  return std::ranges::all_of(methods_, [](const Method& method) { return method.misfit.has_value(); });
}

}  // namespace rs
