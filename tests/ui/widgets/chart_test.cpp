#include "ui/widgets/chart.h"

#include <cmath>

#include "tests/core/media/samples.h"
#include "tests/support/window/window_test.h"
#include "ui/widgets/trace.h"

namespace rs::test {
namespace {

using Charts = WindowTest;

TEST(Trace, FindsTheExtentOfAnyStretch) {
  std::mt19937 random(1);
  for (const std::size_t size : {1, 7, 8, 9, 63, 64, 65, 512, 5000}) {
    std::vector<double> values(size);
    for (double& value : values) value = random();
    const Trace trace({}, std::make_shared<Array>(Array{DType::Float64, {std::ssize(values)}, packed<double>(values)}));
    for (int round = 0; round < 200; ++round) {
      const std::size_t begin = round == 0 ? 0 : random() % size;
      const std::size_t end = round == 0 ? size : begin + 1 + random() % (size - begin);
      const auto [low, high] = std::ranges::minmax(std::span(values).subspan(begin, end - begin));
      ASSERT_EQ(trace.extent(begin, end).low, low);
      ASSERT_EQ(trace.extent(begin, end).high, high);
    }
  }
}

TEST_F(Charts, TellWhichBarOrPointWasClicked) {
  Chart chart;
  std::vector<std::pair<int, int>> clicks;
  QObject::connect(&chart, &Chart::clicked, [&](int series, int index) { clicks.emplace_back(series, index); });
  chart.show();
  const auto click = [&](double x, double y) {
    settle();
    QTest::mouseClick(&chart, Qt::LeftButton, {}, chart.positionOf(x, y));
  };
  chart.showBars(
      {.categories = {"cat", "dog"}, .series = {{.name = "train", .y = {1200, 5}}, {.name = "test", .y = {3, 4}}}});
  click(1.2, 600);
  EXPECT_EQ(chart.describe(chart.positionOf(-0.2, 600)), "train\ncat: 1,200");
  for (const Qt::Key key : {Qt::Key_Right, Qt::Key_Right, Qt::Key_Return}) QTest::keyClick(&chart, key);
  chart.showBars({.edges = {0, 1, 10}, .series = {{.y = {2, 9}}}});
  chart.setLogarithmic(true);
  click(2, 1);
  EXPECT_EQ(chart.describe(chart.positionOf(2, 1)), "1 to 10: 9");
  chart.showPoints({{.x = {9, NAN, 1}, .y = {1, 2, 5}}});
  click(5, 3);
  click(1, 5);
  EXPECT_EQ(clicks, (std::vector<std::pair<int, int>>{{1, 1}, {1, 0}, {0, 1}, {0, 2}}));
}

TEST_F(Charts, DoNotTakeACategoryForAPowerOfTen) {
  Chart chart;
  chart.show();
  const auto drawn = [&](const QString& category) {
    chart.showBars({.categories = {category}, .series = {{.y = {1}}}});
    settle();
    return chart.grab().toImage();
  };
  const QImage plain = drawn("4e5b");
  EXPECT_NE(drawn("4e+05b"), plain);
  EXPECT_EQ(drawn("4e5b"), plain);
}

}  // namespace
}  // namespace rs::test
