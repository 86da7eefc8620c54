#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QMessageBox>
#include <QPlainTextEdit>
#include <QSlider>

#include "tests/core/media/samples.h"
#include "tests/ui/inspector/inspector_fixture.h"
#include "ui/inspector/picture_view.h"

namespace rs::test {
namespace {

class PictureInWindow : public InspectorTest {
 protected:
  PictureView& view() { return find<PictureView>(); }
  /// By fractions of the picture.
  QPoint pointAt(double x, double y) {
    const QRectF place = view().place();
    return QPointF(place.left() + x * place.width(), place.top() + y * place.height()).toPoint();
  }
  QRgb colourAt(double x, double y) { return view().grab().toImage().pixel(pointAt(x, y)); }

  static std::string blackTensor() { return tensorOf(DType::UInt8, {20, 20, 3}, std::string(1200, '\0')); }
};

TEST_F(PictureInWindow, GivesTrueValuesOfEachFrameAndChannel) {
  std::vector<float> values(2 * 20 * 20 * 3);
  for (std::size_t at = 0; at < values.size(); ++at) values[at] = at + 0.25F;
  openRecords({example({{"video", strings({tensorOf(DType::Float32, {2, 20, 20, 3}, packed<float>(values))})}})});
  EXPECT_EQ(label("range"), "0.25 to 1199.25");
  QTest::mouseClick(&view(), Qt::LeftButton, {}, pointAt(2.5 / 20, 1.5 / 20));
  EXPECT_EQ(label("pixel"), "row 1, column 2: 66.25, 67.25, 68.25");
  QTest::keyClick(&view(), Qt::Key_Right);
  QTest::keyClick(find<QWidget>("frames").findChild<QSlider*>(), Qt::Key_Right);
  find<QComboBox>("channel").setCurrentIndex(2);
  settle();
  EXPECT_EQ(label("pixel"), "row 1, column 3: 1270.25");
  EXPECT_EQ(label("range"), "1201.25 to 2398.25");
  perform("unitRange");
  EXPECT_EQ(colourAt(0.5, 0.5), qRgb(255, 255, 255));
  clickTab("Values");
  EXPECT_THAT(find<QPlainTextEdit>("text").toPlainText().toStdString(),
              HasSubstr("\n[0, 1, 2, 0]  66.25, 67.25, 68.25\n"));
}

TEST_F(PictureInWindow, ZoomsWithSharpPixelsAndKeepsTheZoom) {
  std::string pixels(400, '\0');
  pixels[10 * 20 + 10] = '\xFF';
  const std::string record = example({{"image", strings({tensorOf(DType::UInt8, {20, 20}, pixels)})}});
  openRecords({record, record});
  const double fitted = view().scale();
  view().setFocus();
  QTest::keyClick(&view(), Qt::Key_Plus);
  goTo(1);
  EXPECT_EQ(view().scale(), 2 * fitted);
  EXPECT_EQ(colourAt(10.1 / 20, 10.1 / 20), qRgb(255, 255, 255));
  EXPECT_EQ(colourAt(9.9 / 20, 10.1 / 20), qRgb(0, 0, 0));
  const QPointF corner = view().place().topLeft();
  QTest::mousePress(&view(), Qt::LeftButton, {}, {50, 50});
  QMouseEvent drag(QEvent::MouseMove, QPointF(80, 60), QPointF(), Qt::NoButton, Qt::LeftButton, {});
  QApplication::sendEvent(&view(), &drag);
  QTest::mouseRelease(&view(), Qt::LeftButton, {}, {80, 60});
  EXPECT_EQ(view().place().topLeft() - corner, QPointF(30, 10));
  QTest::keyClick(&view(), Qt::Key_0);
  EXPECT_EQ(view().scale(), fitted);
}

TEST_F(PictureInWindow, CopiesAndSavesButNeverOverTheDataset) {
  const Path path = openRecords({example({{"image", strings({pictureFile("rgb.png")})}})});
  const auto pixelsOf = [](const QImage& image) { return image.convertToFormat(QImage::Format_RGB32); };
  const QImage original = pixelsOf(QImage(fixture("media/rgb.png").c_str()));
  perform("copyPicture");
  EXPECT_EQ(pixelsOf(QApplication::clipboard()->image()), original);
  perform("savePicture");
  answerFileDialog(scratch / "out.png");
  EXPECT_EQ(pixelsOf(QImage((scratch / "out.png").c_str())), original);

  const std::string before = readFile(path, 1 << 20).value();
  perform("savePicture");
  answerFileDialog(path);
  EXPECT_THAT(find<QMessageBox>().text().toStdString(), HasSubstr("never written over"));
  EXPECT_EQ(readFile(path, 1 << 20).value(), before);
}

TEST_F(PictureInWindow, SaysWhatIsOddAboutAPicture) {
  const std::string jpeg = pictureFile("turned.jpg");
  openRecords({example({{"image", strings({jpeg})}}), example({{"image", strings({jpeg.substr(0, jpeg.size() - 20)})}}),
               example({{"image", strings({tensorStart(DType::UInt8, {100'000, 100'000}) + varintField(7, 1)})}})});
  EXPECT_THAT(label("pictureNotes"), HasSubstr("TensorFlow does not"));
  EXPECT_EQ(label("problem"), "");
  goTo(1);
  EXPECT_THAT(label("problem"), HasSubstr("The decoder complains"));
  EXPECT_TRUE(view().isVisible());
  goTo(2);
  EXPECT_THAT(label("problem"), HasSubstr("limit"));
  EXPECT_FALSE(view().isVisible());
}

TEST_F(PictureInWindow, DrawsABoxOutOfRangeWhereItIs) {
  openRecords({example({{"image/encoded", strings({blackTensor()})},
                        {"image/object/bbox/xmin", floats({0.5})},
                        {"image/object/bbox/xmax", floats({1.25})},
                        {"image/object/bbox/ymin", floats({0.25})},
                        {"image/object/bbox/ymax", floats({0.75})}})});
  const auto isRedDown = [&](double x) {
    for (double y = 0.4; y < 0.6; y += 0.01) {
      if (colourAt(x, y) == qRgb(0xE5, 0x32, 0x2D)) return true;
    }
    return false;
  };
  EXPECT_EQ(label("pictureNotes"), "1 box reaches outside 0…1.");
  EXPECT_TRUE(isRedDown(1.25));
  EXPECT_FALSE(isRedDown(1));
  perform("showBoxes");
  EXPECT_FALSE(isRedDown(0.5));
}

TEST_F(PictureInWindow, DrawsMasksWithALegendAndKeypoints) {
  const std::string classes = std::string(200, '\0') + std::string(200, '\7');
  openRecords({example({{"image/encoded", strings({blackTensor()})},
                        {"image/segmentation/class/encoded", strings({tensorOf(DType::UInt8, {20, 20}, classes)})},
                        {"image/object/keypoint/x", floats({0.25})},
                        {"image/object/keypoint/y", floats({0.25})}})});
  const QRgb black = qRgb(0, 0, 0);
  EXPECT_THAT(label("legend"), HasSubstr("■</span>&nbsp;7"));
  EXPECT_EQ(colourAt(0.75, 0.25), black);
  EXPECT_NE(colourAt(0.75, 0.75), black);
  EXPECT_NE(colourAt(0.25, 0.25), black);
  perform("showMasks");
  perform("showKeypoints");
  EXPECT_EQ(colourAt(0.75, 0.75), black);
  EXPECT_EQ(colourAt(0.25, 0.25), black);
  EXPECT_EQ(label("legend"), "");
}

TEST_F(PictureInWindow, StacksStepsIntoAHeatMap) {
  openRecords(
      {sequenceExample({}, {{"embedding", {floats(std::vector<float>(17, -1)), floats(std::vector<float>(17, 3))}}})});
  EXPECT_EQ(tabs(), "[Heat map] Plot Values Steps Bytes");
  EXPECT_EQ(label("range"), "-1 to 3");
  EXPECT_EQ(colourAt(0.5, 0.25), heatColour(0));
  EXPECT_EQ(colourAt(0.5, 0.75), heatColour(255));
}

TEST_F(PictureInWindow, DoesNotPassNaNOffAsBlack) {
  std::vector<float> values(20 * 20 * 3);
  values[1] = NAN;
  openRecords({example({{"image", strings({tensorOf(DType::Float32, {20, 20, 3}, packed<float>(values))})}})});
  EXPECT_EQ(label("pictureNotes"), "1 pixel has NaN and is left clear.");
  EXPECT_NE(colourAt(0.025, 0.025), colourAt(0.5, 0.5));
}

TEST_F(PictureInWindow, StepsThroughAListOfPictures) {
  openRecords({example({{"images", strings({pictureFile("rgb.png"), pictureFile("rgb.bmp")})}})});
  EXPECT_THAT(label("reading"), HasSubstr("PNG"));
  QTest::keyClick(find<QWidget>("items").findChild<QSlider*>(), Qt::Key_Right);
  settle();
  EXPECT_THAT(label("reading"), HasSubstr("BMP"));
}

}  // namespace
}  // namespace rs::test
