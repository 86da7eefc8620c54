#include "core/model/metrics/model_results.h"

#include <gmock/gmock.h>

namespace rs::test {
namespace {

using testing::ElementsAre;

TEST(ModelResults, KeepScoresBeyondTheOutputCapacityAndLeaveSnapshotsAlone) {
  const auto classOf = [](std::uint64_t record, char predicted, char label) {
    return Prediction{.record = record, .outputs = {{"class", {.data = {predicted}}}}, .label = Array{.data = {label}}};
  };
  ModelResults results({"label"}, 0);
  results.add({classOf(5, 1, 1)});
  const ModelResults snapshot = results;
  results.add({classOf(2, 1, 0)});
  EXPECT_EQ(snapshot.find(2), nullptr);
  EXPECT_FALSE(results.keepsAllOutputs());
  EXPECT_EQ(results.find(2)->prediction, nullptr);
  EXPECT_EQ(results.valueOf("wrong", 2), Scalar(std::int64_t{1}));
  EXPECT_THAT(RecordSet({1, 7}).without(results.records()).first(10), ElementsAre(1, 3, 4, 6));
}

}  // namespace
TEST(ModelResults, AThresholdDecidesAgainAndTheCurveCountsTiesAsHalf) {
  ModelResults results({"label"});
  for (std::uint64_t record = 0;
       const auto& [probability, label] : {std::pair(0.1F, 0), {0.4F, 0}, {0.4F, 1}, {0.45F, 1}, {0.2F, 0}}) {
    Array score{DType::Float32};
    appendRaw(score.data, probability);
    results.add({{.record = record++, .outputs = {{"p", score}}, .label = Array{.data = {static_cast<char>(label)}}}});
  }
  EXPECT_EQ(results.evaluator()->baselineText("0"),
            "Always answering 0 gives 60.00%. The model does no better than that.");
  EXPECT_EQ(results.evaluator()->classFigures()[1].recall(), 0);
  EXPECT_EQ(results.evaluator()->classFigures()[1].precision(), std::nullopt);
  EXPECT_EQ(areaUnderRoc(results.evaluator()->curve().points()), 5.5 / 6);
  const ModelResults before = results;
  results.setThreshold(0.3);
  EXPECT_EQ(results.wrong().first(9), std::vector<std::uint64_t>{1});
  EXPECT_EQ(results.evaluator()->accuracy(), 0.8);
  EXPECT_EQ(disagreements(before, results, results.records()).first(9), (std::vector<std::uint64_t>{1, 2, 3}));
}

TEST(ModelResults, SureLogitsKeepTheirOrderAndTheBaselineSeesEveryClass) {
  ThresholdCurve curve;
  for (const float logit : {20.F, 30.F, 40.F, 50.F}) curve.add(logOddsOfSecond({0, logit}), logit > 35);
  EXPECT_EQ(areaUnderRoc(curve.points()), 1);
  Evaluator sums({.output = "class", .form = Scoring::Form::Class});
  for (const double label : {3, 2000, 2000}) sums.add({.predicted = 3, .label = label, .correct = label == 3});
  EXPECT_EQ(sums.commonestClass(), 2000);
  EXPECT_FALSE(sums.beatsBaseline());
}

}  // namespace rs::test
