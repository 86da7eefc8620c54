#include <gmock/gmock.h>

#include "core/base/text.h"
#include "core/model/feed/arrays.h"
#include "core/model/metrics/evaluation.h"

namespace rs::test {
namespace {

using testing::ElementsAre;

using testing::HasSubstr;
using Cases = std::vector<std::pair<std::string, std::string>>;

/// Each case is an output and a label, as JSON. `classes` go beside the outputs, in turn.
Evaluation evaluation(const Cases& cases, DType output = DType::Float32, DType label = DType::Int64,
                      const std::vector<std::string>& classes = {}) {
  Evaluation made({"label"});
  for (std::uint64_t record = 0; const auto& [values, truth] : cases) {
    Prediction prediction{
        record, {{"scores", arrayFromJson(values, output).value()}}, {}, arrayFromJson(truth, label).value()};
    if (!classes.empty()) {
      const std::string& listed = classes[record % classes.size()];
      prediction.outputs.push_back(
          {"classes",
           arrayFromJson(listed, listed.find('"') == std::string::npos ? DType::Int64 : DType::String).value()});
    }
    made.add(prediction);
    ++record;
  }
  return made;
}

Evaluator evaluated(const Cases& cases, DType output = DType::Float32, DType label = DType::Int64,
                    const std::vector<std::string>& classes = {}) {
  const Evaluation made = evaluation(cases, output, label, classes);
  if (const Status valid = made.valid(); !valid) throw std::runtime_error(valid.error().message);
  return *made.evaluator();
}

std::string refusal(const Evaluation& made) {
  const Status valid = made.valid();
  return valid ? "accepted" : valid.error().message;
}

/// Many of one case, and then another.
Cases endingIn(const Cases::value_type& usual, const Cases::value_type& last) {
  Cases cases(500, usual);
  cases.push_back(last);
  return cases;
}

TEST(Evaluator, CountsClassesAndKeepsEachCellsRecords) {
  const Evaluator result = evaluated({{"[0.9,0.1]", "0"}, {"[0.8,0.2]", "1"}, {"[0.4,0.6]", "1"}, {"[1,0]", "[]"}});
  EXPECT_EQ(result.scored(), 3);
  EXPECT_EQ(result.unscored(), 1);
  EXPECT_EQ(result.correct(), 2);
  EXPECT_THAT(result.confusion().at({1, 0}).records.first(9), ElementsAre(1));
  EXPECT_THAT(result.worst(), ElementsAre(1, 2, 0));
  EXPECT_EQ(evaluated({{"[0.9,0.1]", "[1,0]"}, {"[0.4,0.6]", "[0,1]"}}).confusion().at({1, 1}).count, 1);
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
  const Evaluator result = evaluated({3 * Evaluator::kMaxPoints, {"2", "5"}});
  EXPECT_EQ(result.pointStride(), 4);
  EXPECT_EQ(result.points().back().record, 4 * (result.points().size() - 1));
  EXPECT_EQ(result.worst().size(), Evaluator::kWorstKept);
}

TEST(Evaluation, ReadsScoresByTheIdsBesideThem) {
  const Evaluator result = evaluated({{"[0.7,0.2]", "7"}, {"[0.6,0.3]", "2"}, {"[0.5,0.4]", "4"}, {"[0.9,0.1]", "9"}},
                                     DType::Float32, DType::Int64, {"[7,4]", "[2,7]"});
  EXPECT_EQ(result.accuracy(), 0.5);
  EXPECT_EQ(result.confusion().at({7, 7}).count, 1);
  EXPECT_EQ(result.confusion().at({4, 7}).count, 1);
  EXPECT_EQ(result.confusion().at({9, 2}).count, 1);
  EXPECT_THAT(result.worst(), ElementsAre(3, 2, 1, 0));
}

TEST(Evaluation, GivesEachNameOnePlaceWhateverItsRank) {
  const Evaluator result = evaluated({{"[0.7,0.2]", "cat"}, {"[0.6,0.3]", "dog"}, {"[0.6,0.3]", "eel"}}, DType::Float32,
                                     DType::String, {R"(["cat","dog"])", R"(["dog","cat"])", R"(["eel","dog"])"});
  EXPECT_EQ(result.accuracy(), 1);
  for (std::size_t place = 0; place < 3; ++place) EXPECT_EQ(result.confusion().at({place, place}).count, 1);
  EXPECT_EQ(result.className(2), "eel");
}

TEST(Evaluation, ARankingBesideUnsortedScoresDoesNotNameThem) {
  const auto list = [](const char* name, const char* json, DType dtype) {
    return NamedArray{name, arrayFromJson(json, dtype).value()};
  };
  Prediction prediction{
      .outputs = {list("classes", "[1,2,0]", DType::Int64), list("probabilities", "[0.1,0.6,0.3]", DType::Float32)}};
  EXPECT_EQ(Scoring::candidates(prediction)->front().score(prediction).predicted, 1);
  prediction.outputs.push_back(list("scores", "[0.6,0.3,0.1]", DType::Float32));
  EXPECT_EQ(Scoring::candidates(prediction)->front().score(prediction).predicted, 1);
  EXPECT_THAT(refusal(evaluation({{"[0.6,0.3,0.1]", "0"}, {"[0.1,0.6,0.3]", "1"}}, DType::Float32, DType::Int64,
                                 {"[0,1,2]", "[1,2,0]"})),
              HasSubstr("does not say which class"));
}

TEST(Evaluation, OneScoreBesideOneClassIsNoProbabilityOfClassOne) {
  EXPECT_EQ(evaluated({{"0.9", "0"}, {"0.8", "1"}}, DType::Float32, DType::Int64, {"0", "1"}).accuracy(), 1);
}

TEST(Evaluation, ANumberStandsForANameOnlyWhileTheirOrderIsFixed) {
  const Cases cases{{"[0.7,0.3]", "0"}, {"[0.6,0.4]", "1"}};
  EXPECT_EQ(evaluated(cases, DType::Float32, DType::Int64, {R"(["a","b"])"}).accuracy(), 0.5);
  EXPECT_THAT(refusal(evaluation(cases, DType::Float32, DType::Int64, {R"(["a","b"])", R"(["b","a"])"})),
              HasSubstr("order that changes"));
}

TEST(Evaluation, SeveralLabelsMustAllBeRightEvenIfTheFirstRecordsHaveOne) {
  for (const auto& [one, two] : {std::pair("[1,0,0]", "[1,0,1]"), {"[0]", "[0,2]"}}) {
    Cases cases = endingIn({"[0.9,0.1,0.2]", one}, {"[0.9,0.1,0.8]", two});
    cases.front().first = "[0.9,0.6,0.2]";
    const Evaluator result = evaluated(cases);
    EXPECT_EQ(result.scoring().form, Scoring::Form::MultiLabel);
    EXPECT_EQ(result.correct(), 500);
    EXPECT_EQ(result.worst().front(), 0);
  }
  EXPECT_EQ(evaluated({{"[0.9,0.1,0.2]", "[1,0,0]"}, {"[0.1,0.1,0.2]", "[0,0,0]"}}).correct(), 2);
}

TEST(Evaluation, RefusesLabelsThatAreNoClassesWhereverTheyFirstShow) {
  const Cases::value_type usual{"[0.9,0.1]", "0"};
  for (const char* label : {"2.5", "2", "-1", "[3.5,7]"}) {
    const Evaluation made = evaluation(endingIn(usual, {"[0.9,0.1]", label}), DType::Float32, DType::Float32);
    EXPECT_THAT(refusal(made), testing::StartsWith("`label` cannot be compared with output `scores`: in record 500"))
        << label;
    EXPECT_TRUE(made.refuted());
  }
  EXPECT_THAT(refusal(evaluation(endingIn({"1", "1"}, {"1", "0.5"}), DType::Int64, DType::Float32)), HasSubstr("0.5"));
  EXPECT_THAT(refusal(evaluation({{"[0.9,0.1]", "cat"}}, DType::Float32, DType::String)), HasSubstr("`cat`"));
  EXPECT_THAT(refusal(evaluation(endingIn(usual, {"[0.9,0.1]", "5"}), DType::Float32, DType::Int64, {"[0,1]"})),
              HasSubstr("none of the 2 classes"));
  EXPECT_THAT(refusal(evaluation({{"[4,-3,2]", "[1,0,1]"}})), HasSubstr("not one-hot"));
}

TEST(Evaluation, AmountsThatStartWithZerosAreValues) {
  const Evaluator result = evaluated(endingIn({"0", "0"}, {"1", "502"}));
  EXPECT_EQ(result.scoring().task(), Task::Regression);
  EXPECT_EQ(result.errors().meanAbsolute, 1);
}

TEST(Evaluation, BlankFirstOutputsAreOnlyLeftOut) {
  const Evaluator result = evaluated({{"[]", "1"}, {"[0.2,0.8]", "1"}});
  EXPECT_EQ(result.unscored(), 1);
  EXPECT_EQ(result.correct(), 1);
}

TEST(Evaluation, ScoresWithANanAreWrong) {
  const Array sound = arrayFromJson("[0.2,0.8]", DType::Float32).value();
  Array broken{DType::Float32, {2}};
  for (int i = 0; i < 2; ++i) appendRaw(broken.data, std::numeric_limits<float>::quiet_NaN());
  Evaluation made({"label"});
  for (const Array& scores : {sound, broken})
    made.add({0, {{"scores", scores}}, {}, arrayFromJson("1", DType::Int64).value()});
  ASSERT_TRUE(made.valid());
  EXPECT_EQ(made.evaluator()->accuracy(), 0.5);
  EXPECT_EQ(made.evaluator()->notANumber(), 1);
  EXPECT_EQ(made.evaluator()->outsideConfusion(), 0);
}

TEST(Evaluation, APairThatMayListBothClassesIsNotTakenForOneHot) {
  EXPECT_THAT(refusal(evaluation({{"[0.9,0.1]", "[0]"}, {"[0.9,0.9]", "[0,1]"}})), HasSubstr("both classes"));
}

TEST(Scoring, AListDoesNotOutrankANumberThatIsNamedAsTheAnswer) {
  const auto beside = [](const std::string& name) {
    return Scoring::candidates({0,
                                {{name, arrayFromJson("[1,2,3]", DType::Float32).value()},
                                 {"probability", arrayFromJson("[0.9]", DType::Float32).value()}}});
  };
  EXPECT_EQ(beside("embedding").value().front().output, "probability");
  EXPECT_EQ(beside("logits").value().front().output, "logits");
  EXPECT_EQ(beside("dense").error().message, "the model's answer may be `dense` or `probability`; choose the output");
}

TEST(Scoring, ListsTheTopClassesUnderTheModelsNames) {
  const Prediction prediction{0,
                              {{"classes", arrayFromJson(R"(["a","b","c"])", DType::String).value()},
                               {"scores", arrayFromJson("[0.2,0.5,0.3]", DType::Float32).value()}}};
  const auto top = Scoring::candidates(prediction)->front().topClasses(prediction, 2);
  EXPECT_THAT(top, ElementsAre(testing::Field(&ClassScore::name, "b"), testing::Field(&ClassScore::name, "c")));
}

}  // namespace
}  // namespace rs::test
