#include <numeric>
#include <random>

#include "core/query/groups.h"
#include "tests/core/query/querying.h"

namespace rs::test {
namespace {

class Expressions : public Querying {
 protected:
  /// For each record, its values with commas between, and "?" for no value.
  std::vector<std::string> valuesOf(const std::string& text) {
    const auto expression = Expression::parse(text);
    if (!expression) return {expression.error().message};
    const QueryOptions options;
    Interpreter interpreter({&*expression, 1}, *dataset, options.readings, options.columns);
    std::vector<std::string> all;
    std::ignore = RecordReader(*dataset).forEach(dataset->allRecords(), [&](const Record& record) {
      interpreter.moveTo(record);
      std::vector<std::string> texts;
      for (const Scalar& value : interpreter.valuesOf()) texts.push_back(hasValue(value) ? exactText(value) : "?");
      all.push_back(fmt::format("{}", fmt::join(texts, ",")));
      return true;
    });
    return all;
  }

  Groups groupsBy(const std::vector<std::string>& by, const std::string& of = "") {
    Grouping grouping{.quantiles = true};
    for (const std::string& text : by) grouping.by.push_back(Expression::parse(text).value());
    if (!of.empty()) grouping.of = {Expression::parse(of).value()};
    return groupRecords(*dataset, dataset->allRecords(), grouping, {}).value();
  }
};

TEST_F(Expressions, GiveWhatEachFormSays) {
  write({example({{"a", ints({7})},
                  {"big", ints({INT64_MAX})},
                  {"xs", ints({1, -2, 3})},
                  {"two", ints({1, 2})},
                  {"none", ints({})},
                  {"f", floats({0.7F})},
                  {"a-b", ints({5})},
                  {"w", strings({"x", "y", "x"})}})});
  const std::vector<std::pair<std::string, std::string>> cases{
      {"1 + a*2 - 3", "12"},
      {"a+1", "8"},
      {"a / 2", "3.5"},
      {"- a % 4", "1"},
      {"a-b - 1", "4"},
      {"sum(xs)/2", "1.0"},
      {"1e+2 + a", "107.0"},
      {"big - 1", "9223372036854775806"},
      {"big + 1", "?"},
      {"a / 0", "?"},
      {"a % 0", "?"},
      {"1e308 * 10", "?"},
      {"xs * a", "7,-14,21"},
      {"xs + two", "?"},
      {"xs[-1]", "3"},
      {"xs[3]", "?"},
      {"absent + 1", "?"},
      {"abs(xs)", "1,2,3"},
      {"clip(xs, 0, 2)", "1,0,2"},
      {"if(xs > 0, w, 'z')", "x,z,x"},
      {"if(missing(absent), 0, absent)", "0"},
      {"sum(none)", "0"},
      {"mean(none)", "?"},
      {"min(xs)", "-2"},
      {"mean(two)", "1.5"},
      {"round(2.5) + floor(-0.5)", "1"},
      {"count(xs > 0 and w == 'x')", "2"},
      {"xs < 0 and w == 'x'", "true"},
      {"any(xs < 0 and w == 'x')", "false"},
      {"count(xs > two)", "?"},
      {"absent > 1", "?"},
      {"not absent > 1", "?"},
      {"if(len(none) > 0, none, 0)", "0"},
      {"big == 9223372036854775807.0", "true"},
      {"max(f) == 0.7", "true"},
      {"bin(f, 0.1)", "0.7"},
      {"bin(xs, 2)", "0,-2,2"},
      {"0 < xs < a - 5", "true"},
      {"a * 2 in [14]", "true"},
      {"len(xs) + 1", "4"},
      {"big > 9223372036854775806.0 * 1", "false"},
  };
  for (const auto& [text, values] : cases) EXPECT_EQ(valuesOf(text)[0], values) << text;
}

TEST_F(Expressions, SlipsOfTypePointAtTheirPlace) {
  write({example({{"n", ints({1})}, {"word", strings({"card"})}})});
  const std::vector<std::array<std::string, 3>> cases{
      {"word * 2 > 1", "word", "holds strings"}, {"n + 'a' > 1", "'a'", "a number is needed"},
      {"n == word", "word", "holds strings"},    {"if(n > 0, 1, 'a') == 1", "'a'", "a number is needed"},
      {"clip(n, 1) > 0", ")", "X, LOW, HIGH"},   {"n + 1", "", "expected =="},
      {"n[0.5] > 1", "0.5", "whole number"},     {"n-n > 0", "n-n", "spaces around"},
      {"count(n) > 0", ")", "expected =="},
  };
  for (const auto& [filter, place, message] : cases) {
    const auto result = tryFilter(filter);
    ASSERT_FALSE(result) << filter;
    EXPECT_EQ(filter.substr(result.error().begin, result.error().end - result.error().begin), place) << filter;
    EXPECT_THAT(result.error().message, HasSubstr(message)) << filter;
  }
}

TEST_F(Expressions, RecordsWithNoValueNeverMatchAndAreCounted) {
  writeValues({ints({2}), ints({0}), "", ints({0})});
  Finder finder(Filter::parse("4 / v != 1").value());
  ASSERT_TRUE(finder.search(*dataset, dataset->allRecords(), {}));
  EXPECT_EQ(finder.matches().first(9), Numbers{0});
  EXPECT_EQ(finder.failures(), 2);
}

TEST_F(Expressions, AColumnMayUseThoseBeforeIt) {
  writeValues({ints({2}), ints({5})});
  QueryOptions options;
  options.columns.push_back({.name = "twice", .definition = Expression::parse("v * 2").value()});
  options.columns.push_back({.name = "more", .definition = Expression::parse("@twice + @record").value()});
  options.columns.push_back({.name = "loop", .definition = Expression::parse("@loop + 1").value()});
  EXPECT_EQ(found("@more == 11", options), Numbers{1});
  EXPECT_EQ(found("missing(@loop)", options), (Numbers{0, 1}));
  EXPECT_EQ(sorted("0 - @more", false, {.columns = options.columns}), (Numbers{1, 0}));
}

/// Integer expressions, made together with their values by the plainest means.
struct RandomSums {
  using List = std::vector<std::optional<__int128>>;
  struct Made {
    std::string text;
    List values;
  };

  static std::optional<__int128> fitting(__int128 value) {
    return value >= INT64_MIN && value <= INT64_MAX ? std::optional(value) : std::nullopt;
  }

  static List combined(char sign, const List& left, const List& right) {
    if (left.size() != right.size() && left.size() != 1 && right.size() != 1) return {std::nullopt};
    List all;
    for (std::size_t place = 0; place < (left.size() == 1 ? right.size() : left.size()); ++place) {
      const auto one = left[place % left.size()];
      const auto other = right[place % right.size()];
      if (!one || !other || (sign == '%' && other == 0)) {
        all.emplace_back();
      } else {
        all.push_back(fitting(sign == '+'   ? *one + *other
                              : sign == '-' ? *one - *other
                              : sign == '*' ? *one * *other
                                            : (*one % *other + *other) % *other));
      }
    }
    return all;
  }

  Made make(int depth) {
    if (depth == 0) {
      const std::size_t key = random() % lists.size();
      const auto number = static_cast<int>(random() % 7) - 3;
      return random() % 3 == 0 ? Made{std::to_string(number), {number}} : Made{fmt::format("k{}", key), lists[key]};
    }
    const Made left = make(static_cast<int>(random() % depth));
    const bool isWhole = std::ranges::all_of(left.values, [](const auto& value) { return value.has_value(); });
    const std::size_t form = random() % 7;
    if (form == 4) {
      __int128 sum = 0;
      for (const auto& value : left.values) sum += value.value_or(0);
      return {"sum(" + left.text + ")", {isWhole ? fitting(sum) : std::nullopt}};
    }
    if (form == 5) return {"(" + left.text + ")[-2]", {left.values.size() >= 2 ? left.values.end()[-2] : std::nullopt}};
    if (form == 6) {
      const __int128 count = std::ranges::count_if(left.values, [](const auto& value) { return value > 0; });
      return {"count(" + left.text + " + k0 * 0 > 0)", {isWhole ? std::optional(count) : std::nullopt}};
    }
    const Made right = make(depth - 1);
    const char sign = "+-*%"[form];
    return {fmt::format("({} {} {})", left.text, sign, right.text), combined(sign, left.values, right.values)};
  }

  std::mt19937 random{11};
  const std::vector<List> lists{{4}, {1, 0, -3}, {INT64_MAX, INT64_MIN, 5}, {2, 9}, {}, {std::nullopt}};
};

TEST_F(Expressions, AgreeWithAPlainEvaluator) {
  write({example({{"k0", ints({4})},
                  {"k1", ints({1, 0, -3})},
                  {"k2", ints({INT64_MAX, INT64_MIN, 5})},
                  {"k3", ints({2, 9})},
                  {"k4", ints({})}})});
  RandomSums sums;
  for (int round = 0; round < 1500; ++round) {
    const auto [text, values] = sums.make(1 + round % 4);
    std::vector<std::string> texts;
    for (const auto& value : values) texts.push_back(value ? std::to_string(static_cast<std::int64_t>(*value)) : "?");
    ASSERT_EQ(valuesOf(text)[0], fmt::format("{}", fmt::join(texts, ","))) << text;
  }
}

TEST_F(Expressions, EveryGroupsFilterFindsItsRecords) {
  std::mt19937 random(3);
  std::vector<std::string> payloads;
  for (int record = 0; record < 200; ++record) {
    const auto small = [&] { return static_cast<std::int64_t>(random() % 3); };
    Features features{
        {"x", record % 17 == 0 ? "" : floats({record % 23 == 0 ? NAN : static_cast<float>(random() % 20) / 10})},
        {"ids", ints({small(), small()})},
        {"names", strings({std::to_string(small()), "\"\xFF"})}};
    if (record % 5 != 0) features.emplace_back("n", ints({small()}));
    payloads.push_back(example(features));
  }
  write(payloads, 3);
  for (const Grouping& grouping : {Grouping{}, Grouping{.oncePerRecord = true}}) {
    using Texts = std::vector<std::string>;
    for (const Texts& by : {Texts{"x"},
                            {"bin(x, 0.5)", "n"},
                            {"x > 1 or n == 2"},
                            {"not n == 1"},
                            {"x / n"},
                            {"len(n)"},
                            {"ids", "names"},
                            {"ids", "ids > 1"}}) {
      Grouping keyed = grouping;
      for (const std::string& text : by) keyed.by.push_back(Expression::parse(text).value());
      const Groups all = groupRecords(*dataset, dataset->allRecords(), keyed, {}).value();
      ASSERT_GT(all.groups.size(), 1);
      if (all.ofValues && !grouping.oncePerRecord) continue;
      for (const Group& group : all.groups)
        EXPECT_EQ(found(all.filterOf(group)).size(), group.count) << all.filterOf(group);
    }
  }
}

TEST_F(Expressions, GroupsOfAListAreOfItsValues) {
  write({example({{"class", strings({"b", "a", "b"})}, {"area", ints({1, 2, 5})}}),
         example({{"class", strings({})}, {"area", ints({})}}),
         example({{"class", strings({"a", "a"})}, {"area", ints({1, 2, 3})}})});
  const Groups all = groupsBy({"class"}, "area");
  ASSERT_EQ(all.groups.size(), 2);
  EXPECT_EQ(all.groups[0].count, 3);
  EXPECT_EQ(all.groups[0].of[0].sum(), Scalar(std::int64_t{2}));
  EXPECT_EQ(all.groups[1].of[0].mean(), Scalar(3.0));
  EXPECT_EQ(all.groups[1].of[0].quantile(1), 5);
  EXPECT_EQ(all.empty, 1);
  EXPECT_EQ(all.failures, 1);
}

TEST_F(Expressions, PastTheLimitTheLowestGroupsStayExactHoweverTheScanIsCut) {
  std::vector<std::int64_t> ids(25'000);
  std::iota(ids.begin(), ids.end(), 0);
  std::vector<std::string> payloads;
  for (unsigned seed = 0; seed < 2; ++seed) {
    std::ranges::shuffle(ids, std::mt19937(seed));
    for (auto first = ids.begin(); first != ids.end(); first += 5000)
      payloads.push_back(example({{"id", ints({first, first + 5000})}}));
  }
  for (const std::size_t files : {1, 10}) {
    write(payloads, files);
    const Groups all = groupsBy({"id"});
    ASSERT_EQ(all.groups.size(), Grouping::kMaxGroups);
    EXPECT_EQ(all.groups.back().key[0], OwnedScalar(std::int64_t{9999}));
    EXPECT_EQ(std::ranges::count(all.groups, 2, &Group::count), Grouping::kMaxGroups);
    EXPECT_EQ(all.pastLimit, 30'000);
    EXPECT_THAT(all.caveats().at(0), HasSubstr("more than 10,000 groups"));
  }
}

}  // namespace
}  // namespace rs::test
