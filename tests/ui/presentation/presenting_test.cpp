#include <QPointer>
#include <QTreeWidget>

#include "tests/support/window/window_test.h"
#include "ui/presentation/presentation.h"

namespace rs::test {
namespace {

using Presenting = WindowTest;

TEST_F(Presenting, ArrowsBrowseAndTheModelRunsOnlyWhenAsked) {
  window->opening().openSample();
  settle();
  trigger("present");
  auto& stage = static_cast<Presentation&>(find<QWidget>("presentation"));
  QTest::keyClick(&stage, Qt::Key_Right);
  settle();
  EXPECT_EQ(stage.lines().join('|').toStdString(), "|Record 1  ·  label 7");
  QTest::keyClick(&stage, Qt::Key_Return);
  settle();
  EXPECT_THAT(stage.lines()[0].toStdString(), testing::StartsWith("✓ Predicted 7"));
  QTest::keyClick(&stage, Qt::Key_Escape);
  EXPECT_FALSE(stage.isVisible());
}

TEST_F(Presenting, StartsAfreshAtTheCurrentRecordAndNamesItsFault) {
  window->opening().openSample();
  settle();
  trigger("present");
  const QPointer first = &find<QWidget>("presentation");
  QTest::keyClick(first, Qt::Key_Escape);
  workspace().browsing.goToRecord(13);
  settle();
  trigger("present");
  settle();
  EXPECT_TRUE(first.isNull());
  EXPECT_EQ(static_cast<Presentation&>(find<QWidget>("presentation")).lines()[1].toStdString(),
            "Record 13  ·  ⚠ spec-mismatch in raw_image  ·  label 3");
}

TEST_F(Presenting, ABadBoxIsBlamedOnTheEdgeThatIsWrongInEachRecord) {
  const auto box = [](float right, float bottom) {
    return example({{"object/bbox/xmin", floats({0.2})},
                    {"object/bbox/xmax", floats({right})},
                    {"object/bbox/ymin", floats({0.2})},
                    {"object/bbox/ymax", floats({bottom})}});
  };
  openRecords({box(1.3, 0.5), box(0.5, 0.1), box(0.6, 0.1), box(0.5, 0.5)});
  const Marks& marks = workspace().findings.marks();
  EXPECT_TRUE(marks.ofCell(0, "object/bbox/xmax"));
  EXPECT_FALSE(marks.ofCell(0, "object/bbox/ymax"));
  EXPECT_TRUE(marks.ofCell(1, "object/bbox/ymax"));
  EXPECT_FALSE(marks.ofCell(1, "object/bbox/xmax"));
  EXPECT_THAT(marks.ofRecord(0).text().toStdString(), testing::HasSubstr("“object/bbox/xmax” or “object/bbox/ymax”"));
  trigger("present");
  settle();
  EXPECT_EQ(static_cast<Presentation&>(find<QWidget>("presentation")).lines()[1].toStdString(),
            "Record 0  ·  ⚠ bad-box in object/bbox/xmax");
}

TEST_F(Presenting, AnotherDatasetOpensWhileTheSampleHasFindingsOfItsModel) {
  window->opening().openSample();
  settle();
  trigger("present");
  const QPointer stage = &find<QWidget>("presentation");
  openRecords({example({{"n", ints({7})}})});
  EXPECT_EQ(cell(0, "n"), "7");
  EXPECT_TRUE(!stage || !stage->isVisible());
}

TEST_F(Presenting, ARecordWithNoPictureShowsItsValues) {
  openRecords({example({{"town", strings({"Leeds"})}, {"age", ints({41})}})});
  trigger("present");
  settle();
  EXPECT_THAT(static_cast<Presentation&>(find<QWidget>("presentation")).values(),
              testing::ElementsAre(testing::Pair("age", "41"), testing::Pair("town", "Leeds")));
}

TEST_F(Presenting, TheShortcutListComesFromTheMenus) {
  trigger("shortcuts");
  const auto rows = find<QTreeWidget>("shortcutList").findItems("Go to record", Qt::MatchRecursive);
  ASSERT_EQ(rows.size(), 1);
  EXPECT_EQ(rows[0]->text(1).toStdString(), "Ctrl+G");
}

}  // namespace
}  // namespace rs::test
