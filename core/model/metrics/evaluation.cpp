#include "core/model/metrics/evaluation.h"

#include <algorithm>

#include "core/base/text.h"

namespace rs {
namespace {

/// Fewer records than this may agree by chance.
constexpr std::uint64_t kTellingRecords = 20;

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
    if (unscoredEarly_++ == 0) whyNoWay_ = candidates.error().message;
    return;
  }
  for (const Scoring& scoring : *candidates) {
    Evaluator& evaluator = ways_.emplace_back(Way{Evaluator(scoring)}).evaluator;
    evaluator.addRejected(rejectedEarly_);
    for (std::uint64_t i = 0; i < unscoredEarly_; ++i) evaluator.add({});
  }
}

std::vector<Score> Evaluation::add(const Prediction& prediction) {
  if (prediction.error) {
    ++rejectedEarly_;
    for (Way& way : ways_) way.evaluator.addRejected(1);
    return {};
  }
  if (ways_.empty()) begin(prediction);
  if (ways_.empty()) return {};
  if (const Scoring& first = ways_.front().evaluator.scoring(); first.listsClasses()) {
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

  for (Way& way : ways_) {
    const Scoring& scoring = way.evaluator.scoring();
    const Score& score = scores.emplace_back(scoring.score(prediction));
    way.evaluator.add(score);
    if (score.misfit && !way.misfit) way.misfit = fmt::format("in record {}, {}", score.record, *score.misfit);
    if (!way.misfit) ++way.fitted;
    const bool answered = score.predicted || score.predictedName;
    if (scoring.listsClasses() && answered && score.correct && !score.labelScore && !way.unlisted)
      way.unlisted = score.record;
  }
  return scores;
}

std::optional<std::string> Evaluation::whyUnfit(const Way& way) const {
  if (way.misfit) return way.misfit;
  const Scoring& scoring = way.evaluator.scoring();
  if (scoring.classCount == 2 && singleLabels_ && pairLabels_)
    return "some labels have one value and some two, so [0, 1] may be both classes or only class 1";
  const std::string list = quoteName(scoring.namesOutput.empty() ? scoring.idsOutput : scoring.namesOutput);
  if (orderVaries_ && !alwaysRanked_ && mayListRankings_) {
    return fmt::format(
        "the scores are not sorted, but {} is, so it does not say which class each is for; fetch only one "
        "of the two",
        list);
  }
  const bool telling = way.evaluator.scored() >= kTellingRecords;
  if (way.unlisted && !listsVary_ && scoring.classCount > 1 && (telling || !alwaysRanked_)) {
    return fmt::format("in record {}, the label is none of the {} in output {}", *way.unlisted,
                       counted(scoring.classCount, "class", "classes"), list);
  }
  const bool classesUnknown = way.unlisted || (scoring.form == Scoring::Form::Class && scoring.classCount == 0);
  if (classesUnknown && telling && way.evaluator.correct() == 0 && sharesNoClass(way.evaluator))
    return "no label is a class that the model ever predicts";
  return std::nullopt;
}

std::size_t Evaluation::way() const {
  const auto rank = [&](const Way& way) {
    // With no label to say so, one number is not taken for a probability.
    const bool unproven = way.evaluator.scoring().form == Scoring::Form::Probability && way.evaluator.scored() == 0;
    return std::pair(way.misfit ? way.fitted : UINT64_MAX, !unproven);
  };
  return ways_.empty() ? 0 : std::ranges::max_element(ways_, {}, rank) - ways_.begin();
}

Status Evaluation::valid() const {
  if (ways_.empty()) return fail("{}", whyNoWay_);
  const Way& best = ways_[way()];
  const auto why = whyUnfit(best);
  if (!why) return {};
  const std::string output = quoteName(best.evaluator.scoring().output);
  if (!scoringChoice_.label) return fail("output {} cannot be read as classes: {}", output, *why);
  return fail("{} cannot be compared with output {}: {}", quoteName(*scoringChoice_.label), output, *why);
}

bool Evaluation::refuted() const {
  // An output that is absent or of no use in so many records will be so in the rest.
  constexpr std::uint64_t kMaxUnscoredAtFirst = 10'000;
  if (ways_.empty()) return unscoredEarly_ > kMaxUnscoredAtFirst;
  return std::ranges::all_of(ways_, [](const Way& way) { return way.misfit.has_value(); });
}

}  // namespace rs
