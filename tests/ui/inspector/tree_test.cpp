#include <QApplication>
#include <QClipboard>
#include <QListWidget>
#include <QMenu>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QTableView>
#include <numeric>
#include <set>

#include "tests/core/media/samples.h"
#include "tests/ui/inspector/inspector_fixture.h"
#include "ui/inspector/hex_view.h"

namespace rs::test {
namespace {

using FeaturesInWindow = InspectorTest;

TEST_F(FeaturesInWindow, NamesTheRecordAndTellsEachKindOfNothingApart) {
  const std::string first = example({{"gone", ints({9007199254740993})}});
  openRecords({first, example({{"kindless", ""}, {"none", floats({})}, {"blank", strings({""})}})});
  EXPECT_EQ(textOf(lineAt({"gone"})), "gone | int64[1] | 8 B | 9007199254740993");
  goTo(1);
  EXPECT_EQ(label("heading"), "Record 1 · data.tfrecord @ " + std::to_string(first.size() + 16));
  EXPECT_EQ(textOf(lineAt({"gone"})), "gone |  |  | — absent");
  EXPECT_EQ(textOf(lineAt({"kindless"})), "kindless | none | 0 B | ∅ unset");
  EXPECT_EQ(textOf(lineAt({"none"})), "none | float[0] | 0 B | [ ] no values");
  EXPECT_EQ(textOf(lineAt({"blank"})), "blank | bytes[1] | 0 B | \"\" empty string");
  std::set<QRgb> inks;
  for (const char* key : {"gone", "kindless", "none", "blank"}) {
    inks.insert(lineAt({key}).siblingAtColumn(3).data(Qt::ForegroundRole).value<QColor>().rgb());
  }
  EXPECT_EQ(inks.size(), 4);
  choose({"none"});
  EXPECT_THAT(label("nothing"), HasSubstr("A FixedLenFeature fails on it"));
}

TEST_F(FeaturesInWindow, ShowsThePictureUntilAFeatureIsChosenAndThenKeepsThat) {
  const auto record = [](const std::string& note) {
    return example({{"image", strings({pictureFile("rgb.png")})}, {"note", strings({note})}});
  };
  openRecords({record("one"), example({{"image", strings({""})}}), record("<b>three</b>")});
  EXPECT_EQ(chosenName(), "image");
  EXPECT_EQ(workspace().current.key(), std::nullopt);
  goTo(1);
  EXPECT_EQ(tabs(), "[Picture] Values Bytes");
  EXPECT_THAT(label("nothing"), HasSubstr("empty string"));
  choose({"note"});
  EXPECT_EQ(workspace().current.key(), "note");
  goTo(2);
  EXPECT_EQ(tabs(), "[Picture] Text Bytes");
  trigger("nextValueTab");
  EXPECT_EQ(find<QPlainTextEdit>("text").toPlainText(), "<b>three</b>");
  workspace().current.setKey("image");
  settle();
  EXPECT_EQ(tabs(), "[Picture] Values Bytes");
}

TEST_F(FeaturesInWindow, FirstShowsAFeatureThatHasAValue) {
  openRecords({example({{"blank", strings({""})}, {"n", ints({4})}})});
  EXPECT_EQ(chosenName(), "n");
}

TEST_F(FeaturesInWindow, ExplainsDamageAndGapsInPlace) {
  const std::string payload = example({{"n", ints({5})}});
  std::string bad = framed({payload});
  bad.back() ^= 1;
  open(scratch.write("data.tfrecord", bad + framed({payload}) + recordHeader(100) + "cut"));
  EXPECT_THAT(label("damage"), HasSubstr("fails its checksum"));
  clickTab("Bytes");
  QTest::keyClick(&find<HexView>(), Qt::Key_End);
  EXPECT_THAT(label("byte"), HasSubstr("checksum of the payload: does not match"));
  goTo(1);
  EXPECT_EQ(label("damage"), "");
  workspace().browsing.choose(2);
  settle();
  EXPECT_EQ(label("heading"), "A gap between records");
  EXPECT_THAT(label("noRecord"), HasSubstr("data.tfrecord"));
}

TEST_F(FeaturesInWindow, ReachesAndCopiesAnyValueOfALongList) {
  std::vector<std::int64_t> values(1'000'001);
  std::iota(values.begin(), values.end(), -5);
  openRecords({example({{"ids", ints(values)}})});
  const QStringList way{"ids", "[0 … 999,999]", "[120,000 … 129,999]", "[123,400 … 123,499]"};
  EXPECT_EQ(textOf(lineAt(way + QStringList{"[123,456]"})), "[123,456] | int64 | 3 B | 123451");
  EXPECT_EQ(tree().model()->rowCount(lineAt({"ids"})), 2);
  EXPECT_THAT(textOf(lineAt({"ids"})), testing::StartsWith("ids | int64[1000001] | "));
  choose(way);
  perform("copyValue");
  EXPECT_THAT(QApplication::clipboard()->text().toStdString(),
              testing::AllOf(testing::StartsWith("123395, 123396"), testing::EndsWith("123493, 123494")));
  QContextMenuEvent menuKey(QContextMenuEvent::Keyboard, {}, {});
  QApplication::sendEvent(&tree(), &menuKey);
  QTest::keyClick(&find<QMenu>("featureMenu"), Qt::Key_K);
  EXPECT_EQ(QApplication::clipboard()->text(), "ids");
}

TEST_F(FeaturesInWindow, ShowsOtherAndNestedProtobufsAsFields) {
  const std::string message =
      varintField(2, 4243) + sizedField(5, sizedField(1, "loss") + sizedField(4, pictureFile("rgb.png")));
  openRecords({message, example({{"inner", strings({varintField(6, 77) + sizedField(7, "chr20")})}})});
  EXPECT_THAT(label("reading"), HasSubstr("not an Example"));
  EXPECT_EQ(textOf(lineAt({"field 2"})), "field 2 | varint | 2 B | 4243");
  choose({"field 5", "field 4"});
  EXPECT_EQ(tabs(), "[Picture] Values Bytes");
  workspace().document.setView("inner", View::parse("protobuf").value());
  goTo(1);
  EXPECT_EQ(textOf(lineAt({"inner", "field 7"})), "field 7 | text | 5 B | \"chr20\"");
}

TEST_F(FeaturesInWindow, SaysAtOnceThatAMessageIsNestedTooDeep) {
  std::string message = varintField(1, 1);
  for (int depth = 0; depth < 100; ++depth) message = sizedField(3, message);
  openRecords({message});
  EXPECT_THAT(label("problem"), HasSubstr("nested more than 64 deep"));
}

TEST_F(FeaturesInWindow, GathersTheAbsentKeysOfASparseRecord) {
  Features many;
  for (int key = 0; key < 100; ++key) many.emplace_back("k" + std::to_string(key), ints({key}));
  openRecords({example({many[70]}), example(many)});
  EXPECT_EQ(tree().model()->rowCount(), 2);
  EXPECT_EQ(textOf(lineAt({"Absent"})), "Absent |  |  | 99 keys");
  choose({"Absent", "k9"});
  goTo(1);
  EXPECT_EQ(textOf(tree().currentIndex()), "k9 | int64[1] | 1 B | 9");
}

TEST_F(FeaturesInWindow, LinksStepsWithTheTree) {
  openRecords({sequenceExample(
      {{"id", ints({3})}}, {{"word", {strings({"to"}), strings({"be"}), ""}}, {"x", {floats({0.5}), floats({1.5})}}})});
  EXPECT_EQ(textOf(lineAt({"Context", "id"})), "id | int64[1] | 1 B | 3");
  choose({"Feature lists", "x"});
  EXPECT_EQ(tabs(), "[Plot] Values Steps Bytes");
  clickTab("Steps");
  auto& steps = find<QTableView>("steps");
  EXPECT_EQ(steps.model()->index(2, 0).data(), "∅ unset");
  EXPECT_EQ(steps.model()->index(2, 1).data(), "— ended");
  QTest::mouseClick(steps.viewport(), Qt::LeftButton, {}, steps.visualRect(steps.model()->index(1, 0)).center());
  settle();
  EXPECT_EQ(textOf(tree().currentIndex()), "[1] | bytes[1] | 2 B | be");
  EXPECT_EQ(tabs(), "Text [Steps] Bytes");
  choose({"Feature lists", "x", "[0]"});
  EXPECT_EQ(steps.currentIndex(), steps.model()->index(0, 1));
}

TEST_F(FeaturesInWindow, LinksBytesWithTheTreeBothWays) {
  const std::string payload = example({{"a", strings({"hello"})}, {"b", ints({1, 0x55, 3})}});
  openRecords({payload});
  clickTab("Bytes");
  auto& hex = find<HexView>();
  choose({"a"});
  EXPECT_EQ(hex.marked(), "hello");
  QTest::mouseClick(&hex, Qt::LeftButton, {}, hex.placeOf(12 + payload.find('\x55')).center());
  settle();
  EXPECT_EQ(textOf(tree().currentIndex()), "[1] | int64 | 1 B | 85");
  EXPECT_EQ(workspace().current.key(), "b");
  QTest::keyClick(&hex, Qt::Key_Right);
  settle();
  EXPECT_EQ(chosenName(), "[2]");
  QTest::keyClick(&hex, Qt::Key_Home);
  EXPECT_EQ(label("byte"), "@ 0 · length of the payload: " + std::to_string(payload.size()) + " bytes");
  QTest::mouseClick(&hex, Qt::LeftButton, {}, hex.placeOf(9).center());
  EXPECT_EQ(label("byte"), "@ 9 · checksum of the length: matches");
}

TEST_F(FeaturesInWindow, PagesLongTextWithoutSplittingALetter) {
  std::string text = "a";
  for (int count = 0; count < 12'000; ++count) text += "ü ";
  openRecords({example({{"text", strings({"a " + text})}})});
  QString read = find<QPlainTextEdit>("text").toPlainText();
  for (int page = 1; page < 3; ++page) {
    QTest::keyClick(find<QWidget>("pages").findChild<QSlider*>(), Qt::Key_Right);
    read += find<QPlainTextEdit>("text").toPlainText();
  }
  EXPECT_TRUE(read.toStdString() == "a " + text);
}

TEST_F(FeaturesInWindow, PreviewsAndRemembersAnotherDecoding) {
  const Path path =
      openRecords({example({{"x", strings({packed<std::uint8_t>(scene({.height = 28, .width = 28}, 1))})}})});
  EXPECT_EQ(label("reading"), "784 bytes: uint8 28×28");
  EXPECT_THAT(label("evidence"), testing::StartsWith("A guess: "));
  perform("decodeAs");
  auto& candidates = find<QListWidget>("candidates");
  EXPECT_THAT(candidates.item(0)->text().toStdString(), testing::StartsWith("uint8 28×28 — as inferred"));
  auto& typed = find<QLineEdit>("typedView");
  QTest::keyClick(&candidates, Qt::Key_End);
  EXPECT_EQ(typed.text(), "plain");
  typed.setText("uint8[30,30]");
  settle();
  EXPECT_THAT(label("verdict"), testing::AllOf(HasSubstr("900"), HasSubstr("784")));
  typed.setText("uint9");
  EXPECT_FALSE(find<QPushButton>("useView").isEnabled());
  typed.setText("uint8[14,56]");
  settle();
  EXPECT_FALSE(find<QLabel>("preview").pixmap().isNull());
  QTest::keyClick(&typed, Qt::Key_Return);
  settle();
  EXPECT_EQ(label("reading"), "784 bytes: uint8 14×56");

  restart();
  open(path);
  EXPECT_THAT(label("evidence"), testing::HasSubstr("was chosen"));
  perform("decodeAs");
  find<QLineEdit>("typedView").clear();
  find<QPushButton>("useView").click();
  settle();
  EXPECT_EQ(label("reading"), "784 bytes: uint8 28×28");
}

}  // namespace
}  // namespace rs::test
