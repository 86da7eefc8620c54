#include <QApplication>
#include <QCheckBox>
#include <QDropEvent>
#include <QHeaderView>
#include <QLabel>
#include <QMimeData>
#include <QTableView>
#include <QTreeWidget>

#include "tests/support/window/window_test.h"
#include "ui/widgets/theme.h"

namespace rs::test {
namespace {

using testing::HasSubstr;
using OpeningInWindow = WindowTest;

TEST_F(OpeningInWindow, OpensADroppedFileWithoutTakingItAway) {
  const Path path = scratch.write("dropped", gzipped(framed({example({{"n", ints({41})}})})));
  QMimeData data;
  data.setUrls({QUrl::fromLocalFile(QString::fromStdString(path))});
  QDragEnterEvent enter({9, 9}, Qt::MoveAction | Qt::CopyAction, &data, Qt::LeftButton, Qt::ShiftModifier);
  QDropEvent drop({9, 9}, Qt::MoveAction | Qt::CopyAction, &data, Qt::LeftButton, Qt::ShiftModifier);
  QApplication::sendEvent(window.get(), &enter);
  QApplication::sendEvent(window.get(), &drop);
  settle();
  EXPECT_EQ(drop.dropAction(), Qt::CopyAction);
  EXPECT_EQ(cell(0, "n"), "41");
  EXPECT_EQ(status(), "1 record  ·  1 file  ·  gzip");
}

TEST_F(OpeningInWindow, OffersARecentFileAfterARestart) {
  open(scratch.write("a, b \xff.tfrecord", framed({example({{"n", ints({5})}})})));
  restart();
  auto& recent = find<QTreeWidget>("recentList");
  ASSERT_EQ(recent.topLevelItemCount(), 1);
  QTest::mouseClick(recent.viewport(), Qt::LeftButton, {}, {20, 8});
  settle();
  EXPECT_EQ(cell(0, "n"), "5");
}

TEST_F(OpeningInWindow, KeepsItsSizeAndLayoutOverARestart) {
  const Path path = openRecords({example({{"n", ints({5})}})});
  window->resize(1400, 800);
  settle();
  find<QSplitter>("panes").setSizes({700, 700});
  settle();
  const int width = find<QWidget>("inspector").width();
  find<QCheckBox>("galleryBoxes").setChecked(false);
  // This tab hides the inspector.
  trigger("profileView");
  restart();
  open(path);
  trigger("recordsView");
  settle();
  EXPECT_EQ(window->size(), QSize(1400, 800));
  EXPECT_NEAR(find<QWidget>("inspector").width(), width, 2);
  EXPECT_FALSE(find<QCheckBox>("galleryBoxes").isChecked());
}

TEST_F(OpeningInWindow, NamesTheFileAndTheCauseOfBadInput) {
  open(scratch / "absent.tfrecord");
  EXPECT_THAT(banner("failureBanner"), HasSubstr("absent.tfrecord: No such file"));
  open(scratch.write("page.tfrecord", "<!DOCTYPE html><html></html>"));
  EXPECT_THAT(banner("failureBanner"), HasSubstr("page.tfrecord is not a TFRecord file: it is an HTML page"));
  open(scratch.write("empty.tfrecord", ""));
  EXPECT_EQ(banner("failureBanner"), "");
  EXPECT_THAT(banner("datasetBanner"), HasSubstr("empty.tfrecord is empty"));
}

TEST_F(OpeningInWindow, ShowsWhatIsReadableWithDamageInItsPlace) {
  const std::string one = framed({example({{"n", ints({1})}})});
  std::string flipped = one;
  flipped[14] ^= 1;
  open(scratch.write("damaged", one + std::string(40, 'x') + one + flipped + one + one.substr(0, 15)));
  EXPECT_EQ(cell(0, "n"), "1");
  EXPECT_EQ(cell(1, "n"), fmt::format("Gap with no sound record: 40 bytes at offset {}", one.size()));
  EXPECT_EQ(cell(3, "n"), "This record fails its checksum");
  EXPECT_EQ(cell(4, "n"), "1");
  EXPECT_THAT(cell(5, "n"), HasSubstr("The file ends inside a record"));
  trigger("selectAll");
  EXPECT_EQ(workspace().browsing.selection().size(), 4);
}

TEST_F(OpeningInWindow, ARunThatIsAskedForAtLaunchIsJudgedByTheLabel) {
  workspace().model.choose(bundledFile("sample/model"));
  settle();
  workspace().document.open({bundledFile("sample/digits.tfrecord")});
  workspace().browsing.goToRecord(404);
  window->opening().runOnceReady(404);
  settle();
  ASSERT_NE(workspace().model.results()->find(404), nullptr);
  EXPECT_EQ(workspace().model.results()->find(404)->correct, false);
}

TEST_F(OpeningInWindow, TheSampleComesBackWithItsModelAndItsWorstFindingFirst) {
  window->opening().openSample();
  settle();
  restart();
  window->opening().reopen(Settings().recentDatasets().at(0));
  settle();
  trigger("findingsView");
  EXPECT_THAT(find<QLabel>("findingMessage").text().toStdString(), HasSubstr("The model wants"));
}

TEST_F(OpeningInWindow, AModelWithNoDataLeavesTheTabsInReach) {
  EXPECT_FALSE(find<QAction>("recordsView").isEnabled());
  workspace().model.choose(bundledFile("sample/model"));
  settle();
  trigger("recordsView");
  EXPECT_THAT(workspace().browsing.whyEmpty().toStdString(), HasSubstr("No data is open"));
}

TEST_F(OpeningInWindow, AColumnKeepsTheWidthThatItWasDraggedTo) {
  const Path path = openRecords({example({{"a:b", ints({1})}, {"c", ints({2})}})});
  const QHeaderView& header = *find<QTableView>("records").horizontalHeader();
  const int before = header.sectionSize(0);
  const QPoint edge = header.mapTo(window.get(), QPoint(before - 1, 5));
  QTest::mouseMove(window->windowHandle(), edge);
  QTest::mousePress(window->windowHandle(), Qt::LeftButton, {}, edge);
  QTest::mouseMove(window->windowHandle(), edge + QPoint(90, 0));
  QTest::mouseRelease(window->windowHandle(), Qt::LeftButton, {}, edge + QPoint(90, 0));
  restart();
  open(path);
  EXPECT_EQ(find<QTableView>("records").columnWidth(0), before + 90);
}

TEST_F(OpeningInWindow, TitlesAreWholeThoughNothingMatches) {
  workspace().document.open({scratch.write("data", framed({example({{"a_long_key", ints({1})}, {"z", ints({2})}})}))});
  workspace().filtering.apply("missing(z)");
  settle();
  EXPECT_GT(find<QTableView>("records").columnWidth(0), window->fontMetrics().horizontalAdvance("a_long_key"));
}

TEST_F(OpeningInWindow, TheFilesFollowTheTheme) {
  openRecords({example({{"n", ints({7})}})});
  trigger("filesView");
  applyTheme(Theme::Dark);
  settle();
  const QImage table = find<QTableView>("files").grab().toImage();
  EXPECT_LT(table.pixelColor(table.rect().center()).lightness(), 60);
}

}  // namespace
}  // namespace rs::test
