#include "tests/ui/shell/tools_fixture.h"
#include "ui/widgets/chart.h"

namespace rs::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Comparing : public ToolsTest {
 protected:
  static std::string sample(int id, float offset, const char* extraKey) {
    return example(
        {{"id", ints({id})}, {"size", floats({offset + static_cast<float>(id % 97)})}, {extraKey, ints({id % 2})}});
  }
  static std::vector<std::string> samples(int from, float offset = 0, const char* extraKey = "label") {
    std::vector<std::string> payloads;
    for (int id = from; id < from + 300; ++id) payloads.push_back(sample(id, offset, extraKey));
    return payloads;
  }
};

TEST_F(Comparing, PutsChangesFirstAndSwapsSides) {
  openRecords(samples(0));
  trigger("compareWith");
  answerFileDialog(scratch.write("other.tfrecord", framed(samples(1000, 60, "target"))));
  EXPECT_THAT(column("comparedFeatures", 0), ElementsAre("label", "target", "size", "id"));
  EXPECT_THAT(column("comparedFeatures", 1), ElementsAre("lost", "gained", "shifted", ""));
  clickItem("comparedFeatures", 2);
  EXPECT_TRUE(find<Chart>("overlay").isVisible());
  EXPECT_EQ(find<Chart>("overlay").seriesCount(), 2);
  press("swapSides");
  EXPECT_THAT(column("comparedFeatures", 0), ElementsAre("target", "label", "size", "id"));
}

TEST_F(Comparing, AFeatureThatShiftsOnlyInPresenceShowsItsShare) {
  std::vector<std::string> patchy = samples(1000);
  for (int at = 0; at < 150; ++at)
    patchy[at] = example({{"id", ints({2000 + at})}, {"size", floats({static_cast<float>(at % 97)})}});
  openRecords(samples(0));
  trigger("compareWith");
  answerFileDialog(scratch.write("other.tfrecord", framed(patchy)));
  EXPECT_EQ(column("comparedFeatures", 0).at(0), "label");
  EXPECT_THAT(column("comparedFeatures", 3).at(0), testing::StartsWith("in 50.0% · int64"));
}

TEST_F(Comparing, ALeakBetweenSplitsLeadsToBothRecordsAndBack) {
  std::vector<std::string> leaky = samples(1000);
  leaky[5] = sample(42, 0, "label");
  scratch.write("data/test-0.tfrecord", framed(leaky));
  open(scratch.write("data/train-0.tfrecord", framed(samples(0))).parent_path());
  trigger("compareWith");
  settle();
  EXPECT_EQ(textOf("compareVerdict"), "300 records against 300: 1 leaked pair.");
  clickItem("leakedPairs", 0);
  EXPECT_THAT(listed(), ElementsAre(5, 342));
  trigger("back");
  EXPECT_TRUE(find<QWidget>("leakedPairs").isVisible());
}

TEST_F(Comparing, IsQuietForAnHonestSplitAndNamesAFileThatIsNoData) {
  openRecords(samples(0));
  trigger("compareWith");
  answerFileDialog(scratch.write("other.tfrecord", framed(samples(1000))));
  EXPECT_THAT(textOf("compareVerdict"), HasSubstr("no leak, and no drift in what was judged"));
  press("compareFiles");
  answerFileDialog(scratch.write("notes.txt", "Nothing but some words, and more of them."));
  EXPECT_THAT(textOf("compareVerdict"), HasSubstr("notes.txt"));
  EXPECT_FALSE(find<QWidget>("compareResults").isVisible());
}

}  // namespace
}  // namespace rs::test
