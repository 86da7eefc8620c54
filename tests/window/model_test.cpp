#include <QComboBox>
#include <QListWidget>
#include <QMessageBox>
#include <QPushButton>
#include <QTableView>
#include <fstream>

#include "tests/window/tools_fixture.h"

namespace rs::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::StartsWith;

class ModelTab : public ToolsTest {
 protected:
  void chooseModel(const char* name) {
    trigger("chooseModel");
    answerFileDialog(fixture("models") / name);
  }
  void openSample() {
    trigger("openSample");
    settle();
    trigger("modelView");
  }
  void showPage(const QString& title) {
    auto& pages = find<QTabWidget>("modelPages");
    for (int page = 0; page < pages.count(); ++page) {
      if (pages.tabText(page).startsWith(title)) pages.setCurrentIndex(page);
    }
    settle();
  }
  void runListed() {
    trigger("runListed");
    settle();
  }
  void pick(const char* name, const QString& start) {
    auto& box = find<QComboBox>(name);
    box.setCurrentIndex(box.findText(start, Qt::MatchStartsWith));
    ASSERT_GE(box.currentIndex(), 0) << start.toStdString();
    emit box.activated(box.currentIndex());
    settle();
  }
  void enter(const char* name, const QString& text) {
    find<QLineEdit>(name).setText(text);
    QTest::keyClick(&find<QLineEdit>(name), Qt::Key_Return);
    settle();
  }
  void filter(const std::string& text) {
    workspace().filtering.apply(text);
    settle();
  }
  void chooseSignature(const char* model, const char* signature) {
    chooseModel(model);
    workspace().model.chooseSignature(signature);
    trigger("modelView");
    settle();
  }

  void answer(const QString& text) {
    const auto buttons = find<QMessageBox>("runQuestion").buttons();
    const auto button =
        std::ranges::find_if(buttons, [&](const QAbstractButton* each) { return each->text().remove('&') == text; });
    ASSERT_NE(button, buttons.end());
    (*button)->click();
    QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
    settle();
  }

  /// The scores are highest for class 0, which is the label of the first 75.
  static std::vector<std::string> scoredRecords(const std::string& lastLabel = ints({1})) {
    std::vector<std::string> payloads;
    payloads.reserve(100);
    for (int id = 0; id < 100; ++id) {
      payloads.push_back(example({{"x", floats({3, -1, -2, -3})},
                                  {"id", ints({id})},
                                  {"label", id == 99 ? lastLabel : ints({id < 75 ? 0 : 1})}}));
    }
    return payloads;
  }

  static std::vector<std::string> greyPictures(const char* labelKey) {
    std::vector<std::string> payloads;
    payloads.reserve(40);
    for (int id = 0; id < 40; ++id)
      payloads.push_back(
          example({{"image", strings({std::string(64, id < 20 ? '\x10' : '\xE0')})}, {labelKey, ints({id / 20})}}));
    return payloads;
  }

  const ModelResults& results() { return *workspace().model.results(); }
  bool hasRun() { return workspace().model.predictor().workerProcessId().has_value(); }

  static std::vector<std::string> visitors() {
    std::vector<std::string> payloads;
    payloads.reserve(40);
    for (int id = 0; id < 40; ++id) {
      payloads.push_back(example({{"age", floats({static_cast<float>(20 + id)})},
                                  {"country", strings({"fr"})},
                                  {"target", floats({static_cast<float>(id) / 4})}}));
    }
    return payloads;
  }
};

TEST_F(ModelTab, SaysWhyABatchIsRefusedAndPredictsAnyway) {
  open(scratch.write("visitors.gz", gzipped(framed(visitors()))));
  chooseModel("scalar_example");
  EXPECT_THAT(textOf("modelVerdict"),
              HasSubstr("batch prediction fails; see Problems for the fix. The model would accept all 40"));
  showPage("Problems");
  EXPECT_THAT(find<QWidget>("modelProblems").findChild<QPlainTextEdit*>()->toPlainText().toStdString(),
              testing::AllOf(HasSubstr("parse_example"), HasSubstr("visits")));
  const FindingList& board = workspace().survey.findings.all();
  EXPECT_EQ(std::ranges::count(board, "unbatchable-model", [](const FindingPtr& each) { return each->rule; }), 1);
  EXPECT_FALSE(hasRun());

  runListed();
  EXPECT_EQ(results().records().size(), 40);
  EXPECT_TRUE(results().rejected().empty());
}

TEST_F(ModelTab, GivesTheModelToTheExplanationOfAnError) {
  openRecords(visitors());
  chooseModel("scalar_example");
  trigger("explainError");
  paste("errorText", "Expected serialized to be a scalar, got shape: [64]");
  EXPECT_THAT(find<QWidget>("causes").findChild<QPlainTextEdit*>()->toPlainText().toStdString(), HasSubstr("visits"));
}

TEST_F(ModelTab, ShowsWhatIsParsedBesideWhatTheDataHas) {
  const std::string channel = floats({1, 2, 3});
  const std::string sound = example({{"ch0", channel}, {"ch1", channel}, {"ch2", channel}});
  openRecords({sound, example({{"ch0", channel}, {"ch1", ints({1, 2, 3})}, {"ch2", channel}}), sound});
  chooseModel("series_batch");
  EXPECT_THAT(column("ports", 1), ElementsAre("examples", "ch0", "ch1", "ch2", "scores"));
  EXPECT_THAT(textOf("modelVerdict"), HasSubstr("would reject 1 of 3"));
  EXPECT_EQ(column("modelWants", 0).front(), "ch1");
  clickItem("modelWants", 0);
  EXPECT_THAT(listed(), ElementsAre(1));
  EXPECT_FALSE(hasRun());
}

TEST_F(ModelTab, ChecksTheRecordsThatAGrowingFileAdds) {
  const Path path = openRecords(visitors());
  chooseModel("scalar_example");
  std::ofstream(path, std::ios::app) << framed({example({{"age", strings({"old"})}})});
  EXPECT_TRUE(eventually([this] { return textOf("modelVerdict").find("reject 1 of 41") != std::string::npos; }));
}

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

TEST_F(ModelTab, LeavesTheToolsUsableWithNoData) {
  chooseModel("scalar_example");
  std::ignore = window->showView("tools");
  press("compareTool");
  press("compareFiles");
  EXPECT_THAT(textOf("compareVerdict"), HasSubstr("Open the first dataset"));
}

TEST_F(ModelTab, RunsACheckpointOnTypedTextAndExportsIt) {
  window->opening().openPaths({fixture("models/text_checkpoint/model.ckpt-1000.index").c_str()});
  settle();
  EXPECT_THAT(column("ports", 1), Contains("Softmax"));
  press("suggestConstants");
  showPage("Try");
  paste("tryText", "Some words");
  press("runTry");
  EXPECT_THAT(column("triedOutputs", 0), ElementsAre("ArgMax", "Softmax"));
  EXPECT_TRUE(find<QWidget>("topClasses").isVisible());
  EXPECT_EQ(textOf("tryRemark"), "");
  paste("tryText", QString(101, 'a'));
  press("runTry");
  EXPECT_THAT(textOf("tryRemark"), HasSubstr("its end was left out"));

  showPage("Outputs");
  EXPECT_THAT(find<QPlainTextEdit>("sessionRunCode").toPlainText().toStdString(), HasSubstr(": 1.0,"));
  find<QListWidget>("outputs").item(0)->setCheckState(Qt::Unchecked);
  settle();
  enter("fetchTensor", "nowhere");
  EXPECT_THAT(textOf("outputsRemark"), HasSubstr("nowhere"));
  press("exportModel");
  answerFileDialog(scratch / "served");
  const Signature served = Model::open(scratch / "served").value().signature().value();
  EXPECT_EQ(portNames(served.inputs), "`input`");
  EXPECT_EQ(portNames(served.outputs), "`Softmax`");
}

TEST_F(ModelTab, BindsInputsByHandAndPreviewsThem) {
  openRecords({example({{"body", strings({"Hi there"})}, {"title", strings({"A title"})}})});
  chooseModel("text_checkpoint");
  runListed();
  EXPECT_THAT(banner("failureBanner"), HasSubstr("Nothing is fed to input"));
  EXPECT_THAT(column("bindings", 2), ElementsAre("nothing yet", "nothing yet"));
  pick("feedSource", "title");
  EXPECT_THAT(textOf("fedValue"), HasSubstr("65, 32, 116"));
  clickItem("bindings", 1);
  enter("feedConstant", "[oops");
  EXPECT_THAT(textOf("modelVerdict"), HasSubstr("keep_prob"));
  enter("feedConstant", "1.0");
  EXPECT_THAT(column("bindings", 2), ElementsAre("title", "the constant 1.0"));
  runListed();
  EXPECT_EQ(results().records().size(), 1);
  EXPECT_TRUE(results().rejected().empty());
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

TEST_F(ModelTab, AModelThatWritesFilesRunsOnlyWithConsent) {
  const Path victim = scratch.write("victim", "mine");
  openRecords({example({{"text", strings({victim})}})});
  chooseSignature("effects", "writes");
  EXPECT_THAT(textOf("modelVerdict"), HasSubstr("writes or deletes files, with the op `WriteFile`"));
  runListed();
  answer("Cancel");
  showPage("Try");
  press("runTry");
  answer("Cancel");
  EXPECT_FALSE(hasRun());
  EXPECT_EQ(readFile(victim, 100), "mine");
  runListed();
  answer("Allow and run");
  EXPECT_EQ(readFile(victim, 100), "written");
}

TEST_F(ModelTab, AMissingOpIsToldBeforeAnyRunAndWithNoData) {
  chooseModel("unknown_op");
  settle();
  EXPECT_THAT(textOf("modelVerdict"), HasSubstr("`CustomSigmoid`, which this TensorFlow does not have"));
  EXPECT_FALSE(hasRun());
}

TEST_F(ModelTab, SaysWhyRecordsRunAloneAndBatchesThemIfAsked) {
  openRecords(scoredRecords());
  chooseSignature("batches", "counted");
  showPage("Inputs");
  EXPECT_THAT(textOf("batching"), StartsWith("One record a call, because its op `Cast`"));
  pick("batchSize", "32");
  runListed();
  EXPECT_EQ(results().find(0)->prediction->outputs.front().value.number(0), 3.0 / 32);
}

TEST_F(ModelTab, ClosingTheModelTakesAwayAllThatCameOfIt) {
  openSample();
  runListed();
  const auto faultsOf13 = [this] { return workspace().survey.findings.marks().ofRecord(13).text().toStdString(); };
  ASSERT_THAT(faultsOf13(), HasSubstr("spec-mismatch"));
  for (const char* page : {"Signature", "Inputs", "Outputs", "Results", "Try"}) {
    openSample();
    showPage(page);
    trigger("closeModel");
    settle();
    EXPECT_TRUE(find<QWidget>("inviteModel").isVisible()) << page;
  }
  EXPECT_THAT(faultsOf13(), Not(HasSubstr("spec-mismatch")));
  EXPECT_FALSE(workspace().model.hasResults());
  EXPECT_FALSE(hasRun());
}

TEST_F(ModelTab, OnlyAModelThatTheUserChoseStaysForOtherData) {
  openSample();
  openRecords(visitors());
  EXPECT_FALSE(workspace().model.model());
  EXPECT_FALSE(workspace().survey.findings.marks().marksRecords());
  openSample();
  chooseModel("forms");
  openRecords(visitors());
  EXPECT_TRUE(workspace().model.model());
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

TEST_F(ModelTab, RunsAnEditedCopyBesideTheRecord) {
  openRecords({example({{"n", ints({4})}})});
  chooseModel("forms");
  pick("signature", "scalar");
  showPage("Try");
  EXPECT_EQ(find<QPlainTextEdit>("tryText").toPlainText(), "4");
  paste("tryText", "21");
  press("runTry");
  EXPECT_THAT(column("triedOutputs", 1), ElementsAre("8"));
  EXPECT_THAT(column("triedOutputs", 2), ElementsAre("42"));
  paste("tryText", "many");
  press("runTry");
  EXPECT_THAT(textOf("tryRemark"), HasSubstr("many"));
}

TEST_F(ModelTab, WritesPredictionsWithOrWithoutKeepingThem) {
  openRecords({example({{"n", ints({4})}}), example({{"n", ints({5})}}), example({{"n", ints({6})}})});
  chooseModel("forms");
  pick("signature", "scalar");
  filter("n > 4");
  trigger("runIntoFile");
  answerFileDialog(scratch / "streamed.csv");
  EXPECT_EQ(readFile(scratch / "streamed.csv", 1000).value(), "record,\"twice\",error\n1,10,\n2,12,\n");
  EXPECT_FALSE(workspace().model.hasResults());

  trigger("run");
  settle();
  QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
  trigger("savePredictions");
  answerFileDialog(scratch / "kept.jsonl");
  EXPECT_EQ(readFile(scratch / "kept.jsonl", 1000).value(),
            "{\"version\":1,\"record\":1,\"outputs\":{\"twice\":10}}\n");
}

TEST_F(ModelTab, OffersToLoadTheLibraryOfAnUnknownOp) {
  openRecords(visitors());
  chooseModel("unknown_op");
  runListed();
  EXPECT_THAT(banner("failureBanner"), HasSubstr("op library"));
  EXPECT_THAT(textOf("modelVerdict"), StartsWith("The model cannot be loaded"));
  press("loadOps");
  answerFileDialog(scratch.write("broken.so", "no library"));
  EXPECT_THAT(textOf("modelVerdict"), Not(HasSubstr("cannot be loaded")));
  runListed();
  EXPECT_THAT(banner("failureBanner"), HasSubstr("broken.so"));
}

TEST_F(ModelTab, ShowsWhatTheInstallerPrints) {
  // With a library in place, the installer says so and downloads nothing.
  scratch.write("data/recordscope/conda/lib/libtensorflow.so.2", "");
  const QByteArray before = qgetenv("XDG_DATA_HOME");
  qputenv("XDG_DATA_HOME", (scratch / "data").c_str());
  trigger("installTensorFlow");
  EXPECT_TRUE(eventually([this] { return textOf("setupState").starts_with("TensorFlow is installed"); }));
  before.isNull() ? qunsetenv("XDG_DATA_HOME") : qputenv("XDG_DATA_HOME", before);
  EXPECT_THAT(find<QPlainTextEdit>("setupLog").toPlainText().toStdString(), HasSubstr("already in"));
}

TEST(ModelResultsInWindow, KeepScoresBeyondTheRoomForOutputsAndLeaveSnapshotsAlone) {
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
  EXPECT_EQ(results.valueOf("wrong", 2), ColumnValue(std::int64_t{1}));
  EXPECT_THAT(RecordSet({1, 7}).without(results.records()).first(10), ElementsAre(1, 3, 4, 6));
}

}  // namespace
}  // namespace rs::test
