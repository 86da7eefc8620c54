// Ordering more records than are held in memory.
#include "core/repair/sorted_spill.h"

#include <map>
#include <random>

#include <gtest/gtest.h>

#include "tests/support/builders.h"

namespace rs::test {
namespace {

TEST(SortedSpill, GivesEveryFrameInTheOrderOfItsKey) {
  std::mt19937_64 random(1);
  std::map<std::uint64_t, std::string> frames;
  SortedSpill spill(200'000, 10'000, 4'000);
  for (int number = 0; number < 3000; ++number) {
    const std::uint64_t key = random();
    frames[key] = framed({std::string(random() % 100, 'x') + std::to_string(number)});
    std::string piece;
    SortedSpill::appendKeyed(piece, key, frames[key]);
    ASSERT_TRUE(spill.add(piece));
  }
  EXPECT_GT(spill.buckets(), 10);
  auto expected = frames.begin();
  for (std::size_t bucket = 0; bucket < spill.buckets(); ++bucket) {
    std::string buffer;
    const std::vector<Bytes> found = spill.read(bucket, buffer).value();
    for (const Bytes frame : found) ASSERT_EQ(frame, (expected++)->second);
  }
  EXPECT_EQ(expected, frames.end());
}

}  // namespace
}  // namespace rs::test
