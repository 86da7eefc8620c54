// The five questions of the manual, each walked with the mouse alone and with the keyboard alone.
#include <QTabBar>
#include <QToolButton>

#include "tests/core/media/samples.h"
#include "tests/ui/shell/tools_fixture.h"
#include "ui/widgets/chart.h"

namespace rs::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

enum class Device : std::uint8_t { Mouse, Keyboard };

class Questions : public ToolsTest, public testing::WithParamInterface<Device> {
 protected:
  void TearDown() override {
    EXPECT_LE(clicks_, 3);
    ToolsTest::TearDown();
  }

  /// The clicks that open the data and the model are not counted.
  void openFrom(const char* action, const char* keys, const Path& path) {
    use(action, keys);
    answerFileDialog(path);
    QApplication::setActiveWindow(window.get());
    clicks_ = 0;
  }
  void openData(const Path& path) { openFrom("open", "Ctrl+O", path); }
  void openModel(const char* name) { openFrom("chooseModel", "Ctrl+M", fixture("models") / name); }

  /// By its button, or by its shortcut.
  void use(const char* action, const char* keys) {
    if (GetParam() == Device::Keyboard) return type(keys);
    for (QObject* holder : find<QAction>(action).associatedObjects()) {
      auto* button = qobject_cast<QToolButton*>(holder);
      if (button != nullptr && button->isVisible()) return click(*button, {8, button->height() / 2});
    }
    FAIL() << "no button in sight for " << action;
  }
  void push(const char* name) {
    auto& button = find<QAbstractButton>(name);
    if (GetParam() == Device::Mouse) return click(button, button.rect().center());
    tabTo(button);
    type("Space");
  }
  void turnTo(const char* tabs, const QString& title) {
    QTabBar& bar = *find<QTabWidget>(tabs).tabBar();
    int wanted = 0;
    while (wanted < bar.count() && !bar.tabText(wanted).startsWith(title)) ++wanted;
    if (GetParam() == Device::Mouse) return click(bar, bar.tabRect(wanted).center());
    tabTo(bar);
    for (int step = 0; step < bar.count() && bar.currentIndex() != wanted; ++step)
      type(bar.currentIndex() < wanted ? "Right" : "Left");
  }
  void write(const char* box, const QString& text) {
    if (GetParam() == Device::Keyboard) tabTo(find<QWidget>(box));
    QTest::keyClicks(QApplication::focusWidget(), text);
  }
  std::string codeInSight() { return find<QPlainTextEdit>("findingCode").toPlainText().toStdString(); }

  static std::string digits(const char* key, const std::function<std::string(const std::string&)>& store) {
    std::vector<std::string> payloads(60);
    for (int id = 0; id < 60; ++id)
      payloads[id] = example({{key, strings({store(greyPixels(28, 28, id))})}, {"label", ints({id % 10})}});
    return framed(payloads);
  }

 private:
  void click(QWidget& widget, QPoint place) {
    ASSERT_TRUE(widget.visibleRegion().contains(place)) << widget.objectName().toStdString();
    ++clicks_;
    QTest::mouseClick(&widget, Qt::LeftButton, {}, place);
    settle();
  }
  void type(const char* keys) {
    QTest::keySequence(window->windowHandle(), QKeySequence(keys));
    settle();
  }
  void tabTo(const QWidget& widget) {
    std::string passed;
    for (int presses = 0; presses < 40 && !widget.hasFocus(); ++presses) {
      QTest::keyClick(window->windowHandle(), Qt::Key_Tab);
      const QWidget* focus = QApplication::focusWidget();
      passed += focus == nullptr
                    ? " nothing"
                    : fmt::format(" {}:{}", focus->metaObject()->className(), focus->objectName().toStdString());
    }
    ASSERT_TRUE(widget.hasFocus()) << "Tab does not lead to " << widget.objectName().toStdString() << ", but" << passed;
  }

  int clicks_ = 0;
};

TEST_P(Questions, WhyMustSerializedBeAScalar) {
  const std::string visitor = example({{"age", floats({30})}, {"country", strings({"fr"})}});
  scratch.write("beam/part-00000-of-00002.gz", gzipped(framed({visitor})));
  scratch.write("beam/part-00001-of-00002.gz", gzipped(framed({visitor, visitor})));
  openFrom("openFolder", "Ctrl+Shift+O", scratch / "beam");
  openModel("scalar_example");
  EXPECT_THAT(textOf("modelVerdict"), HasSubstr("takes one record a call"));
  turnTo("modelPages", "Problems");
  EXPECT_THAT(codeInSight(), AllOf(HasSubstr("parse_example"), HasSubstr("visits")));
  use("runListed", "Ctrl+Shift+R");
  EXPECT_EQ(workspace().model.results()->records().size(), 3);
  EXPECT_TRUE(workspace().model.results()->rejected().empty());
}

TEST_P(Questions, WhyDoesBatchPredictionRejectMyFile) {
  const std::string channel = floats(std::vector<float>(50, 1));
  openData(scratch.write("sensors.tfr", framed({example({{"ch0", channel}, {"ch1", channel}, {"ch3", channel}})})));
  EXPECT_EQ(find<Chart>("plot").seriesCount(), 3);
  openModel("series_batch");
  EXPECT_TRUE(find<QWidget>("modelWants").isVisible());
  EXPECT_THAT(column("ports", 1), ElementsAre("examples", "ch0", "ch1", "ch2", "scores"));
  EXPECT_THAT(column("modelWants", 0), testing::IsSupersetOf({"ch0", "ch1", "ch2"}));
  EXPECT_TRUE(find<Chart>("plot").isVisible());
}

TEST_P(Questions, HowDoIRunACheckpointOnNewText) {
  openModel("text_checkpoint");
  EXPECT_THAT(column("ports", 1), testing::IsSupersetOf({"input", "Softmax"}));
  push("suggestConstants");
  turnTo("modelPages", "Try");
  write("tryText", "Some words");
  push("runTry");
  EXPECT_THAT(column("triedOutputs", 0), ElementsAre("ArgMax", "Softmax"));
  EXPECT_TRUE(find<QWidget>("topClasses").isVisible());
}

TEST_P(Questions, WhyIsMyTensorOfRankOne) {
  openData(scratch.write("digits.tfrecords", digits("image_raw", std::identity())));
  EXPECT_THAT(textOf("reading"), AllOf(HasSubstr("784 bytes"), HasSubstr("uint8 28×28")));
  EXPECT_TRUE(find<QWidget>("picture").isVisible());
  use("copyParsingCode", "Ctrl+Shift+P");
  EXPECT_THAT(clipboard(), AllOf(HasSubstr("decode_raw"), HasSubstr("[28, 28]")));
}

TEST_P(Questions, WhyIsRawImageEmpty) {
  const auto serialize = [](const std::string& pixels) { return tensorOf(DType::UInt8, {28, 28}, pixels); };
  scratch.write("transformed/part-0.gz", gzipped(digits("other", [](const std::string&) { return "x"; })));
  openData(scratch.write("digits.tfrecords", digits("raw_image", serialize)));
  EXPECT_THAT(textOf("reading"), AllOf(HasSubstr("799 bytes"), HasSubstr("28×28")));
  EXPECT_THAT(textOf("evidence"), HasSubstr("parse_tensor"));
  turnTo("views", "Test and compare");
  push("compareTool");
  push("compareFolder");
  answerFileDialog(scratch / "transformed");
  EXPECT_EQ(column("comparedFeatures", 0).at(0), "raw_image");
  EXPECT_EQ(column("comparedFeatures", 1).at(0), "lost");
}

INSTANTIATE_TEST_SUITE_P(By, Questions, testing::Values(Device::Mouse, Device::Keyboard),
                         [](const auto& test) { return test.param == Device::Mouse ? "Mouse" : "Keyboard"; });

}  // namespace
}  // namespace rs::test
