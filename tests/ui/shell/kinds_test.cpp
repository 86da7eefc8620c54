// The samples, each in the view that suits it, and the ways to find a command.
#include <QTextBrowser>

#include "tests/ui/model/model_fixture.h"
#include "ui/widgets/stepper.h"

namespace rs::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Samples : public ModelTab {
 protected:
  std::string valueTab() {
    const auto& bar = find<QTabBar>("valueTabs");
    return bar.tabText(bar.currentIndex()).toStdString();
  }
};

TEST_F(Samples, TextOpensOnItsTokens) {
  press("reviewsSample");
  EXPECT_EQ(valueTab(), "Tokens");
  EXPECT_THAT(cell(0, "input_ids"), testing::StartsWith("[CLS] the "));
  EXPECT_EQ(column("tokens", 1).front(), "[CLS]");
  workspace().current.setKey("input_ids");
  trigger("profileView");
  settle();
  EXPECT_THAT(textOf("innerStatus"), HasSubstr("to 24 tokens"));
}

TEST_F(Samples, AnEpisodePlaysToItsEnd) {
  press("reachingSample");
  EXPECT_EQ(valueTab(), "Episode");
  EXPECT_THAT(textOf("instruction"), HasSubstr("touch the"));
  find<QComboBox>("episodeSpeed").setCurrentIndex(4);
  trigger("playEpisode");
  const std::size_t steps = workspace().current.record()->example.find("steps/is_first")->count;
  EXPECT_TRUE(eventually([&] { return find<Stepper>("episodeSteps").current() + 1 == steps; }));
}

TEST_F(Samples, AnObjectLeadsToItsRecordWithThePhotoInSight) {
  press("shapesSample");
  trigger("objectsView");
  settle();
  pick("objectClass", "cone (3)");
  find<QTabWidget>("objectPages").setCurrentIndex(1);
  clickItem("objectTable", 5);
  const QAbstractItemModel& rows = *find<QAbstractItemView>("objectTable").model();
  EXPECT_EQ(workspace().browsing.currentRecord(), rows.index(5, 0).data().toULongLong());
  EXPECT_EQ(valueTab(), "Picture");
  trigger("findNearCopies");
  settle();
  const FindingList& all = workspace().findings.all();
  const auto leak = std::ranges::find(all, Rule::Leak, [](const FindingPtr& each) { return each->rule; });
  ASSERT_NE(leak, all.end());
  EXPECT_THAT((*leak)->records.first(9), ElementsAre(3, 80));
}

TEST_F(Samples, ATableComesWithTwoModelsAndBriefNumbers) {
  press("ridesSample");
  EXPECT_TRUE(workspace().model.model() && workspace().otherModel.model());
  EXPECT_THAT(cell(0, "start_time"), testing::StartsWith("2023-11-15 "));
  EXPECT_LE(cell(0, "miles").size(), 6);
}

TEST_F(Samples, TheBestFittingMessageIsOfferedFirst) {
  openRecords({varintField(2, 5) + sizedField(3, "five")});
  trigger("openProto");
  answerFileDialog(scratch.write(
      "a.proto",
      "syntax = 'proto3'; message Zip { int64 size = 2; } message Row { int64 size = 2; string name = 3; }"));
  EXPECT_THAT(column("messages", 0), ElementsAre("Row", "Zip"));
  find<QDialog>("messageDialog").accept();
  settle();
  EXPECT_EQ(cell(0, "name"), "five");
}

TEST_F(Samples, AnyOfThousandsOfFeaturesCanBeReached) {
  Features features;
  for (int key = 0; key < 2000; ++key) features.emplace_back("f" + std::to_string(key), ints({key}));
  openRecords({example(features)});
  EXPECT_EQ(cell(0, "f3"), "3");
  workspace().current.setKey("f1500");
  settle();
  EXPECT_EQ(cell(0, "f1500"), "1500");
  EXPECT_EQ(find<QTreeView>("features").currentIndex().data(), "f1500");
}

TEST_F(Samples, ThePaletteReachesTheManual) {
  trigger("findCommand");
  enter("commandSearch", "help manu");
  EXPECT_THAT(find<QTextBrowser>("manualPage").toPlainText().toStdString(), HasSubstr("Repair"));
}

}  // namespace
}  // namespace rs::test
