#include <cmath>

#include "core/query/completion.h"
#include "core/query/likeness.h"
#include "tests/core/query/querying.h"

namespace rs::test {
namespace {

class Language : public Querying {
 protected:
  void SetUp() override {
    write({example({{"label", ints({1})}, {"title", strings({"quick fox"})}, {"score", floats({0.1F, 0.9F})}}),
           example({{"label", ints({2, 7})}, {"title", strings({"img_12"})}, {"odd key", ints({9007199254740993})}}),
           example({{"label", ints({})}, {"title", strings({""})}, {"score", floats({NAN})}}),
           sequenceExample({{"title", ""}}, {{"steps", {ints({1}), ints({2, 3})}}}), "\xFF no Example"});
  }
};

TEST_F(Language, FindsWhatEachFormSays) {
  const std::vector<std::pair<std::string, Numbers>> cases{
      {"label == 7", {1}},
      {"label != 2", {0, 1}},
      {"not label == 2", {0, 2, 3}},
      {"label in [1, 7]", {0, 1}},
      {"label not in [2, 7]", {0}},
      {"2 < label < 7", {}},
      {"label > 2 and label < 8", {1}},
      {"label == 1 or label == 2 and title == 'x'", {0}},
      {"(label == 1 || label == 2) && !(title contains 'fox')", {1}},
      {R"(title matches "^img_\d+$")", {1}},
      {"score == 0.1", {0}},
      {"nonfinite(score)", {2}},
      {"`odd key` == 9007199254740993", {1}},
      {"`odd key` == 9007199254740992", {}},
      {"len(label) == 0", {2}},
      {"len(label) != len(title)", {1, 2}},
      {"size(title) == 9", {0}},
      {"size(score) == 8", {0}},
      {"missing(label)", {3}},
      {"empty(title)", {2, 3}},
      {"type(title) == 'none'", {3}},
      {"steps == 3 and len(steps) == 2 and steplen(steps) == 1", {3}},
      {"@record >= 3", {3, 4}},
      {"@bytes == 12", {4}},
      {"@file == '0.tfrecord' and label == 1", {0}},
  };
  for (const auto& [filter, records] : cases) EXPECT_EQ(found(filter), records) << filter;
}

TEST_F(Language, TheLastPartOfAKeySuggestsTheWhole) {
  write({example({{"image/bbox/xmax", ints({1})}, {"a/id", ints({1})}, {"b/id", ints({1})}})});
  const auto offerFor = [&](const char* text) {
    return findRecords(*dataset, Filter::parse(text).value(), dataset->allRecords(), {}).error().replacement;
  };
  EXPECT_EQ(offerFor("xmax > 0"), "image/bbox/xmax");
  EXPECT_EQ(offerFor("id > 0"), "");
}

TEST_F(Language, ErrorsPointAtTheirPlace) {
  // The filter, the part that is pointed at, a part of the message, and what is offered instead.
  const std::vector<std::array<std::string, 4>> cases{
      {"label == 1 and lable == 2", "lable", "did you mean `label`?", "label"},
      {"len(label) == len(titel)", "titel", "did you mean `title`?", "title"},
      {"odd_key == 1", "odd_key", "did you mean", "`odd key`"},
      {"zzzzzz == 1", "zzzzzz", "there are `label`, `odd key`", ""},
      {"@byte > 1", "@byte", "there is no column", "@bytes"},
      {"@file == 1", "@file", "holds strings", ""},
      {"len(@file) == 1", "@file", "takes a feature's key", ""},
      {"label == '1'", "label", "holds numbers", ""},
      {"title == fox", "fox", "for the text", "\"fox\""},
      {"mising(label)", "mising", "there is no function", "missing"},
      {"label == ", "", "expected a number", ""},
      {"(label == 1", "", "expected `)`", ""},
      {"label == 1)", ")", "closes nothing", ""},
      {"title == \"fox", "\"fox", "no closing", ""},
      {"title == “fox”", "“", "curly quote", ""},
      {"title matches '('", "'('", "no regular expression", ""},
      {"label in [1, 'a']", "'a'", "not both", ""},
      {"score == nan", "nan", "nonfinite", ""},
  };
  for (const auto& [filter, place, message, replacement] : cases) {
    const auto result = tryFilter(filter);
    ASSERT_FALSE(result) << filter;
    const ExpressionError& error = result.error();
    EXPECT_EQ(filter.substr(error.begin, error.end - error.begin), place) << filter;
    EXPECT_THAT(error.message, HasSubstr(message)) << filter;
    EXPECT_EQ(error.replacement, replacement) << filter;
  }
}

TEST_F(Language, ReadsNothingPastTheEndOfItsText) {
  const std::string_view text = "score > -inf";
  const std::vector<char> unterminated(text.begin(), text.end());
  EXPECT_TRUE(Filter::parse({unterminated.data(), unterminated.size()}).has_value());
}

TEST_F(Language, LimitsNestingButNotLength) {
  const auto nested = [](std::size_t depth) {
    return std::string(depth, '(') + "label == 1" + std::string(depth, ')');
  };
  EXPECT_EQ(found(nested(Filter::kDeepest - 1)), Numbers{0});
  for (const std::string& filter : {nested(Filter::kDeepest), nested(50'000), std::string(50'000, '!')})
    EXPECT_THAT(Filter::parse(filter).error().message, HasSubstr("nested more than 100"));
  std::string chain = "label == 1";
  for (int term = 0; term < 5000; ++term) chain += " or label == 99";
  EXPECT_EQ(found(chain), Numbers{0});
}

TEST_F(Language, ProvidedColumnsMayLackValues) {
  QueryOptions options;
  options.columns.push_back({"confidence", "", false, [](const Dataset&, const RecordFacts& record) {
                               return record.number < 2 ? Scalar(0.3F * float(record.number)) : Scalar();
                             }});
  EXPECT_EQ(found("@confidence == 0.3", options), Numbers{1});
  EXPECT_EQ(found("missing(@confidence)", options), (Numbers{2, 3, 4}));
  EXPECT_EQ(sorted("@confidence", true, {.columns = options.columns}), (Numbers{1, 0, 2, 3, 4}));
}

TEST_F(Querying, LikenessesFindTheirRecordWhateverItsBytes) {
  std::vector<std::string> payloads;
  for (const std::string key : {"and", "7", "@bytes", "a`b\\", "\xFF\n", "é", ""}) {
    for (const std::string& value :
         {ints({INT64_MIN}), floats({1e-45F}), floats({-INFINITY}), floats({NAN}), strings({"\"\\x41\xFE"})})
      payloads.push_back(example({{key, value}}));
  }
  write(payloads);
  for (std::uint64_t record = 0; record < payloads.size(); ++record) {
    const Example parsed(payloads[record]);
    const Feature& feature = parsed.features()[0];
    for (const Likeness& likeness : likenessesOf(feature.key, &feature, nullptr)) {
      EXPECT_EQ(std::ranges::count(found(likeness.filter), record), likeness.title.starts_with("this") ? 1 : 0)
          << likeness.filter;
    }
  }
  EXPECT_EQ(bothFilters("a == 1 or b == 2", "c == 3"), "(a == 1 or b == 2) and c == 3");
}

/// The bar in `typed` is the cursor. Gives the whole text after each choice.
std::vector<std::string> completed(std::string typed, std::size_t limit = 9) {
  const std::size_t cursor = typed.find('|');
  typed.erase(cursor, 1);
  const std::vector<std::string> keys{"image/Label", "label", "odd key"};
  const Completions completions = completionsAt(typed, cursor, keys, recordColumns(), limit);
  std::vector<std::string> texts;
  for (const auto& choice : completions.choices)
    texts.push_back(std::string(typed).replace(completions.begin, completions.end - completions.begin, choice.text));
  return texts;
}

TEST(Completion, OffersWhatIsDueAtTheCursor) {
  using testing::ElementsAre;
  EXPECT_THAT(completed("l|"), ElementsAre("label", "len(", "image/Label"));
  EXPECT_THAT(completed("l|", 1), ElementsAre("label"));
  EXPECT_THAT(completed("x == 1 and not od|d == 2"), ElementsAre("x == 1 and not `odd key` == 2"));
  EXPECT_THAT(completed("len(`odd |"), ElementsAre("len(`odd key`)"));
  EXPECT_THAT(completed("len(o|)"), ElementsAre("len(`odd key`)"));
  EXPECT_THAT(completed("@b|"), ElementsAre("@bytes"));
  EXPECT_THAT(completed("label c|"), ElementsAre("label contains "));
  EXPECT_THAT(completed("missing(label) a|"), ElementsAre("missing(label) and "));
  EXPECT_THAT(completed("label == l|"), ElementsAre());
  EXPECT_THAT(completed("label == \"a l|"), ElementsAre());
}

}  // namespace
}  // namespace rs::test
