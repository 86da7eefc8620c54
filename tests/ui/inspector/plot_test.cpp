#include <QCheckBox>

#include "tests/core/media/samples.h"
#include "tests/ui/inspector/inspector_fixture.h"
#include "ui/inspector/sound_player.h"
#include "ui/widgets/chart.h"
#include "ui/widgets/theme.h"

namespace rs::test {
namespace {

using PlotInWindow = InspectorTest;

std::string stereoWav(const std::vector<int>& samples) {
  const std::string data = packed<std::int16_t>(samples);
  const auto words = [](const std::vector<std::size_t>& values) { return packed<std::uint32_t>(values); };
  return "RIFF" + words({36 + data.size()}) + "WAVEfmt " + words({16, 0x20001, 8000, 32'000, 0x100004}) + "data" +
         words({data.size()}) + data;
}

TEST_F(PlotInWindow, DrawsSensorChannelsTogetherUntilOneIsChosen) {
  std::vector<float> broken(50, 2);
  broken[3] = NAN;
  openRecords(
      {example({{"ch0", floats(std::vector<float>(50, 0.1F))}, {"ch1", floats(broken)}, {"other", floats({1, 2})}})});
  auto& chart = find<Chart>("plot");
  EXPECT_EQ(label("plotSummary"), "2 curves of 50 values · 0.1 to 2.0");
  EXPECT_EQ(label("plotNotes"), "1 value is NaN or infinite, and not drawn.");
  EXPECT_EQ(chart.describe(chart.positionOf(3, 1)), "At 3\nch0: 0.1\nch1: NaN");
  choose({"ch1"});
  EXPECT_EQ(chart.seriesCount(), 1);
  EXPECT_GT(chart.positionOf(49, 2).x(), chart.width() - 40);
  find<QCheckBox>("alike").click();
  EXPECT_EQ(chart.seriesCount(), 2);
}

TEST_F(PlotInWindow, KeepsOneSpikeAmongAMillionAndZooms) {
  std::vector<float> values(1'000'001);
  values[500'000] = 10;
  openRecords({example({{"signal", floats(values)}})});
  auto& chart = find<Chart>("plot");
  const QImage near = chart.grab(QRect(chart.positionOf(500'000, 7) - QPoint(3, 0), QSize(7, 1))).toImage();
  int inked = 0;
  for (int x = 0; x < near.width(); ++x) inked += near.pixelColor(x, 0) == seriesColour(0) ? 1 : 0;
  EXPECT_GT(inked, 0);
  chart.setFocus();
  QTest::keyClick(&chart, Qt::Key_Plus);
  EXPECT_NEAR(chart.visibleX().second - chart.visibleX().first, 500'000, 1);
  for (int press = 0; press < 8; ++press) QTest::keyClick(&chart, Qt::Key_Right);
  EXPECT_EQ(chart.visibleX().second, 1'000'000);
  QTest::keyClick(&chart, Qt::Key_0);
  EXPECT_EQ(chart.visibleX().first, 0);
}

TEST_F(PlotInWindow, DrawsAWaveformAndSaysWhenThereIsNoAudioDevice) {
  qputenv("PULSE_SERVER", ("unix:" + (scratch / "no-sound-server").string()).c_str());
  openRecords({example({{"audio", strings({stereoWav(std::vector(8000, -7))})}})});
  EXPECT_EQ(label("plotSummary"), "2 curves of 4,000 samples at 8,000 Hz, 0.5 s · -7 to -7");
  trigger("play");
  EXPECT_TRUE(eventually([&] { return !label("plotNotes").empty(); }));
  EXPECT_EQ(label("plotNotes"), "There is no audio device to play the sound on.");
}

TEST(Sound, IsScaledForThePlayer) {
  const Array bytes{.dtype = DType::UInt8, .shape = {3}, .data = packed<std::uint8_t>(std::vector{0, 128, 192})};
  EXPECT_EQ(playableSamples(bytes, 0, 3), packed<float>(std::vector{-1.0, 0.0, 0.5}));
  const Array wide{
      .dtype = DType::Int16, .shape = {2, 3}, .data = packed<std::int16_t>(std::vector{1, 2, 3, -16384, 8192, 6})};
  EXPECT_EQ(playableSamples(wide, 1, 2), packed<float>(std::vector{-0.5, 0.25}));
}

}  // namespace
}  // namespace rs::test
