// What must be known or agreed before a model runs, and what its outputs must not replace.
#include <gmock/gmock.h>

#include "core/model/run/known_ops.h"
#include "core/model/run/predictor.h"
#include "tests/support/builders.h"
#include "tests/support/scratch.h"

namespace rs::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Guards : public testing::Test {
 protected:
  Outcome run(const char* command, const char* model, std::vector<std::string> options = {},
              const std::vector<std::string>& environment = {}) {
    options.insert(options.begin(), {command, data, "--model", fixture("models") / model});
    return runProgram(options, environment);
  }

  /// Dark pictures of class 0 and then bright ones of class 1, after some records that are blank.
  void storePictures() {
    std::vector<std::string> records(20, example({{"pixels", strings({""})}, {"label", ints({0})}}));
    for (int i = 0; i < 800; ++i) {
      const std::string pixels(64, static_cast<char>(i < 400 ? 30 + i % 60 : 170 + i % 60));
      records.push_back(example({{"pixels", strings({pixels})}, {"label", ints({i < 400 ? 0 : 1})}}));
    }
    data = scratch.write("pictures", framed(records));
  }

  Scratch scratch;
  Path victim = scratch.write("victim", "mine");
  Path data = scratch.write("data", framed({example({{"text", strings({victim})}, {"x", floats({1, 2, 3, 4})}})}));
  const std::vector<std::string> noTensorFlow{"RECORDSCOPE_LIBTENSORFLOW=/absent/libtensorflow.so"};
};

TEST_F(Guards, FindsWritesInFunctionsBranchesAndLoading) {
  const Model model = Model::open(fixture("models/effects")).value();
  const auto writesOf = [&](const char* signature) { return model.signature(signature).value().effects.writes; };
  EXPECT_THAT(writesOf("writes"), ElementsAre("WriteFile"));
  EXPECT_THAT(writesOf("writes_in_branch"), ElementsAre("WriteFile"));
  EXPECT_THAT(writesOf("prints_to_file"), ElementsAre("PrintV2"));
  EXPECT_THAT(writesOf("caches_in_file"), ElementsAre(HasSubstr("CacheDataset")));
  for (const char* harmless : {"prints", "caches", "counts_calls"})
    EXPECT_THAT(writesOf(harmless), IsEmpty()) << harmless;

  const Model eager = Model::open(fixture("models/writes_on_load")).value();
  EXPECT_THAT(eager.signature().value().effects.writes, ElementsAre("WriteFile"));
  Predictor predictor;
  EXPECT_THAT(predictor.load(eager).error().message, HasSubstr("`WriteFile`"));
  EXPECT_FALSE(predictor.workerProcessId());
}

TEST_F(Guards, AModelThatWritesIsNamedAndRunsOnlyIfAllowed) {
  EXPECT_THAT(runProgram({"model", fixture("models/effects")}).out,
              HasSubstr("Writes or deletes files, with the op `WriteFile`"));
  EXPECT_THAT(run("check", "effects", {"--signature", "writes", "--json"}).out, HasSubstr(R"("rule":"writes-files")"));
  for (const Outcome& refused :
       {run("predict", "effects", {"--signature", "writes"}),
        run("evaluate", "effects", {"--signature", "writes", "--label", "x"}),
        runProgram({"predict", "--model", fixture("models/effects"), "--signature", "writes", "--text", victim})}) {
    EXPECT_EQ(refused.status, 2);
    EXPECT_THAT(refused.err, AllOf(HasSubstr("WriteFile"), HasSubstr("--allow-writes")));
  }
  EXPECT_EQ(readFile(victim, 100), "mine");
  EXPECT_EQ(run("predict", "effects", {"--signature", "writes", "--allow-writes"}).status, 0);
  EXPECT_EQ(readFile(victim, 100), "written");
}

TEST_F(Guards, FetchingTheSaversTensorIsAWriteToo) {
  const Model model = Model::open(fixture("models/text_checkpoint")).value();
  EXPECT_THAT(model.signature().value().effects.writes, IsEmpty());
  EXPECT_THAT(model.narrowed("", std::vector<std::string>{"save/control_dependency"}).value().effects.writes,
              ElementsAre("SaveV2"));
}

TEST_F(Guards, AModelThatWasReplacedSinceItWasReadIsNotLoaded) {
  copy(fixture("models/lookup"), scratch / "model");
  const Model model = Model::open(scratch / "model").value();
  copy_file(fixture("models/writes_on_load/saved_model.pb"), model.file,
            std::filesystem::copy_options::overwrite_existing);
  last_write_time(model.file, model.modified + std::chrono::seconds(1));
  EXPECT_THAT(Predictor().load(model).error().message, HasSubstr("has changed"));
}

TEST_F(Guards, AMissingOpIsAFindingOrElseNotJudged) {
  const std::vector<std::string> options{"--only-spec", "--json"};
  EXPECT_THAT(run("check", "unknown_op", options).out,
              AllOf(HasSubstr(R"("rule":"missing-op")"), HasSubstr("CustomSigmoid")));
  EXPECT_THAT(run("check", "unknown_op", options, noTensorFlow).out,
              AllOf(Not(HasSubstr("missing-op")), HasSubstr("whether the model loads")));
  EXPECT_THAT(run("check", "effects", {"--signature", "python", "--json"}, noTensorFlow).out,
              HasSubstr(R"("rule":"missing-op")"));
  for (const auto& environment : {noTensorFlow, std::vector<std::string>()})
    EXPECT_THAT(run("check", "scores", {"--signature", "softmax", "--only-spec", "--json"}, environment).out,
                HasSubstr(R"("findings":[])"));
}

TEST_F(Guards, TheStandardOpsAreTensorFlows) {
  EXPECT_TRUE(std::ranges::is_sorted(standardOps()));
  const MissingOps missing = missingOps(standardOps(), {});
  EXPECT_EQ(missing.whyUnknown, std::nullopt);
  // Builds differ in a few ops for special hardware.
  EXPECT_LT(missing.ops.size(), standardOps().size() / 10);
}

TEST_F(Guards, PredictNeedsThePixelRangeUnlessTheGraphScales) {
  storePictures();
  const Outcome open = run("predict", "scores", {"--signature", "unscaled"});
  EXPECT_EQ(open.status, 2);
  EXPECT_THAT(open.err, AllOf(HasSubstr("`pixels`"), HasSubstr("--pixel-range")));
  const Outcome scaled = run("predict", "scores", {"--signature", "scaled", "--records", "20", "--json"});
  EXPECT_THAT(scaled.out, HasSubstr("[0.9995"));
  EXPECT_THAT(
      run("predict", "scores", {"--signature", "unscaled", "--records", "20", "--json", "--pixel-range", "0,1"}).out,
      HasSubstr("[0.9995"));
}

TEST_F(Guards, EvaluateFindsThePixelRangeFromAllOverSortedData) {
  storePictures();
  // On the bright pictures alone, 0 to 255 would do as well.
  for (const char* records : {"20-819", "420-819"}) {
    EXPECT_THAT(
        run("evaluate", "scores", {"--signature", "unscaled", "--label", "label", "--records", records, "--json"}).out,
        AllOf(HasSubstr(R"("accuracy":1.0)"), HasSubstr(R"("pixel_range":[0.0,1.0])")));
  }
}

TEST_F(Guards, ACheckpointsExportCarriesItsVocabulary) {
  const Path run = scratch / "run";
  copy(fixture("models/vocabulary"), run);
  const auto exported = [&](const char* name) {
    return runProgram({"model", run, "--fetch", "score", "--export", scratch / name});
  };
  EXPECT_THAT(runProgram({"predict", "--model", run, "--fetch", "score", "--text", "birch"}).out,
              HasSubstr("score: 2"));
  ASSERT_EQ(exported("served").status, 0);

  remove(run / "words.txt");
  EXPECT_THAT(runProgram({"predict", "--model", scratch / "served", "--text", "cedar"}).out, HasSubstr("score: 3"));
  const Outcome refused = exported("again");
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err, HasSubstr("`trainer/words.txt`, which is neither there nor beside the checkpoint"));
  EXPECT_FALSE(exists(scratch / "again"));
}

TEST_F(Guards, PredictionsNeverReplaceAFileOfTheModel) {
  copy(fixture("models/scores"), scratch / "model", std::filesystem::copy_options::recursive);
  const Path asset = scratch.write("model/assets/classes.csv", "mine");
  const Outcome outcome =
      runProgram({"predict", data, "--model", scratch / "model", "--signature", "softmax", "-o", asset});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_EQ(readFile(asset, 100), "mine");
}

}  // namespace
}  // namespace rs::test
