#include <QMessageBox>

#include "tests/ui/shell/tools_fixture.h"
#include "ui/export/export_dialog.h"

namespace rs::test {
namespace {

using testing::HasSubstr;

class Exports : public ToolsTest {
 protected:
  void choose(const char* records, const char* format) {
    trigger("export");
    press(records);
    press(format);
    find<ExportDialog>().accept();
  }
  std::string exported(const char* records, const char* format, const char* name) {
    choose(records, format);
    answerFileDialog(scratch / name);
    return contentOf(name);
  }
  std::string contentOf(const char* name) { return readFile(scratch / name, 1 << 24).value_or("(no file)"); }
};

TEST_F(Exports, WritesEachChoiceOfRecords) {
  std::vector<std::string> all = people();
  openRecords(all);
  clickLine(1);
  clickLine(3, Qt::ControlModifier);
  EXPECT_EQ(exported("ofSelection", "asTfRecord", "two.tfrecord"), framed({all[1], all[3]}));
  EXPECT_THAT(banner("outputBanner"), HasSubstr("Wrote 2 records"));
  workspace().filtering.apply("id == 9");
  settle();
  EXPECT_THAT(exported("ofList", "asCsv", "nine.csv"), testing::EndsWith("\"id\"\n9,\"n9\",29.0,9\n"));
  EXPECT_EQ(std::ranges::count(exported("ofAll", "asJsonLines", "all.jsonl"), '\n'), 200);
  EXPECT_TRUE(exported("ofAll", "asGzip", "all.tfrecord.gz").starts_with("\x1f\x8b"));
  all.erase(all.begin() + 150);
  all.erase(all.begin() + 7);
  EXPECT_EQ(exported("withoutFindings", "asTfRecord", "nine.tfrecord"), framed({all[8]}));
  workspace().filtering.apply("");
  settle();
  EXPECT_EQ(exported("withoutFindings", "asTfRecord", "clean.tfrecord"), framed(all));
}

TEST_F(Exports, MergesSplitsOnlyWithAWord) {
  const std::string one = example({{"n", ints({1})}});
  const std::string two = example({{"n", ints({2})}});
  scratch.write("set/train.tfrecord", framed({one}));
  scratch.write("set/val.tfrecord", framed({two}));
  open(scratch / "set");
  EXPECT_EQ(exported("withoutFindings", "asTfRecord", "both.tfrecord"), framed({one, two}));
  EXPECT_THAT(banner("outputBanner"), HasSubstr("The splits train and val are now merged."));
  trigger("export");
  EXPECT_EQ(find<QComboBox>("exportedSplit").currentText(), "From every split, merging train and val");
  find<QComboBox>("exportedSplit").setCurrentIndex(2);
  EXPECT_EQ(find<QAbstractButton>("ofAll").text(), "&All (1)");
  find<ExportDialog>().accept();
  answerFileDialog(scratch / "val.tfrecord");
  EXPECT_EQ(contentOf("val.tfrecord"), framed({two}));
}

TEST_F(Exports, LeavesOutRepeatsWhenAsked) {
  const std::string one = example({{"n", ints({1})}});
  const std::string two = example({{"n", ints({2})}});
  openRecords({one, two, one, one});
  trigger("export");
  press("withoutRepeats");
  find<ExportDialog>().accept();
  answerFileDialog(scratch / "once.tfrecord");
  EXPECT_EQ(contentOf("once.tfrecord"), framed({one, two}));
  EXPECT_THAT(banner("outputBanner"), HasSubstr("Left out 2 repeats."));
}

TEST_F(Exports, NamesTheFindingThatWouldLeaveNoRecord) {
  openRecords(std::vector(50, example({{"never", ints({})}})));
  EXPECT_EQ(exported("withoutFindings", "asTfRecord", "clean.tfrecord"), "(no file)");
  EXPECT_THAT(banner("outputBanner"), HasSubstr("there is none to write. `never` is empty in all 50"));
}

TEST_F(Exports, OffersToOpenTheRecordsThatItWrote) {
  openRecords(people());
  exported("withoutFindings", "asTfRecord", "clean.tfrecord");
  find<QWidget>("outputBanner").findChild<QPushButton*>()->click();
  settle();
  EXPECT_EQ(workspace().document.dataset()->recordCount(), 198);
}

TEST_F(Exports, SaysWhenTheListWasNotComplete) {
  openRecords(people());
  workspace().filtering.apply("id > 9");
  workspace().filtering.cancel();
  exported("ofList", "asCsv", "some.csv");
  EXPECT_THAT(banner("outputBanner"), HasSubstr("not yet complete"));
}

TEST_F(Exports, WritesPicturesToAFolder) {
  const std::string png = *readFile(fixture("media/rgb.png"), 1 << 20);
  openRecords({example({{"image", strings({png})}})});
  choose("ofAll", "asPictures");
  answerFileDialog(scratch / "pictures");
  EXPECT_EQ(contentOf("pictures/0-image.png"), png);
}

TEST_F(Exports, StartsAwayFromTheDataAndSaysWhyItFailed) {
  Settings().setValue("folders/saving", scratch.path().c_str());
  openRecords(people());
  choose("ofAll", "asCsv");
  EXPECT_NE(Path(find<QFileDialog>().directory().path().toStdString()), scratch.path());
  std::filesystem::create_hard_link(scratch / "data.tfrecord", scratch / "alias.csv");
  answerFileDialog(scratch / "alias.csv");
  EXPECT_THAT(find<QMessageBox>().text().toStdString(), HasSubstr("never written over"));
  EXPECT_EQ(contentOf("data.tfrecord"), framed(people()));
  EXPECT_EQ(workspace().document.project().recalledOne("folders/saving"), "");
}

TEST_F(Exports, CancelLeavesNothing) {
  openRecords(people());
  choose("withoutFindings", "asTfRecord");
  // With no turn of the event loop, the export is still waiting for this analysis.
  workspace().analysis.restart();
  emit find<QFileDialog>().fileSelected((scratch / "clean.tfrecord").c_str());
  find<QPushButton>("cancel").click();
  settle();
  EXPECT_THAT(banner("outputBanner"), HasSubstr("cancelled"));
  EXPECT_EQ(contentOf("clean.tfrecord"), "(no file)");
}

TEST_F(Exports, QuittingAsksWhileAFileIsBeingWritten) {
  openRecords(people());
  choose("withoutFindings", "asTfRecord");
  workspace().analysis.restart();
  emit find<QFileDialog>().fileSelected((scratch / "clean.tfrecord").c_str());
  EXPECT_FALSE(window->close());
  find<QPushButton>("quitAnyway").click();
  EXPECT_TRUE(eventually([this] { return !window->isVisible(); }));
}

TEST_F(Exports, TheDamageBannerOffersSalvage) {
  const std::vector<std::string> all = people();
  std::string damaged = framed({all[0], all[1], all[2]});
  damaged[framed({all[0]}).size() + 15] ^= 1;
  open(scratch.write("damaged.tfrecord", damaged));
  press("salvage");
  answerFileDialog(scratch / "sound.tfrecord");
  EXPECT_EQ(contentOf("sound.tfrecord"), framed({all[0], all[2]}));
  EXPECT_THAT(banner("outputBanner"), testing::EndsWith("Left out 1 record that is damaged."));
}

TEST_F(Exports, SavesAReportAndCopiesARecord) {
  openRecords(people());
  trigger("saveReport");
  answerFileDialog(scratch / "report.html");
  EXPECT_THAT(contentOf("report.html"), HasSubstr("missing-feature"));
  clickLine(2);
  settle();
  trigger("copyJson");
  settle();
  EXPECT_THAT(clipboard(), HasSubstr("\"n2\""));
  trigger("copyTextProto");
  settle();
  EXPECT_THAT(clipboard(), HasSubstr("value: \"n2\""));
}

}  // namespace
}  // namespace rs::test
