// Groups, columns and the figures of a model, as a script sees them.
#include <absl/strings/str_split.h>

#include "tests/support/builders.h"
#include "tests/support/scratch.h"

namespace rs::test {
namespace {

using testing::HasSubstr;

class Judging : public testing::Test {
 protected:
  nlohmann::json evaluated(std::vector<std::string> words) const {
    words.insert(words.begin(), {"evaluate", digits, "--model", model, "--json"});
    const Outcome outcome = runProgram(words);
    EXPECT_LT(outcome.status, 2) << outcome.err;
    return nlohmann::json::parse(outcome.out);
  }

  Scratch scratch;
  const Path digits = bundledFile("sample/digits.tfrecord");
  const Path model = bundledFile("sample/model");
};

TEST_F(Judging, GroupsAndColumnsTakeExpressionsAndOddKeys) {
  const auto trip = [](const char* pay, float tip) {
    return example({{"pay type", strings({pay})}, {"tip", floats({tip})}, {"fare", ints({4})}});
  };
  const Path trips = scratch.write("trips", framed({trip("card", 1), trip("=cash", 0), trip("card", 2)}));
  const auto groups = nlohmann::json::parse(
      runProgram({"group", trips, "--by", "pay type", "--of", "tip / fare", "--json"}).out)["groups"];
  EXPECT_EQ(groups[1]["key"][0], "card");
  EXPECT_EQ(groups[1]["mean"], 0.375);
  EXPECT_THAT(runProgram({"group", trips, "--by", "fare", "--of", "pay type"}).err, HasSubstr("holds strings"));
  const Outcome exported =
      runProgram({"export", trips, "--column", "pay type", "--column", "share=fare / tip", "-o", scratch / "a.csv"});
  EXPECT_THAT(exported.err, HasSubstr("1 record has no value"));
  EXPECT_EQ(readFile(scratch / "a.csv", 999).value(),
            "record,\"pay type\",share\n0,\"card\",4.0\n1,\"'=cash\",\n2,\"card\",2.0\n");
}

TEST_F(Judging, SlicesAndClassesAddUpToTheWhole) {
  auto json = evaluated({"--label", "label + 0", "--by", "label", "--against", model});
  ASSERT_EQ(json["slices"].size(), 10);
  double most = 0;
  for (std::size_t digit = 0; digit < 10; ++digit) {
    EXPECT_EQ(json["slices"][digit]["records"], json["per_class"][digit]["support"]);
    EXPECT_DOUBLE_EQ(json["slices"][digit]["accuracy"], json["per_class"][digit]["recall"]);
    most = std::max<double>(most, json["per_class"][digit]["support"]);
  }
  EXPECT_DOUBLE_EQ(json["baseline"], most / json["records"].get<double>());
  EXPECT_EQ(json["against"]["accuracy"], json["accuracy"]);
  EXPECT_EQ(json["against"]["count"], 0);
}

TEST_F(Judging, RecordsThatAreRejectedAlikeGetTensorFlowsWords) {
  const Path path = scratch.write("other", framed(std::vector(600, example({{"x", ints({1})}}))));
  const std::string lines = runProgram({"predict", path, "--model", model, "--json"}).out;
  const std::vector<std::string> each = absl::StrSplit(lines, '\n', absl::SkipEmpty());
  ASSERT_EQ(each.size(), 600);
  EXPECT_THAT(each[0], HasSubstr("is required but could not be found"));
  EXPECT_EQ(nlohmann::json::parse(each[599])["error"], nlohmann::json::parse(each[0])["error"]);
}

}  // namespace
}  // namespace rs::test
