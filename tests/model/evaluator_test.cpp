#include "core/evaluate/evaluator.h"

#include <gmock/gmock.h>

#include "core/feed/arrays.h"

namespace rs::test {
namespace {

using testing::ElementsAre;

/// Each case is an output and a label, as JSON.
Evaluator evaluated(const std::vector<std::pair<std::string, std::string>>& cases, DType output = DType::Float32,
                    DType label = DType::Int64) {
  std::vector<Prediction> predictions;
  predictions.reserve(cases.size());
  for (const auto& [values, truth] : cases) {
    predictions.push_back(
        {predictions.size(), {{"y", arrayFromJson(values, output).value()}}, {}, arrayFromJson(truth, label).value()});
  }
  Evaluator evaluator(Scoring::choose(predictions).value());
  for (const Prediction& prediction : predictions) evaluator.add(prediction);
  return evaluator;
}

TEST(Evaluator, CountsClassesAndKeepsEachCellsRecords) {
  const Evaluator result = evaluated({{"[0.9,0.1]", "0"}, {"[0.8,0.2]", "1"}, {"[0.4,0.6]", "[0,1]"}, {"[1,0]", "[]"}});
  EXPECT_EQ(result.scored(), 3);
  EXPECT_EQ(result.unscored(), 1);
  EXPECT_EQ(result.correct(), 2);
  EXPECT_THAT(result.confusion().at({1, 0}).records.first(9), ElementsAre(1));
  EXPECT_THAT(result.worst(), ElementsAre(1, 2, 0));
}

TEST(Evaluator, TellsAProbabilityFromAValue) {
  EXPECT_EQ(evaluated({{"0.7", "1"}, {"0.6", "0"}}).accuracy(), 0.5);
  const Evaluator values = evaluated({{"2", "1"}, {"4", "7"}});
  EXPECT_EQ(values.errors().meanAbsolute, 2);
  EXPECT_EQ(values.errors().mean, -1);
  EXPECT_THAT(values.worst(), ElementsAre(1, 0));
}

TEST(Evaluator, ComparesNames) {
  const Evaluator result = evaluated({{"cat", "cat"}, {"cat", "dog"}}, DType::String, DType::String);
  EXPECT_EQ(result.className(1), "dog");
  EXPECT_EQ(result.confusion().at({1, 0}).count, 1);
}

TEST(Evaluator, ThinsPointsEvenlyAndKeepsOnlyTheWorst) {
  const Evaluator result = evaluated({3 * Evaluator::kMostPoints, {"2", "5"}});
  EXPECT_EQ(result.pointStride(), 4);
  EXPECT_EQ(result.points().back().record, 4 * (result.points().size() - 1));
  EXPECT_EQ(result.worst().size(), Evaluator::kWorstKept);
}

TEST(Scoring, ListsTheTopClassesUnderTheModelsNames) {
  const Prediction prediction{0,
                              {{"classes", arrayFromJson(R"(["a","b","c"])", DType::String).value()},
                               {"scores", arrayFromJson("[0.2,0.5,0.3]", DType::Float32).value()}}};
  const auto top = Scoring::choose({&prediction, 1})->topClasses(prediction, 2);
  EXPECT_THAT(top, ElementsAre(testing::Field(&ClassScore::name, "b"), testing::Field(&ClassScore::name, "c")));
}

}  // namespace
}  // namespace rs::test
