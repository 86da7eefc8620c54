#include <gmock/gmock.h>

#include "tests/support/builders.h"
#include "tests/support/scratch.h"

namespace rs::test {
namespace {

using testing::HasSubstr;

Outcome showOf(const std::string& content, const std::vector<std::string>& flags = {}) {
  const Scratch scratch;
  std::vector<std::string> arguments{"show", scratch.write("a.tfrecord", content), "--record", "0"};
  arguments.insert(arguments.end(), flags.begin(), flags.end());
  return runProgram(arguments);
}

TEST(Show, IsOfferedForAMistypedSubcommand) {
  const auto ran = runProgram({"shwo", "data"});
  EXPECT_EQ(ran.status, 2);
  EXPECT_THAT(ran.err, HasSubstr("did you mean `show`?"));
}

TEST(Show, JsonHasExactValuesAndReadings) {
  const std::string record = example({{"big", ints({9007199254740993})},
                                      {"none", ""},
                                      {"height", ints({2})},
                                      {"width", ints({3})},
                                      {"raw", strings({"\xF1\xF2\xF3\xF4\xF5\xF6"})}});
  const std::string out = showOf(framed({record}), {"--json"}).out;
  EXPECT_THAT(out, HasSubstr(R"("big":{"type":"int64","values":[9007199254740993]})"));
  EXPECT_THAT(out, HasSubstr(R"("none":{"type":"none","values":[]})"));
  EXPECT_THAT(out, HasSubstr(R"({"size":6,"base64":"8fLz9PX2","as":{"kind":"raw","dtype":"uint8","shape":[2,3])"));
}

TEST(Show, TellsTheKindsOfNothingApartAndEscapesText) {
  const std::string out =
      showOf(framed({example({{"a", ""}, {"b", ints({})}, {"c", strings({""})}, {"d\x1b", strings({"\x1b[2J"})}})}))
          .out;
  for (const char* words : {"(no kind)", "(no values)", "(empty string)", "[2J"}) EXPECT_THAT(out, HasSubstr(words));
  EXPECT_EQ(out.find('\x1b'), std::string::npos);
}

TEST(Show, SaysHowManyValuesItLeavesOut) {
  EXPECT_THAT(showOf(framed({example({{"a", ints(std::vector<std::int64_t>(130, 7))}})})).out, HasSubstr("and 2 more"));
}

TEST(Show, ListsStepsAndOtherProtobufs) {
  EXPECT_THAT(showOf(framed({sequenceExample({}, {{"s", {ints({1}), ints({2})}}})}), {"--json"}).out,
              HasSubstr(R"("s":[{"type":"int64","values":[1]},{"type":"int64","values":[2]}])"));
  EXPECT_THAT(showOf(framed({varintField(1, 5) + varintField(2, 4243)}), {"--json"}).out,
              HasSubstr(R"({"number":2,"type":"varint","value":4243})"));
}

TEST(Show, WarnsOfADamagedRecordAndShowsIt) {
  std::string content = framed({example({{"a", ints({77})}}), example({})});
  content[content.find(77, 12)] = 78;
  const Outcome outcome = showOf(content);
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.out, HasSubstr("78"));
  EXPECT_THAT(outcome.err, HasSubstr("record 0 fails its checksum"));
}

}  // namespace
}  // namespace rs::test
