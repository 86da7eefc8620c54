#include <QPointer>
#include <QTreeWidget>

#include "tests/window_support/window_test.h"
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
            "Record 13  ·  label 3  ·  ⚠ spec-mismatch in raw_image");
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
