#include <bitset>
#include <numeric>

#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/dataset/rows.h"
#include "tests/core/records/reading.h"

namespace rs::test {
namespace {

TEST(RecordSets, BehaveAsAPlainSetDoes) {
  Dice dice(1);
  RecordSet set;
  std::bitset<128> plain;
  for (int round = 0; round < 1000; ++round) {
    const std::uint64_t begin = dice.below(110);
    const Range range{begin, begin + dice.below(12)};
    const bool adding = dice.below(2) == 0;
    adding ? set.add(range) : set.remove(range);
    for (std::uint64_t number = range.begin; number < range.end; ++number) plain[number] = adding;
    RecordSet expected;
    for (std::uint64_t number = 0; number < plain.size(); ++number) {
      if (plain[number]) expected.add(number);
    }
    ASSERT_EQ(set, expected);
    ASSERT_EQ(set.size(), plain.count());
    ASSERT_EQ(set.contains(begin / 2), plain[begin / 2]);
  }
}

TEST(RecordSets, AreParsedAsTyped) {
  EXPECT_THAT(RecordSet::parse(" 7 - 9, 0,8,").value().first(10), ElementsAre(0, 7, 8, 9));
  EXPECT_THAT(errorOf(RecordSet::parse("9-5")), HasSubstr("backwards"));
  EXPECT_THAT(errorOf(RecordSet::parse("")), HasSubstr("no records"));
  for (const char* text : {"-1", "1-", "1-2-3", "a", "1.5", "18446744073709551615", "99999999999999999999"}) {
    EXPECT_THAT(errorOf(RecordSet::parse(text)), HasSubstr("neither a record number")) << text;
  }
}

TEST(RowLists, FollowTheirRecordsOrAGivenOrder) {
  const RecordSet records = RecordSet::parse("2-3,10").value();
  EXPECT_EQ(Rows(records).at(2).record, 10);
  EXPECT_EQ(Rows(records).rowOf(3), 1);
  EXPECT_EQ(Rows(records).recordsIn({1, 3}), RecordSet::parse("3,10").value());
  const Rows sorted(records, {10, 2, 3});
  EXPECT_EQ(sorted.at(0).record, 10);
  EXPECT_EQ(sorted.rowOf(3), 2);
  EXPECT_EQ(sorted.rowOf(4), std::nullopt);
  EXPECT_EQ(sorted.recordsIn({0, 2}), RecordSet::parse("2,10").value());
}

TEST(Text, NumbersAreExactOrSaidToBeRough) {
  EXPECT_EQ(grouped(UINT64_MAX), "18,446,744,073,709,551,615");
  EXPECT_EQ(counted(1, "record"), "1 record");
  EXPECT_EQ(counted(1204, "box", "boxes"), "1,204 boxes");
  EXPECT_EQ(roughSize(9999), "9,999 B");
  EXPECT_EQ(roughSize(999'960), "1.0 MB");
  EXPECT_EQ(roughSize(UINT64_MAX), "18.4 EB");
  EXPECT_EQ(shortest(0.1F), "0.1");
  EXPECT_EQ(shortest(-0.0), "-0.0");
  EXPECT_EQ(shortest(-HUGE_VALF), "-Infinity");
}

TEST(Text, PrintableTextDoesNothingToATerminal) {
  EXPECT_EQ(printable("é\x1b[2J\xff\xc2\x9b\n"), R"(é\x1b[2J\xff\u009b\n)");
  EXPECT_EQ(printable("äöü", 2), "äö…");
  EXPECT_EQ(printable("a\n\r", SIZE_MAX, LineBreaks::Keep), "a\n\\r");
  Dice dice(1);
  for (int round = 0; round < 500; ++round) ASSERT_TRUE(isText(printable(dice.bytes(dice.below(20)))));
  EXPECT_FALSE(isText("\xc3"));
}

TEST(Text, OnlyACloseNameIsSuggested) {
  const std::vector<std::string> names{"label", "image/raw", "y"};
  EXPECT_EQ(nearestName("Labl", names), "label");
  EXPECT_EQ(nearestName("raw_image", names), "image/raw");
  EXPECT_EQ(nearestName("x", names), std::nullopt);
}

TEST(OrderedWork, IsDeliveredInOrderUntilStoppedOrFailed) {
  std::vector<std::size_t> delivered;
  std::stop_source stop;
  const auto work = [&](std::size_t piece, std::size_t) -> Delivery {
    return [&, piece] {
      delivered.push_back(piece);
      if (piece == 499) stop.request_stop();
    };
  };
  runInOrder(1000, work, stop.get_token(), {.threads = 4});
  std::vector<std::size_t> expected(500);
  std::iota(expected.begin(), expected.end(), 0);
  EXPECT_EQ(delivered, expected);
  const auto failing = [](std::size_t piece, std::size_t) { return piece == 7 ? throw std::bad_alloc() : Delivery(); };
  EXPECT_THROW(runInOrder(100, failing, {}, {.threads = 4}), std::bad_alloc);
}

}  // namespace
}  // namespace rs::test
