#include <cmath>
#include <numeric>
#include <random>

#include "tests/core/query/querying.h"

namespace rs::test {
namespace {

using Sorting = Querying;

TEST_F(Sorting, IsExactForEveryInt64AndAmongFloats) {
  writeValues({ints({INT64_MAX}), ints({INT64_MAX - 1}), floats({0x1p63F}), ints({9007199254740993}), floats({0x1p53F}),
               ints({9007199254740991}), ints({INT64_MIN + 1}), ints({INT64_MIN}), floats({-INFINITY}), ints({0}),
               floats({-0.0F})});
  EXPECT_EQ(sorted("v"), (Numbers{8, 7, 6, 9, 10, 5, 4, 3, 1, 0, 2}));
}

TEST_F(Sorting, PutsWhatIsMissingLastInBothDirections) {
  write({example({{"w", ints({1})}}), example({{"v", ints({})}}), example({{"v", floats({NAN})}}),
         example({{"v", strings({"\xFF"})}}), example({{"v", strings({"a"})}}), example({{"v", ints({2, 0})}}),
         example({{"v", ints({1})}}), "\xFF"});
  EXPECT_EQ(sorted("v"), (Numbers{6, 5, 4, 3, 2, 1, 0, 7}));
  EXPECT_EQ(sorted("v", true), (Numbers{5, 6, 3, 4, 2, 1, 0, 7}));
}

TEST_F(Sorting, MeasuresLengthsAndSizes) {
  write({example({{"v", strings({"abcdefghi"})}}), example({{"v", strings({"a", "b"})}}),
         sequenceExample({}, {{"v", {floats({1}), floats({}), floats({})}}}), example({{"v", ""}})});
  EXPECT_EQ(sorted("len(v)"), (Numbers{3, 0, 1, 2}));
  EXPECT_EQ(sorted("size(v)", true), (Numbers{0, 2, 1, 3}));
  EXPECT_EQ(sorted("@record", true), (Numbers{3, 2, 1, 0}));
}

TEST_F(Sorting, IsAStableSortOnAnyNumberOfThreads) {
  std::mt19937 random(3);
  std::vector<std::string> words;
  std::vector<std::string> payloads;
  for (int record = 0; record < 3000; ++record) {
    words.push_back(std::to_string(random() % 200));
    payloads.push_back(example({{"v", strings({words.back()})}}));
  }
  write(payloads, 9);
  for (const bool descending : {false, true}) {
    Numbers expected(words.size());
    std::iota(expected.begin(), expected.end(), 0);
    std::stable_sort(expected.begin(), expected.end(), [&](auto one, auto other) {
      return descending ? words[other] < words[one] : words[one] < words[other];
    });
    for (const std::size_t threads : {1, 4}) EXPECT_EQ(sorted("v", descending, {{.threads = threads}}), expected);
  }
}

TEST_F(Sorting, StopsAndKeepsToItsMemory) {
  writeValues({strings({std::string(1000, 'b')}), strings({std::string(1000, 'a')})});
  const std::uint64_t needed = 2 * (SortOptions::kBytesPerRecord + SortOptions::kComparedBytes);
  EXPECT_EQ(sorted("v", false, {.memory = needed}), (Numbers{1, 0}));
  EXPECT_THAT(trySort("v", false, {.memory = needed - 1}).error().message, HasSubstr("filter them first"));
  std::stop_source stop;
  EXPECT_EQ(sorted("v", false, {{stop.get_token(), [&](double) { stop.request_stop(); }}}), Numbers{});
}

class FindCommand : public Querying {
 protected:
  Outcome run(std::vector<std::string> flags) {
    write({example({{"label", ints({2})}}), example({{"label", ints({0})}}), example({{"label", ints({5})}})});
    flags.insert(flags.begin(), {"find", scratch.path()});
    return runProgram(flags);
  }
};

TEST_F(FindCommand, FiltersAndSorts) {
  EXPECT_EQ(run({"--where", "label > 0"}).out, "0\n2\n");
  EXPECT_EQ(run({"--where", "label > 0", "--records", "1-2"}).out, "2\n");
  EXPECT_EQ(run({"--sort", "label"}).out, "1\n0\n2\n");
  EXPECT_EQ(run({"--where", "label > 0", "--sort", "label", "--descending", "--json"}).out,
            "{\"count\":2,\"records\":[2,0]}\n");
  const Outcome none = run({"--where", "label > 9", "--sort", "label", "--json"});
  EXPECT_EQ(none.status, 0);
  EXPECT_EQ(none.out, "{\"count\":0,\"records\":[]}\n");
}

TEST_F(FindCommand, SaysWhatIsWrong) {
  const std::vector<std::pair<std::vector<std::string>, std::string>> cases{
      {{"--where", "not lable == 1"}, "did you mean `label`?\n  not lable == 1\n      ^^^^^"},
      {{"--sort", "lable"}, "--sort: no record has the key `lable`; did you mean `label`?"},
      {{"--sort", "@size"}, "there is no column `@size`"},
      {{"--sort", "label desc"}, "--sort: "},
      {{"--sort", ""}, "--sort: "},
      {{"--where", "label == 1", "--descending"}, "needs --sort"},
      {{}, "needs --where or --sort"},
  };
  for (const auto& [flags, message] : cases) {
    const Outcome outcome = run(flags);
    EXPECT_EQ(outcome.status, 2) << message;
    EXPECT_THAT(outcome.err, HasSubstr(message));
  }
}

}  // namespace
}  // namespace rs::test
