#include "core/query/filter_subject.h"

#include "core/query/find.h"
#include "tests/core/records/reading.h"

namespace rs::test {
namespace {

using FilterSubjects = ReaderTest;

TEST_F(FilterSubjects, MatchWhatTheirTextMatches) {
  const DatasetPtr dataset =
      open(framed({example({{"a b", ints({1, 2})}, {"s", strings({"x\"y"})}}), example({{"a b", floats({1})}}),
                   example({{"a b", ints({})}, {"s", strings({"z"})}})}));
  const Filter twoValues = FilterSubject(Measure::Length, "a b").is(2U);
  const Filter noText = FilterSubject(Measure::Missing, "s").holds();
  const Filter either = Filter::anyOf(std::array{twoValues, noText});
  const Filter both = Filter::allOf(std::array{FilterSubject(Measure::Type, "a b").isNot("int64"), either});
  const std::vector<std::pair<Filter, std::vector<std::uint64_t>>> cases{
      {twoValues, {0}},
      {either, {0, 1}},
      {both, {1}},
      {FilterSubject(Measure::Value, "s").isIn({"x\"y", "q"}), {0}},
      {FilterSubject(Measure::Length, "a b").isNotIn({0U, 2U}), {1}}};
  for (const auto& [filter, records] : cases) {
    for (const Filter& each : {filter, Filter::parse(filter.text()).value()})
      EXPECT_EQ(findRecords(*dataset, each, dataset->allRecords())->first(9), records) << filter.text();
  }
  EXPECT_EQ(both.text(), R"(type(`a b`) != "int64" and (len(`a b`) == 2 or missing(s)))");
}

}  // namespace
}  // namespace rs::test
