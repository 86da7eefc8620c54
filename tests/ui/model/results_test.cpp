// The results of a run in the window: scores, slices and files.
#include <QTableView>

#include "tests/ui/model/model_fixture.h"

namespace rs::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::StartsWith;

TEST_F(ModelTab, StaysInFrontWhenResultsChangeAFiltersMatches) {
  openSample();
  trigger("run");
  settle();
  filter("@wrong == 1");
  trigger("modelView");
  trigger("runAll");
  settle();
  EXPECT_TRUE(find<QWidget>("modelPages").isVisible());
}

TEST_F(ModelTab, ScoresClassesAndListsTheRecordsBehindEachFigure) {
  openSample();
  runListed();
  const Evaluator& evaluator = *results().evaluator();
  ASSERT_FALSE(results().wrong().empty());
  EXPECT_EQ(evaluator.correct() + results().wrong().size() + results().rejected().size(),
            workspace().document.dataset()->recordCount());
  EXPECT_THAT(textOf("scores"), StartsWith("Accuracy"));

  auto& matrix = find<QTableView>("confusion");
  QTest::mouseClick(matrix.viewport(), Qt::LeftButton, {}, matrix.visualRect(matrix.model()->index(3, 3)).center());
  settle();
  const auto threes = listed();
  filter("label == 3 and @predicted == 3");
  EXPECT_THAT(threes, Not(IsEmpty()));
  EXPECT_EQ(listed(), threes);
  filter("@wrong == 1");
  EXPECT_EQ(listed(), results().wrong().first(1000));
  EXPECT_NE(cell(0, "@predicted"), cell(0, "label"));

  trigger("modelView");
  press("listWorst");
  EXPECT_EQ(workspace().browsing.currentRecord(), evaluator.worst().front());
  EXPECT_THAT(textOf("answerHeading"), HasSubstr("which is wrong"));
  trigger("forgetPredictions");
  settle();
  EXPECT_EQ(cell(0, "@predicted"), "(no such column)");
  EXPECT_THAT(textOf("scope"), testing::EndsWith("(of an earlier run)"));
}

TEST_F(ModelTab, TheFiguresFollowTheFilterAndSayWhatTheyCover) {
  openRecords(scoredRecords());
  chooseSignature("scores", "top_two");
  filter("id < 90");
  runListed();
  filter("");
  trigger("modelView");
  EXPECT_EQ(textOf("coverage"), "Covers 90 of the 100 records; the rest have not been run.");
  runListed();
  EXPECT_THAT(textOf("scores"), StartsWith("Accuracy 75.00%: 75 of 100 records."));

  filter("id >= 70");
  trigger("modelView");
  EXPECT_THAT(textOf("scores"), StartsWith("Accuracy 16.66%: 5 of 30 records."));
  EXPECT_EQ(textOf("coverage"), "Covers the 30 records found for id >= 70.");
  EXPECT_EQ(find<QTableView>("confusion").model()->index(0, 0).data().toString(), "5");
  filter("id >= 70 and id < 77");
  trigger("modelView");
  press("listWrong");
  EXPECT_THAT(listed(), ElementsAre(75, 76));
  trigger("modelView");
  EXPECT_THAT(textOf("scores"), StartsWith("Accuracy 71.42%: 5 of 7 records."));
}

TEST_F(ModelTab, ALateLabelChangesOrRefusesTheScoringOfEarlierRecords) {
  openRecords(scoredRecords(ints({0, 1})));
  chooseSignature("scores", "sigmoid");
  runListed();
  EXPECT_THAT(textOf("scores"), AllOf(StartsWith("Accuracy 75.00%"), HasSubstr("several labels")));
  EXPECT_EQ(cell(0, "@predicted"), "0");

  openRecords(scoredRecords(ints({12})));
  trigger("modelView");
  runListed();
  EXPECT_THAT(textOf("scores"), HasSubstr("in record 99, the label is 12, and the classes are 0 to 3"));
  EXPECT_TRUE(results().wrong().empty());
  EXPECT_EQ(results().find(0)->correct, std::nullopt);
}

TEST_F(ModelTab, ThePixelRangeIsFoundFromTheLabelsOrElseAskedFor) {
  openRecords(greyPictures("label"));
  chooseSignature("scores", "unscaled");
  runListed();
  EXPECT_THAT(textOf("scores"), StartsWith("Accuracy 100.00%"));
  EXPECT_THAT(textOf("coverage"), HasSubstr("fed as 0 to 1, which won a tie only by its scores for the labels on 40"));

  openRecords(greyPictures("batch"));
  chooseSignature("scores", "unscaled");
  runListed();
  EXPECT_FALSE(workspace().model.hasResults());
  answer("0 to 1");
  EXPECT_EQ(cell(0, "@predicted"), "0");
}

TEST_F(ModelTab, CountsARecordOnceHoweverOftenItIsRun) {
  openSample();
  for (const char* records : {"3-5", "0-4", "4"}) {
    workspace().model.run(RecordSet::parse(records).value());
    settle();
  }
  EXPECT_EQ(results().evaluator()->scored() + results().rejected().size(), 6);
  EXPECT_THAT(status(), HasSubstr("model ran on 1 record"));
}

TEST_F(ModelTab, ScoresARegressionAgainstTheChosenLabel) {
  openRecords(visitors());
  chooseModel("vocab_table");
  runListed();
  EXPECT_THAT(textOf("scores"), StartsWith("Error over 40 records"));
  EXPECT_TRUE(find<QWidget>("scatter").isVisible());
  const double before = results().evaluator()->errors().mean;
  pick("judgingLabel", "age");
  EXPECT_NEAR(results().evaluator()->errors().mean, before + 39.0 / 8 - 39.5, 1e-4);
  pick("judgingLabel", "none");
  EXPECT_THAT(textOf("scores"), HasSubstr("choose the label"));
}

TEST_F(ModelTab, WritesPredictionsWithOrWithoutKeepingThem) {
  openRecords({example({{"n", ints({4})}}), example({{"n", ints({5})}}), example({{"n", ints({6})}})});
  chooseModel("forms");
  pick("signature", "scalar");
  filter("n > 4");
  trigger("runIntoFile");
  answerFileDialog(scratch / "streamed.csv");
  EXPECT_EQ(readFile(scratch / "streamed.csv", 1000).value(), "record,n,\"twice\",error\n1,5,10,\n2,6,12,\n");
  EXPECT_FALSE(workspace().model.hasResults());

  trigger("run");
  settle();
  QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
  trigger("savePredictions");
  answerFileDialog(scratch / "kept.jsonl");
  EXPECT_EQ(readFile(scratch / "kept.jsonl", 1000).value(),
            "{\"version\":1,\"record\":1,\"outputs\":{\"twice\":10},\"columns\":{\"predicted\":[10],\"n\":[5]}}\n");
}

}  // namespace
}  // namespace rs::test
