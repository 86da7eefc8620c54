// Choosing, checking and feeding a model in the window.
#include <QListWidget>
#include <fstream>

#include "tests/ui/model/model_fixture.h"

namespace rs::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

TEST_F(ModelTab, SaysWhyABatchIsRefusedAndPredictsAnyway) {
  open(scratch.write("visitors.gz", gzipped(framed(visitors()))));
  chooseModel("scalar_example");
  EXPECT_THAT(textOf("modelVerdict"),
              HasSubstr("batch prediction fails; see Problems for the fix. The model would accept all 40"));
  showPage("Problems");
  EXPECT_THAT(find<QWidget>("modelProblems").findChild<QPlainTextEdit*>()->toPlainText().toStdString(),
              testing::AllOf(HasSubstr("parse_example"), HasSubstr("visits")));
  const FindingList& board = workspace().findings.all();
  EXPECT_EQ(std::ranges::count(board, Rule::UnbatchableModel, [](const FindingPtr& each) { return each->rule; }), 1);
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
  const auto faultsOf13 = [this] { return workspace().findings.marks().ofRecord(13).text().toStdString(); };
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
  EXPECT_FALSE(workspace().findings.marks().marksRecords());
  openSample();
  chooseModel("forms");
  openRecords(visitors());
  EXPECT_TRUE(workspace().model.model());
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

}  // namespace
}  // namespace rs::test
