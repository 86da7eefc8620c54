#include <QLabel>
#include <QTableView>
#include <fstream>

#include "tests/support/window/window_test.h"

namespace rs::test {
namespace {

using testing::HasSubstr;

class ChangingFiles : public WindowTest {
 protected:
  static std::string records(int from, int count) {
    std::vector<std::string> payloads;
    for (int n = from; n < from + count; ++n)
      payloads.push_back(example({{"n", ints({n})}, {"pad", strings({std::string(500, 'p')})}}));
    return framed(payloads);
  }
  static void append(const Path& path, const std::string& bytes) {
    std::ofstream(path, std::ios::app | std::ios::binary) << bytes;
  }
  bool says(const char* text) {
    return eventually([&] { return banner("datasetBanner").find(text) != std::string::npos; });
  }
  bool counts(std::uint64_t count) {
    return eventually([&] { return workspace().document.dataset()->recordCount() == count; });
  }
  void pressReload() {
    QTest::mouseClick(find<Banner>("datasetBanner").findChild<QPushButton*>(), Qt::LeftButton);
    settle();
  }
};

TEST_F(ChangingFiles, FollowsAWriterThatStopsInsideARecord) {
  const std::string all = records(0, 6);
  const Path path = scratch.write("growing", all.substr(0, all.size() / 2 + 20));
  open(path);
  EXPECT_THAT(banner("datasetBanner"), HasSubstr("ends inside a record"));
  append(path, all.substr(all.size() / 2 + 20));
  ASSERT_TRUE(counts(6));
  settle();
  EXPECT_EQ(cell(3, "n"), "3");
  EXPECT_EQ(banner("datasetBanner"), "");
}

TEST_F(ChangingFiles, StaysOnItsRecordWhenAnEarlierShardGrows) {
  const Path first = scratch.write("set/a", records(0, 2));
  scratch.write("set/b", records(100, 2));
  open(scratch / "set");
  clickLine(2);
  append(first, records(2, 3));
  ASSERT_TRUE(counts(7));
  settle();
  EXPECT_EQ(workspace().browsing.selection(), RecordSet({5, 6}));
  EXPECT_EQ(workspace().current.record()->example.find("n")->onlyInt(), 100);
  EXPECT_EQ(cell(2, "n"), "2");
  EXPECT_THAT(banner("outputBanner"), HasSubstr("new numbers"));
}

TEST_F(ChangingFiles, AFailedCheckIsNoAllClear) {
  const Path path = scratch.write("shrinking", records(0, 50));
  open(path);
  ASSERT_TRUE(window->showView("findings"));
  EXPECT_EQ(find<QLabel>("noFindings").text(), "No problems found.");
  std::filesystem::resize_file(path, 10);
  workspace().analysis.restart();
  settle();
  EXPECT_EQ(find<QLabel>("noFindings").text(), "The check failed, so the records were not judged.");
}

TEST_F(ChangingFiles, SurvivesAFileThatShrinksAndReloadsIt) {
  const Path path = scratch.write("shrinking", records(0, 5000));
  open(path);
  std::filesystem::resize_file(path, records(0, 10).size());
  QTest::keyClick(&find<QTableView>("records"), Qt::Key_End);
  ASSERT_TRUE(says("has shrunk"));
  settle();
  EXPECT_THAT(cell(5, "n"), HasSubstr("has changed"));
  pressReload();
  EXPECT_THAT(status(), HasSubstr("10 records"));
}

TEST_F(ChangingFiles, TellsOfAReplacedFile) {
  open(scratch.write("replaced", records(0, 3)));
  scratch.write("replaced", records(50, 3));
  ASSERT_TRUE(says("has been replaced"));
  pressReload();
  EXPECT_EQ(cell(0, "n"), "50");
}

TEST_F(ChangingFiles, TellsOfADeletedFile) {
  const Path path = scratch.write("deleted", records(0, 3));
  open(path);
  std::filesystem::remove(path);
  ASSERT_TRUE(says("has been deleted"));
  pressReload();
  EXPECT_THAT(banner("failureBanner"), HasSubstr("No such file"));
}

}  // namespace
}  // namespace rs::test
