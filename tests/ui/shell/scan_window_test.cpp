// Saving a scan from the window, and opening one.
#include "tests/ui/shell/tools_fixture.h"

namespace rs::test {
namespace {

class ScanWindow : public ToolsTest {
 protected:
  void SetUp() override {
    ToolsTest::SetUp();
    data = openRecords(people());
    trigger("saveScan");
    answerFileDialog(scratch / "people.rscan");
    settle();
  }

  std::vector<std::uint64_t> recordsWithoutAge() {
    for (const FindingPtr& finding : workspace().findings.all()) {
      if (finding->rule == Rule::MissingFeature) return finding->records.first(10);
    }
    return {};
  }

  Path data;
};

TEST_F(ScanWindow, ItsFindingsLeadToTheirRecords) {
  open(scratch / "people.rscan");
  EXPECT_THAT(banner("extentBanner"), testing::HasSubstr("saved scan"));
  EXPECT_THAT(recordsWithoutAge(), testing::ElementsAre(7, 150));
  find<QTabWidget>("views").setCurrentIndex(0);
  settle();
  EXPECT_EQ(cell(3, "id"), "3");
}

TEST_F(ScanWindow, ChangedDataIsToldAndTheRestIsKept) {
  scratch.write(data, framed({example({{"id", ints({99})}})}));
  open(scratch / "people.rscan");
  EXPECT_THAT(banner("extentBanner"), testing::HasSubstr("changed"));
  EXPECT_EQ(workspace().analysis.outcome().profile->records, 200);
  EXPECT_THAT(recordsWithoutAge(), testing::ElementsAre(7, 150));
}

}  // namespace
}  // namespace rs::test
