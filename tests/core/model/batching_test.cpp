#include <random>

#include <gmock/gmock.h>

#include "core/dataset/open.h"
#include "core/dataset/record_reader.h"
#include "core/media/infer/sampling.h"
#include "core/model/run/batch_runner.h"
#include "core/model/run/predictor.h"
#include "tests/support/builders.h"
#include "tests/support/scratch.h"

namespace rs::test {
namespace {

constexpr std::size_t kBatchedRecords = 300;

/// Lists of several lengths, and one value late in the file that is far larger than the rest.
std::vector<std::string> variedRecords() {
  std::mt19937 random(1);
  std::normal_distribution<float> normal;
  std::vector<std::string> records;
  for (std::size_t i = 0; i < kBatchedRecords; ++i) {
    std::vector<std::int64_t> ids(i < 20 ? 1 : random() % 3);
    std::ranges::generate(ids, [&] { return random() % 10; });
    records.push_back(
        example({{"x", floats({normal(random), normal(random), normal(random), i == 250 ? 9000 : normal(random)})},
                 {"ids", ints(ids)},
                 {"text", strings({i % 7 == 0 ? "a b c" : "a"})}}));
  }
  return records;
}

class Batching : public testing::Test {
 protected:
  void plan(const std::string& model, const RunChoices& choices) {
    if (request.model.folder.filename() != model) request.model = Model::open(fixture("models") / model).value();
    request.plan = planRun(request.model, choices, *dataset, inferReadings(*dataset)).value();
    request.records = dataset->allRecords();
  }

  /// Also counts the calls that it takes.
  std::vector<Prediction> predictAll() {
    std::vector<Prediction> all;
    const std::uint64_t before = predictor.calls();
    EXPECT_TRUE(
        predictor.run(*dataset, request, [&](auto batch) { std::ranges::move(batch, std::back_inserter(all)); }));
    calls = predictor.calls() - before;
    return all;
  }

  void expectAsAlone(const std::vector<Prediction>& predictions) {
    ASSERT_EQ(predictions.size(), records.size());
    for (const Prediction& prediction : predictions) {
      const Prediction alone = predictor.runOne(request.model, request.plan, records[prediction.record]).value();
      ASSERT_EQ(alone.error, std::nullopt);
      ASSERT_TRUE(sameOutputs(prediction.outputs, alone.outputs)) << "record " << prediction.record;
    }
  }

  Scratch scratch;
  std::vector<std::string> records = variedRecords();
  DatasetPtr dataset = openDataset(std::vector{scratch.write("data", framed(records)).string()}).value();
  PredictionRequest request;
  Predictor predictor;
  std::uint64_t calls = 0;
};

TEST_F(Batching, GraphsThatKeepRecordsApartShareCalls) {
  for (const auto& [model, signature] : {std::pair("batches", "dense"),
                                         {"batches", "mapped"},
                                         {"batches", "padded"},
                                         {"batches", "ragged"},
                                         {"batches", "embedded"},
                                         {"networks", "conv"},
                                         {"networks", "lstm"},
                                         {"networks", "attention"}}) {
    SCOPED_TRACE(signature);
    plan(model, {signature});
    EXPECT_EQ(request.plan.whyAlone(), "");
    expectAsAlone(predictAll());
    EXPECT_LT(calls, 40);
  }
}

TEST_F(Batching, AnyOtherGraphRunsEachRecordAlone) {
  for (const auto& [signature, obstacle] : {std::pair("centred", "Mean"),
                                            {"clipped", "Max"},
                                            {"checked_in_sum", "Sum"},
                                            {"rolled", "Roll"},
                                            {"running", "StatelessWhile"},
                                            {"counted", "Cast"},
                                            {"numbered", "Range"},
                                            {"transposed", "Reshape"},
                                            {"softmax_down", "Softmax"},
                                            {"words", "StringSplitV2"}}) {
    SCOPED_TRACE(signature);
    plan("batches", {signature});
    EXPECT_EQ(request.plan.safety.obstacle, obstacle);
    expectAsAlone(predictAll());
    EXPECT_EQ(calls, kBatchedRecords);
  }
}

TEST_F(Batching, RowsThatMakeUpForEachOtherStayWithTheirRecords) {
  plan("batches", {"values"});
  EXPECT_THAT(request.plan.safety.equalLengths, testing::ElementsAre("ids"));
  expectAsAlone(predictAll());
}

TEST_F(Batching, SpotChecksCatchAGraphThatWasWronglyTrusted) {
  plan("batches", {"centred"});
  request.plan.safety = {};
  expectAsAlone(predictAll());
  EXPECT_GT(calls, kBatchedRecords);
}

TEST_F(Batching, ALateSpotCheckThatFailsEndsTheRun) {
  // Batches are harmless until the large values begin.
  records.assign(20, example({{"x", floats({1, 1, 1, 1})}}));
  for (int i = 0; i < 200; ++i) records.push_back(example({{"x", floats({1, 1, 1, i == 50 ? 9000.0F : 1})}}));
  dataset = openDataset(std::vector{scratch.write("late", framed(records)).string()}).value();
  plan("batches", {"clipped"});
  request.plan.safety = {};
  const Status ran = predictor.run(*dataset, request, [](const auto&) {});
  ASSERT_FALSE(ran);
  EXPECT_EQ(ran.error().remedy, Remedy::RunAlone);
  plan("batches", {.signature = "clipped", .batch = 1});
  expectAsAlone(predictAll());
}

TEST_F(Batching, AModelThatChangesItsVariablesStartsAfreshForEachRecord) {
  plan("effects", {"counts_calls"});
  request.records = RecordSet({0, 20});
  for (const Prediction& prediction : predictAll()) {
    const double x = Example(records[prediction.record]).find("x")->toArray().number(0);
    EXPECT_NEAR(prediction.outputs.at(0).value.number(0), x + 1, 1e-6);
  }
}

TEST_F(Batching, DigitsThatAreDecodedInALoopGoInLargeCalls) {
  const DatasetPtr sample = openDataset(std::vector{bundledFile("sample/digits.tfrecord").string()}).value();
  const std::vector<std::string> digits = firstPayloads(*sample, 10);
  records.clear();
  for (int i = 0; i < 2000; ++i) records.insert(records.end(), digits.begin(), digits.end());
  dataset = openDataset(std::vector{scratch.write("digits", framed(records)).string()}).value();
  plan("digits_tensor", {});
  EXPECT_EQ(predictAll().back().error, std::nullopt);
  EXPECT_LT(calls, records.size() / 150);
}

TEST_F(Batching, ModelsOfEitherVersionOfTensorFlowAreUnderstood) {
  for (const char* model : {"digits_raw", "series_batch", "vocab_table"}) {
    plan(model, {});
    EXPECT_EQ(request.plan.safety.obstacle, "") << model;
  }
  plan("text_checkpoint", {.fetches = {"Softmax"}, .constants = {{"keep_prob", "1.0"}}});
  EXPECT_EQ(request.plan.safety.obstacle, "");
}

TEST(SameOutputs, AllowsOnlyForRounding) {
  const auto outputs = [](const char* json) {
    return std::vector{NamedArray{"y", arrayFromJson(json, DType::Float32).value()}};
  };
  EXPECT_TRUE(sameOutputs(outputs("[0.9,100]"), outputs("[0.900001,100.00001]")));
  EXPECT_FALSE(sameOutputs(outputs("[0.9,0.1]"), outputs("[0.901,0.099]")));
  EXPECT_FALSE(sameOutputs(outputs("[0.9]"), outputs("[0.9,0]")));
}

}  // namespace
}  // namespace rs::test
