#include "core/profile/moments.h"

#include <gtest/gtest.h>

namespace rs::test {
namespace {

template <class... Numbers>
NumberSummary momentsOf(Numbers... numbers) {
  Moments moments;
  (moments.add(numbers), ...);
  return moments.summary();
}

TEST(Moments, LargeNumbersKeepTheirSmallDeviation) {
  constexpr std::int64_t kNow = 1'700'000'000'000'000'000;
  EXPECT_EQ(momentsOf(kNow, kNow + 1).deviation, 0.5);
  EXPECT_EQ(momentsOf(INT64_MIN, INT64_MIN + 2, INT64_MIN, INT64_MIN + 2, INT64_MIN, INT64_MIN + 2).deviation, 1);
  EXPECT_EQ(momentsOf(16'777'214.0F, 16'777'215.0F).deviation, 0.5);
  EXPECT_EQ(momentsOf(0.1F, 0.1F, 0.1F).deviation, 0);
}

TEST(Moments, TheWidestRangesDoNotOverflow) {
  const NumberSummary ints = momentsOf(INT64_MIN, INT64_MAX, INT64_MIN, INT64_MAX, INT64_MIN, INT64_MAX);
  EXPECT_EQ(ints.mean, -0.5);
  EXPECT_EQ(ints.deviation, 0x1p63);
  EXPECT_EQ(momentsOf(0x1p127F, 1.0F, -0x1p127F, 1.0F).mean, 0.5);
}

TEST(Moments, IntsAndFloatsCountTogether) {
  const NumberSummary both = momentsOf(std::int64_t{2}, 4.0F, 4.0F, std::int64_t{4}, 5.0F, 5.0F, std::int64_t{7}, 9.0F);
  EXPECT_EQ(both.mean, 5);
  EXPECT_DOUBLE_EQ(both.deviation, 2);
}

}  // namespace
}  // namespace rs::test
