#include <QComboBox>
#include <QTableView>

#include "tests/support/window/window_test.h"
#include "ui/widgets/long_scroll_bar.h"

namespace rs::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using BrowsingInWindow = WindowTest;

std::vector<std::string> countingRecords(int from, int count) {
  std::vector<std::string> payloads;
  for (int n = from; n < from + count; ++n) payloads.push_back(example({{"n", ints({n})}}));
  return payloads;
}

TEST_F(BrowsingInWindow, WritesExactValuesAndEachKindOfNothing) {
  openRecords({example({{"v", ints({9007199254740993})}}), example({{"w", floats({0.1F})}}), example({{"v", ""}}),
               example({{"v", ints({})}}), example({{"v", strings({""})}}), example({{"v", strings({"<b>x</b>"})}})});
  std::vector<std::string> column;
  for (int line = 0; line < 6; ++line) column.push_back(cell(line, "v"));
  EXPECT_THAT(column,
              ElementsAre("9007199254740993", "— absent", "∅ unset", "[ ] no values", "\"\" empty string", "<b>x</b>"));
  EXPECT_EQ(cell(1, "w"), "0.1");
  EXPECT_THAT(find<QTableView>("records").model()->index(5, 0).data(Qt::ToolTipRole).toString().toStdString(),
              HasSubstr("&lt;b&gt;"));
}

TEST_F(BrowsingInWindow, SelectsWithMouseAndKeys) {
  openRecords(countingRecords(0, 1000));
  clickLine(2);
  clickLine(4, Qt::ShiftModifier);
  clickLine(7, Qt::ControlModifier);
  clickLine(3, Qt::ControlModifier);
  EXPECT_THAT(workspace().browsing.selection().first(9), ElementsAre(2, 4, 7));
  auto& table = find<QTableView>("records");
  QTest::keyClick(&table, Qt::Key_End);
  QTest::keyClick(&table, Qt::Key_Up, Qt::ShiftModifier);
  settle();
  EXPECT_THAT(workspace().browsing.selection().first(9), ElementsAre(998, 999));
  EXPECT_EQ(cell(table.model()->rowCount() - 1, "n"), "999");
}

TEST_F(BrowsingInWindow, GoesToARecordAndAddsTheColumnOfAKeyFirstMetThere) {
  std::vector<std::string> payloads = countingRecords(0, 2000);
  payloads[1204] = example({{"rare", ints({3})}});
  openRecords(payloads);
  QTest::keyClicks(&find<QLineEdit>("goTo"), "1,204\r");
  settle();
  EXPECT_EQ(workspace().current.record()->number, 1204);
  EXPECT_THAT(workspace().document.keys(), ElementsAre("n", "rare"));
  QTest::keyClicks(&find<QLineEdit>("goTo"), "2000\r");
  EXPECT_THAT(banner("failureBanner"), HasSubstr("numbered 0 to 1999"));
}

TEST_F(BrowsingInWindow, ScrollsByExactLinesAmongBillions) {
  constexpr std::uint64_t kLines = 10'000'000'000;
  LongScrollBar bar;
  bar.setLines(kLines, 20);
  bar.triggerAction(QScrollBar::SliderToMaximum);
  EXPECT_EQ(bar.top(), kLines - 20);
  bar.triggerAction(QScrollBar::SliderSingleStepSub);
  bar.triggerAction(QScrollBar::SliderPageStepSub);
  EXPECT_EQ(bar.top(), kLines - 41);
}

TEST_F(BrowsingInWindow, NarrowsToASplitAndGoesBack) {
  scratch.write("set/test-0", framed(countingRecords(0, 3)));
  scratch.write("set/train-0", gzipped(framed(countingRecords(100, 5))));
  open(scratch / "set");
  trigger("filesView");
  EXPECT_EQ(find<QTableView>("files").model()->index(1, 3).data(), "gzip");
  auto& split = find<QComboBox>("split");
  split.setCurrentIndex(2);
  emit split.activated(2);
  settle();
  EXPECT_EQ(cell(0, "n"), "100");
  EXPECT_THAT(status(), HasSubstr("5 listed"));
  trigger("back");
  settle();
  EXPECT_EQ(cell(0, "n"), "0");
}

TEST_F(BrowsingInWindow, GallerySharesTheSelection) {
  trigger("openSample");
  settle();
  trigger("galleryView");
  settle();
  auto& gallery = find<QWidget>("gallery");
  QTest::keyClick(&gallery, Qt::Key_Right, Qt::ShiftModifier);
  EXPECT_THAT(workspace().browsing.selection().first(9), ElementsAre(0, 1));
  // The sample's digits are drawn on black, which nothing else in the light theme is.
  const QImage seen = gallery.grab().toImage();
  int black = 0;
  for (int y = 0; y < seen.height(); y += 4) {
    for (int x = 0; x < seen.width(); x += 4) black += seen.pixelColor(x, y) == Qt::black ? 16 : 0;
  }
  EXPECT_GT(black, seen.width() * seen.height() / 4);
}

}  // namespace
}  // namespace rs::test
