#include <map>
#include <random>

#include "tests/core/query/querying.h"
#include "tests/support/untidy_table.h"

namespace rs::test {
namespace {

/// What a record holds, kept apart from its bytes.
using Truth = std::map<std::string, std::vector<std::int64_t>>;

struct RandomFilter {
  std::string text;
  std::function<bool(const Truth&)> holds;
};

class RandomCases {
 public:
  /// Mostly as TensorFlow writes them; the rest in layouts that the quick path must leave to the full parser.
  std::string record(Truth& truth) {
    std::string entries;
    std::string payload;
    for (int left = below(7); left > 0; --left) {
      const std::string key = anyKey();
      std::vector<std::int64_t>& values = truth[key] = {};
      for (int count = below(4); count > 0; --count) values.push_back(below(5) - 2);
      std::string unpacked;
      for (const std::int64_t value : values) unpacked += varintField(1, value);
      const std::string name = sizedField(1, key);
      const std::string value = sizedField(2, below(8) == 0 ? sizedField(3, unpacked) : ints(values));
      const int layout = below(30);
      if (layout == 0) payload += sizedField(1, std::exchange(entries, ""));
      entries += sizedField(1, layout == 1 ? value + name : name + value);
    }
    return payload + sizedField(1, entries);
  }

  RandomFilter filter(int depth) {
    if (depth == 0 || below(4) == 0) return test();
    const RandomFilter one = filter(depth - 1);
    const RandomFilter other = filter(depth - 1);
    switch (below(3)) {
      case 0: return {"not " + one.text, [=](const Truth& truth) { return !one.holds(truth); }};
      case 1:
        return {fmt::format("({} and {})", one.text, other.text),
                [=](const Truth& truth) { return one.holds(truth) && other.holds(truth); }};
      default:
        return {fmt::format("({} or {})", one.text, other.text),
                [=](const Truth& truth) { return one.holds(truth) || other.holds(truth); }};
    }
  }

 private:
  int below(int bound) { return static_cast<int>(random_() % bound); }

  /// Two share their length and both ends, and one is too long for a one-byte length.
  std::string anyKey() {
    return std::array<std::string, 5>{"a", "axb", "ayb", "image/height", std::string(200, 'k')}.at(below(5));
  }

  RandomFilter test() {
    const std::string key = anyKey();
    const int bound = below(5) - 2;
    const int sign = below(4);
    const std::string comparison = fmt::format(" {} {}", std::array{"==", "!=", "<", ">="}.at(sign), bound);
    const auto meets = [=](std::int64_t n) {
      return std::array{n == bound, n != bound, n < bound, n >= bound}.at(sign);
    };
    const auto ifPresent = [key](auto holds) {
      return [=](const Truth& truth) { return truth.contains(key) && holds(truth.at(key)); };
    };
    switch (below(5)) {
      case 0: return {"missing(" + key + ")", [=](const Truth& truth) { return !truth.contains(key); }};
      case 1: return {"empty(" + key + ")", ifPresent([](const auto& values) { return values.empty(); })};
      case 2:
        return {"len(" + key + ")" + comparison,
                ifPresent([=](const auto& values) { return meets(std::ssize(values)); })};
      default:
        return {key + comparison, ifPresent([=](const auto& values) { return std::ranges::any_of(values, meets); })};
    }
  }

  std::mt19937 random_{5};
};

TEST_F(Querying, MatchesAreThoseOfANaiveEvaluationOnAnyNumberOfThreads) {
  RandomCases cases;
  std::vector<Truth> truths(600);
  std::vector<std::string> payloads;
  for (Truth& truth : truths) payloads.push_back(cases.record(truth));
  write(payloads, 7);
  for (std::size_t round = 0; round < 200; ++round) {
    const RandomFilter filter = cases.filter(3);
    Numbers expected;
    for (std::uint64_t record = 0; record < truths.size(); ++record) {
      if (filter.holds(truths[record])) expected.push_back(record);
    }
    ASSERT_EQ(found(filter.text, {{.threads = 1 + round % 4}}), expected) << filter.text;
  }
}

TEST_F(Querying, SkimmingFindsWhatTheGeneralParserDoes) {
  const std::vector<std::string> payloads = untidyTable(2000, 1);
  for (const char* filter :
       {"n > 127 and x < 2", "missing(word) or len(pair) == 2", R"(word contains "bc")",
        "`a long key that differs 2 in its middle only` == 2", "size(pixels) == 64 and height == 9"}) {
    write(inUnusualLayout(payloads));
    const Numbers general = found(filter);
    write(payloads);
    EXPECT_FALSE(general.empty()) << filter;
    EXPECT_EQ(found(filter), general) << filter;
  }
}

TEST_F(Querying, AStoppedSearchGoesOnWhereItWas) {
  write(std::vector(40, example({{"v", ints({1})}})), 4);
  Finder finder(Filter::parse("v == 1").value());
  std::stop_source stop;
  ASSERT_TRUE(
      finder.search(*dataset, dataset->allRecords(), {{stop.get_token(), [&](double) { stop.request_stop(); }}}));
  EXPECT_EQ(finder.matches(), RecordSet({0, 10}));
  ASSERT_TRUE(finder.search(*dataset, dataset->allRecords(), {}));
  EXPECT_EQ(finder.matches(), dataset->allRecords());
}

TEST_F(Querying, AFaultInAnotherFeatureKeepsARecordOut) {
  write({example({{"v", ints({1})}, {"w", "\x1A\x7F"}}), example({{"v", ints({1})}})});
  EXPECT_EQ(found("v == 1"), Numbers{1});
}

}  // namespace
}  // namespace rs::test
