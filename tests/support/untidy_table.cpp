#include "tests/support/untidy_table.h"

#include <algorithm>
#include <cmath>
#include <random>

#include "tests/support/builders.h"

namespace rs::test {
namespace {

template <class Value>
Value oneOf(std::mt19937& random, const std::vector<Value>& values) {
  return values[random() % values.size()];
}

Features untidyRow(std::mt19937& random) {
  const auto side = static_cast<std::int64_t>(random() % 40 == 0 ? 9 : 8);
  const auto word = oneOf<std::string>(random, {"a", "abcd", "ab\xC3\xA9", "ab\x7F!", std::string("\0bcd", 4),
                                                "nine char", std::string(16, '~'), std::string(17, ' ')});
  return {{"n", ints({oneOf<std::int64_t>(random, {0, 1, 127, 128, 300, 1 << 21, -1, INT64_MAX, INT64_MIN})})},
          {"id", ints({static_cast<std::int64_t>(random() % 100'000)})},
          {"pair", oneOf(random, std::vector{ints({200}), ints({1, 2})})},
          {"x", floats({oneOf<float>(random, {0.0F, -0.0F, 1.5F, -2, NAN, INFINITY})})},
          {"word", strings({word})},
          {"a long key that differs 1 in its middle only", ints({1})},
          {"a long key that differs 2 in its middle only", ints({2})},
          {std::string(200, 'k'), floats({3})},
          {"height", ints({side})},
          {"width", ints({8})},
          {"pixels", strings({std::string(64, static_cast<char>(128 + random() % 8))})}};
}

}  // namespace

std::vector<std::string> untidyTable(int records, unsigned seed) {
  std::mt19937 random(seed);
  const std::vector<std::string> oddities{"", ints({}), strings({""}), ints({7}), floats({7}), strings({"7777"})};
  std::vector<std::string> payloads;
  for (int record = 0; record < records; ++record) {
    Features row = untidyRow(random);
    std::ranges::shuffle(row, random);
    if (random() % 10 == 0) row.pop_back();
    if (random() % 20 == 0) row.emplace_back(oneOf(random, row).first, oneOf(random, oddities));
    if (random() % 20 == 0) row[random() % row.size()].second = oneOf(random, oddities);
    if (random() % 50 == 0) row.emplace_back("rare" + std::to_string(random() % 9), ints({1}));
    if (random() % 50 == 0) row.emplace_back("n", sizedField(3, sizedField(1, "\x80")));
    payloads.push_back(example(row));
  }
  return payloads;
}

std::vector<std::string> inUnusualLayout(std::vector<std::string> payloads) {
  for (std::string& payload : payloads) payload.insert(0, sizedField(1, ""));
  return payloads;
}

}  // namespace rs::test
