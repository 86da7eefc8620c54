#include "tests/core/records/reading.h"

namespace rs::test {
namespace {

TEST(ViewsOption, EveryCommandThatReadsValuesTakesIt) {
  const Scratch scratch;
  const Path data = scratch.write(
      "data", framed(Payloads(3, example({{"x", strings({std::string(24, '\xFF')})}, {"y", ints({1})}}))));
  const auto run = [&](std::vector<std::string> arguments, const std::string& view) {
    arguments.insert(arguments.end(), {data, "--as", view});
    return runProgram(arguments);
  };
  const std::string model = bundledFile("sample/model");
  for (const std::vector<std::string>& command :
       std::vector<std::vector<std::string>>{{"show", "--record", "0"},
                                             {"image", "--record", "0", "-o", scratch / "a.png"},
                                             {"stats"},
                                             {"find", "--where", "y == 1"},
                                             {"check"},
                                             {"spec"},
                                             {"explain", "--error", "x"},
                                             {"compare", data},
                                             {"export", "-o", scratch / "a.csv"},
                                             {"report", "-o", scratch / "a.html"},
                                             {"predict", "--model", model},
                                             {"evaluate", "--model", model, "--label", "y"}}) {
    EXPECT_THAT(run(command, "z=float32[2,3]").err, HasSubstr("--as: no record has the key `z`")) << command[0];
  }
  EXPECT_THAT(run({"show", "--record", "0"}, "x=float32[2,3]").out, HasSubstr("float32 2×3"));
  EXPECT_THAT(run({"check"}, "x=float32[2,3]").out, HasSubstr("[not-finite]"));
  EXPECT_THAT(run({"check"}, "x=int16[12]").out, testing::Not(HasSubstr("[not-finite]")));
  EXPECT_EQ(run({"find", "--where", R"(shape(x) == "4x6")"}, "x=uint8[4,6]").out, "0\n1\n2\n");
}

TEST(RulesCommand, TheManualHasItsPage) {
  EXPECT_EQ(readFile(fixture("../../docs/rules.md"), 1 << 20).value(), runProgram({"rules", "--markdown"}).out)
      << "Run: recordscope rules --markdown > docs/rules.md";
  EXPECT_THAT(runProgram({"rules"}).out, HasSubstr("mixed-type         The key has two types.\n"));
}

}  // namespace
}  // namespace rs::test
