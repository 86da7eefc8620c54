#include <gmock/gmock.h>

#include "tests/support/builders.h"
#include "tests/support/scratch.h"

namespace rs::test {
namespace {

using testing::HasSubstr;

class ModelCommands : public testing::Test {
 protected:
  Outcome run(const std::string& command, const std::vector<std::string>& records, const std::string& model,
              std::vector<std::string> options = {}) {
    options.insert(options.begin(),
                   {command, scratch.write("data", framed(records)), "--model", fixture("models") / model, "--json"});
    return runProgram(options);
  }

  static std::string digit(std::size_t bytes) { return example({{"features", strings({std::string(bytes, '\x80')})}}); }

  Scratch scratch;
  std::string sentence = example({{"text", strings({"Some words"})}, {"label", ints({3})}});
};

TEST_F(ModelCommands, CheckFindsRejectedAndSpilledRecords) {
  const Outcome outcome = run("check", {digit(784), digit(783), digit(3136)}, "digits_raw", {"--only-spec"});
  EXPECT_THAT(outcome.out, AllOf(HasSubstr("spec-mismatch"), HasSubstr(R"("records":[1,2])")));
  EXPECT_EQ(run("check", {digit(784)}, "digits_raw", {"--only-spec"}).status, 0);
}

TEST_F(ModelCommands, CheckWarnsWhenEveryFeatureIsDefaulted) {
  const Outcome outcome = run("check", {sentence}, "series_batch", {"--only-spec"});
  EXPECT_THAT(outcome.out, HasSubstr("none of the features"));
  EXPECT_EQ(outcome.status, 1);
}

TEST_F(ModelCommands, CheckAndPredictAgreeOnTensorInputs) {
  std::vector<std::string> records(100, example({{"pair", ints({1, 2})}}));
  records[70] = example({{"pair", ints({1})}});
  records[71] = example({{"pair", ints({5, 6})}});
  EXPECT_THAT(run("check", records, "forms", {"--signature", "add_one", "--only-spec"}).out,
              HasSubstr(R"("records":[70])"));
  EXPECT_THAT(
      run("predict", records, "forms", {"--signature", "add_one"}).out,
      AllOf(HasSubstr(R"({"record":70,"error":"`pair` cannot)"), HasSubstr(R"({"record":71,"outputs":{"y":[6)")));
}

TEST_F(ModelCommands, ExplainsTheErrorsOfServing) {
  for (const char* error : {"Expected serialized to be a scalar, got shape: [64]", "No JSON object could be decoded"}) {
    EXPECT_THAT(run("explain", {sentence}, "scalar_example", {"--error", error}).out,
                AllOf(HasSubstr(R"([{"rule":"unbatchable-model")"), HasSubstr("visits")));
    EXPECT_THAT(runProgram({"explain", scratch / "data", "--error", error}).out, HasSubstr("wrong-reader"));
  }
  EXPECT_THAT(run("explain", {sentence}, "text_checkpoint", {"--error", "Fetch argument 3 has invalid type"}).out,
              AllOf(HasSubstr("Softmax:0"), HasSubstr("keep_prob:0"), Not(HasSubstr("target"))));
}

TEST_F(ModelCommands, ACheckpointItsExportAndTypedTextAgree) {
  const Outcome unfed = run("predict", {sentence}, "text_checkpoint");
  EXPECT_THAT(unfed.err, AllOf(HasSubstr("keep_prob"), Not(HasSubstr("target"))));
  const Outcome direct = run("predict", {sentence}, "text_checkpoint", {"--feed", "keep_prob=1"});
  ASSERT_THAT(direct.out, HasSubstr("Softmax")) << direct.err;

  const std::vector<std::string> exporting{
      "model", fixture("models/text_checkpoint"), "--feed", "keep_prob=1", "--export", scratch / "out"};
  ASSERT_EQ(runProgram(exporting).status, 0);
  EXPECT_EQ(runProgram({"predict", "--model", scratch / "out", "--text", "Some words", "--json"}).out, direct.out);
  EXPECT_THAT(runProgram(exporting).err, HasSubstr("not an empty folder"));
}

TEST_F(ModelCommands, BindsByNameWithALookupTable) {
  const std::string person = example({{"country", strings({"nowhere"})}, {"age", floats({30})}});
  EXPECT_THAT(run("predict", {person}, "vocab_table").out, HasSubstr("country_id"));
}

TEST_F(ModelCommands, FeedsASparseInputAndFillsTablesThatLoadingDoesNot) {
  EXPECT_THAT(run("predict", {example({{"words", strings({"b", "x", "a"})}})}, "lookup").out, HasSubstr("[2,-1,1]"));
  EXPECT_THAT(runProgram({"model", fixture("models/lookup"), "--json"}).out, HasSubstr(R"("words":{"dtype":"string")"));
}

TEST_F(ModelCommands, FillsAFixedBatchWithOneRecord) {
  const Outcome outcome =
      run("predict", {example({{"x", floats({0.5, 1.5})}})}, "parsers", {"--signature", "fixed_batch"});
  EXPECT_THAT(outcome.out, HasSubstr(R"({"y":[1.5,2.5]})"));
}

TEST_F(ModelCommands, WritesCsv) {
  const Outcome outcome = run("predict", {example({{"n", ints({21})}}), sentence}, "forms",
                              {"--fetch", "twice", "--fetch", "words", "-o", scratch / "out.csv"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(readFile(scratch / "out.csv", 9999).value(),
              testing::StartsWith("record,\"twice\",\"words\",error\n0,42,\"[\"\"21\"\",\"\"-21\"\"]\",\n1,,,\""));
}

TEST_F(ModelCommands, NamesAnOpLibraryThatDoesNotLoad) {
  EXPECT_THAT(run("predict", {sentence}, "unknown_op").err,
              AllOf(HasSubstr("CustomSigmoid"), HasSubstr("--op-library")));
  EXPECT_THAT(run("predict", {digit(784)}, "digits_raw", {"--op-library", scratch.write("ops.so", "x")}).err,
              HasSubstr("ops.so"));
}

TEST_F(ModelCommands, EvaluatesTheChosenRecords) {
  const auto labelled = [](std::int64_t n, std::int64_t y) { return example({{"n", ints({n})}, {"y", ints({y})}}); };
  const Outcome outcome = run("evaluate", {labelled(0, 0), labelled(1, 0), labelled(9, 0)}, "forms",
                              {"--label", "y", "--output", "twice", "--where", "n < 5"});
  EXPECT_THAT(outcome.out, AllOf(HasSubstr(R"("accuracy":0.5)"), HasSubstr(R"("confusion":[[1,0,1],)"),
                                 HasSubstr(R"("worst":[1])")));
}

}  // namespace
}  // namespace rs::test
