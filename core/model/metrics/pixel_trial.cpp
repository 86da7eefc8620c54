#include "core/model/metrics/pixel_trial.h"

#include <random>

#include <absl/strings/str_join.h>

#include "core/base/text.h"
#include "core/dataset/dataset.h"
#include "core/query/type_check.h"

namespace rs {
namespace {

constexpr std::uint64_t kPixelTrialRecords = 300;

/// One number from each of `count` equal stretches, at an irregular place, so that neither sorted nor periodic data
/// biases it.
RecordSet spreadRecords(std::uint64_t records, std::uint64_t count) {
  if (records <= count) return RecordSet({0, records});
  std::mt19937_64 random(count);
  const auto start = [&](std::uint64_t stretch) {
    return records / count * stretch + records % count * stretch / count;
  };
  RecordSet chosen;
  for (std::uint64_t stretch = 0; stretch < count; ++stretch)
    chosen.add(start(stretch) + random() % (start(stretch + 1) - start(stretch)));
  return chosen;
}

}  // namespace

std::string pixelRangeText(const PixelRange& range) {
  return fmt::format("{} to {}", range.low, range.high);
}

RunPlan withPixelRange(RunPlan plan, const PixelRange& range) {
  for (Binding& binding : plan.bindings) {
    if (std::exchange(binding.needsPixelRange, false)) binding.pixelRange = range;
  }
  return plan;
}

Result<PixelTrial> tryPixelRanges(Predictor& predictor, const Dataset& dataset, const Model& model, const RunPlan& plan,
                                  const ScoringChoice& scoringChoice, const std::stop_token& stop) {
  const RecordSet sample = spreadRecords(dataset.recordCount(), kPixelTrialRecords);
  // Higher is better: the records that are right, or the negative error; then the scores for the labels.
  std::optional<std::pair<double, double>> bestMerit;
  std::vector<std::pair<double, double>> merits;
  const auto label = resolveExpression(dataset, scoringChoice.label.value_or(""), {{stop}, plan.readings});
  if (!label) return fail(label);
  PixelTrial trial;
  std::vector<std::string> outcomes;
  Status valid;
  for (const PixelRange& range : PixelRange::usual()) {
    Evaluation evaluation(scoringChoice);
    std::array<double, Scoring::kMaxCandidates> labelScores{};
    const auto sink = [&](const std::vector<Prediction>& batch) {
      for (const Prediction& prediction : batch) {
        for (std::size_t way = 0; const Score& score : evaluation.add(prediction))
          labelScores.at(way++) += score.labelScore.value_or(0);
      }
    };
    const Status ran = predictor.run(dataset, {model, sample, withPixelRange(plan, range), *label}, sink, stop);
    if (!ran) return fail(ran);
    const Evaluator* sums = evaluation.evaluator();
    if (sums == nullptr || sums->scored() == 0) {
      valid = evaluation.valid();
      outcomes.push_back(pixelRangeText(range) + " gives no result");
      continue;
    }
    // A wrong range may push a probability out of 0…1, so that it reads as a value; classes then outrank errors.
    const bool classes = sums->scoring().task() == Task::Classes;
    const std::pair merit(classes ? static_cast<double>(sums->correct()) : -sums->errors().meanAbsolute,
                          labelScores.at(evaluation.way()));
    outcomes.push_back(
        pixelRangeText(range) + " gives " +
        (classes ? sums->accuracyText() : fmt::format("an error of {:.4g}", sums->errors().meanAbsolute)));
    merits.push_back(merit);
    if (bestMerit && merit <= *bestMerit) continue;
    bestMerit = merit;
    trial.best = range;
  }
  if (!bestMerit && !valid) return fail(valid);
  if (!bestMerit) {
    return fail("{}, and no record of a sample has a {} to tell it by", plan.pixelsSettled().error().message,
                quoteName(scoringChoice.label.value_or("label")));
  }
  std::string_view standing = "the best";
  if (std::ranges::count(merits, bestMerit->first, &std::pair<double, double>::first) > 1)
    standing = "which won a tie only by its scores for the labels";
  if (std::ranges::count(merits, *bestMerit) > 1) standing = "the first of a tie";
  trial.evidence =
      fmt::format("{} on {}: {}", standing, counted(sample.size(), "record"), absl::StrJoin(outcomes, ", "));
  return trial;
}

}  // namespace rs
