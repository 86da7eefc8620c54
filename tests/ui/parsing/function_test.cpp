// Running the user's code, and going from an error to its step, in the window.
#include <QComboBox>
#include <QLineEdit>
#include <QListWidget>
#include <fstream>

#include "tests/core/media/samples.h"
#include "tests/ui/shell/tools_fixture.h"
#include "ui/inspector/feature_tree.h"
#include "ui/inspector/picture_view.h"

namespace rs::test {
namespace {

using testing::HasSubstr;
using RunMyCode = ToolsTest;

TEST_F(RunMyCode, IsOfferedByARefusedSpecAndShowsWhatIsReturned) {
  const std::string picture = strings({pictureFile("rgb.png")});
  openRecords({example({{"image", picture}}), example({}), example({{"image", picture}})});
  const Path ran = scratch / "ran";
  const Path file = scratch.write("parser.py", fmt::format(R"(import os
import tensorflow as tf
open("{}", "w").close()
def prepare(record):
    row = tf.io.parse_single_example(record, {{os.environ.get("KEY", "image"): tf.io.FixedLenFeature([], tf.string)}})
    return tf.image.resize(tf.io.decode_png(row["image"]), [8, 16]), 7
)",
                                                           ran.string()));
  window->trySpec(file);
  settle();
  press("runInstead");
  EXPECT_EQ(find<QComboBox>("functionName").currentText(), "prepare");
  EXPECT_FALSE(exists(ran));

  find<QLineEdit>("functionPython").setText(QString::fromStdString(tensorFlowPython()));
  press("runFunction");
  EXPECT_EQ(textOf("functionVerdict"), "`prepare` fails on 1 of 3 undamaged records.");
  EXPECT_TRUE(workspace().findings.marks().ofRecord(1));
  workspace().browsing.goToRecord(2);
  settle();
  EXPECT_THAT(textOf("functionOutput"),
              HasSubstr("float32 [8, 16, 3], from 0.75 to 250.25. 0 is drawn black, and 255 white"));
  EXPECT_EQ(find<PictureView>("functionPicture").scene().drawing.image.size(), QSize(16, 8));
  workspace().browsing.goToRecord(1);
  settle();
  EXPECT_THAT(find<QPlainTextEdit>("functionValues").toPlainText().toStdString(), HasSubstr("line 5 of parser.py"));

  std::ofstream(file, std::ios::app) << "# edited\n";
  workspace().browsing.goToRecord(0);
  settle();
  EXPECT_THAT(find<QPlainTextEdit>("functionValues").toPlainText().toStdString(), HasSubstr("has changed"));

  remove(ran);
  restart();
  open(scratch / "data.tfrecord");
  EXPECT_EQ(find<QComboBox>("functionName").currentText(), "prepare");
  EXPECT_FALSE(exists(ran));
}

using PastedError = ToolsTest;

TEST_F(PastedError, WaitsOnTheStartPageForItsDataAndOpensOnTheValue) {
  QApplication::clipboard()->setText("InvalidArgumentError: indices[0,2] = 99 is not in [0, 10)");
  trigger("explainError");
  settle();
  EXPECT_TRUE(find<QWidget>("openErrorData").isVisible());
  std::vector<std::string> payloads(20, example({{"ids", ints({1, 2, 3})}}));
  payloads[13] = example({{"ids", ints({1, 2, 99})}});
  openRecords(payloads);
  EXPECT_EQ(textOf("errorVerdict"), "Found the cause.");
  EXPECT_TRUE(workspace().findings.marks().ofRecord(13));
  press("showFindingRecords");
  EXPECT_THAT(listed(), testing::ElementsAre(13));
  EXPECT_EQ(find<FeatureTree>("features").chosenLine().target.index, 2);
}

TEST_F(PastedError, AFindingOnAListOpensOnItsStep) {
  const std::string frame = pictureFile("rgb.png");
  std::vector<std::string> frames(8, strings({frame}));
  std::vector<std::string> payloads;
  for (int record = 0; record < 5; ++record) {
    frames[5] = strings({record == 3 ? frame.substr(0, 200) : frame});
    payloads.push_back(sequenceExample({{"id", ints({record})}}, {{"frames", frames}}));
  }
  openRecords(payloads);
  trigger("nextMarked");
  settle();
  EXPECT_EQ(workspace().browsing.currentRecord(), 3);
  EXPECT_EQ(find<FeatureTree>("features").chosenLine().name, "[5]");
}

}  // namespace
}  // namespace rs::test
