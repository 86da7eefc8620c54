// Tagging, mending and coming back, in the window.
#include "tests/ui/model/model_fixture.h"
#include "ui/document/settings.h"

namespace rs::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Review = ModelTab;

TEST_F(Review, TagsMoveOnAreUndoneAndOutlastTheWindow) {
  const Path data = openRecords(people());
  for (const char* action : {"tag", "tag", "undoTag"}) {
    trigger(action);
    settle();
  }
  workspace().browsing.goToRecord(9);
  trigger("tagAs");
  find<QComboBox>("tagName").setEditText("unsure");
  find<QLineEdit>("tagNote").setText("too old");
  QTest::keyClick(&find<QLineEdit>("tagNote"), Qt::Key_Return);
  settle();
  restart();
  open(data);
  filter(R"(tagged("marked") or @notes contains "old")");
  EXPECT_THAT(listed(), ElementsAre(0, 9));
}

TEST_F(Review, ComingBackRestoresThePlaceAndThePredictions) {
  const Path data = openRecords(visitors());
  chooseModel("scalar_example");
  runListed();
  filter("@record >= 30");
  workspace().browsing.goToRecord(33);
  settle();
  restart();
  open(data);
  EXPECT_EQ(workspace().browsing.filter(), "@record >= 30");
  EXPECT_EQ(workspace().browsing.currentRecord(), 33);
  ASSERT_TRUE(workspace().model.hasResults());
  EXPECT_EQ(results().records().size(), 40);
  EXPECT_FALSE(hasRun());

  restart();
  std::vector<std::string> fewer = visitors();
  fewer.pop_back();
  openRecords(fewer);
  EXPECT_FALSE(workspace().model.hasResults());
}

TEST_F(Review, SettingsOfVersion1MoveIntoTheProject) {
  const Path data = scratch.write("data", framed({example({{"raw", strings({"abcd"})}})}));
  const QString group = "dataset-" + datasetId({data});
  Settings().setBytesList(group + "/views", {"raw", "uint8[2,2]"});
  Settings().setBytesList(group + "/silenced", {"duplicate"});
  open(data);
  restart();
  open(data);
  EXPECT_TRUE(workspace().document.readings().views().contains("raw"));
  EXPECT_EQ(workspace().document.project().shared()->silences.size(), 1);
  EXPECT_FALSE(Settings().childGroups().contains(group));
}

TEST_F(Review, AFindingLeadsToACheckedCopy) {
  std::vector<std::string> payloads(100);
  for (int id = 0; id < 100; ++id) payloads[id] = example({{"id", id == 8 ? floats({8}) : ints({id * 37 % 101 + 9})}});
  openRecords(payloads);
  trigger("findingsView");
  settle();
  press("fixFinding");
  EXPECT_EQ(textOf("repairVerdict"), "Record 8 is changed");
  press("copyRepair");
  EXPECT_THAT(clipboard(), HasSubstr("--fix mixed-type:id"));
  press("writeCopy");
  answerFileDialog(scratch / "mended");
  payloads[8] = example({{"id", ints({8})}});
  EXPECT_EQ(readFile(scratch / "mended/data.tfrecord", 1 << 20).value(), framed(payloads));
}

}  // namespace
}  // namespace rs::test
