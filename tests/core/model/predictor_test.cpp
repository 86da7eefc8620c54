#include "core/model/run/predictor.h"

#include <csignal>
#include <thread>

#include <gmock/gmock.h>

#include "core/dataset/open.h"
#include "core/dataset/record_reader.h"
#include "core/media/infer/sampling.h"
#include "tests/support/builders.h"
#include "tests/support/scratch.h"
#include "tests/support/waiting.h"

namespace rs::test {
namespace {

using testing::HasSubstr;

std::string numbered(std::int64_t n) {
  return example({{"n", ints({n})}});
}

std::vector<std::string> countingRecords(std::size_t count) {
  std::vector<std::string> records(count);
  std::ranges::generate(records, [n = 0]() mutable { return numbered(n++); });
  return records;
}

/// The named output as JSON, or the record's error.
std::string outputOf(const Prediction& prediction, std::string_view name) {
  if (prediction.error) return *prediction.error;
  JsonWriter json;
  for (const NamedArray& output : prediction.outputs) {
    if (output.name == name) writeValues(json, output.value);
  }
  return json.take();
}

class Predicting : public testing::Test {
 protected:
  void open(const Path& file) {
    dataset = openDataset(std::vector{file.string()}).value();
    request.records = dataset->allRecords();
  }

  void store(const std::vector<std::string>& records) { open(scratch.write("data", framed(records))); }

  Status run(const PredictionSink& sink, const std::stop_token& stop = {}) {
    return planRun(request.model, choices, *dataset, inferReadings(*dataset)).and_then([&](RunPlan plan) {
      request.plan = std::move(plan);
      return predictor.run(*dataset, request, sink, stop);
    });
  }

  std::vector<Prediction> predict(const std::string& signature = {}) {
    choices.signature = signature;
    std::vector<Prediction> all;
    const Status ran = run([&](std::vector<Prediction> batch) { std::ranges::move(batch, std::back_inserter(all)); });
    if (!ran) throw std::runtime_error(ran.error().message);
    EXPECT_EQ(all.size(), request.records.within({0, dataset->recordCount()}).size());
    return all;
  }

  std::string failure(const PredictionSink& sink = [](const auto&) {}, const std::stop_token& stop = {}) {
    const Status ran = run(sink, stop);
    return ran ? "no failure" : ran.error().message;
  }

  Scratch scratch;
  DatasetPtr dataset;
  PredictionRequest request{.model = Model::open(fixture("models/forms")).value()};
  RunChoices choices;
  Predictor predictor;
};

TEST_F(Predicting, BatchesAndKeepsRecordOrder) {
  store(countingRecords(3000));
  choices.fetches = {"twice", "words"};
  const auto predictions = predict();
  for (int n = 0; n < 3000; ++n) {
    ASSERT_EQ(predictions.at(n).record, n);
    ASSERT_EQ(outputOf(predictions[n], "twice"), std::to_string(2 * n));
    ASSERT_EQ(outputOf(predictions[n], "words"), fmt::format(R"(["{}","{}"])", n, -n));
  }
  EXPECT_LT(predictor.calls(), 40);
}

TEST_F(Predicting, LongRunsKeepCallsSmallAndEachRecordsOwnResult) {
  constexpr int kRecords = 30'000;
  constexpr int kBad = 28'000;
  auto records = countingRecords(kRecords);
  records[kBad] = example({{"other", ints({1})}});
  store(records);
  choices.fetches = {"twice"};
  const auto predictions = predict();
  for (int n = 0; n < kRecords; ++n) {
    ASSERT_EQ(predictions.at(n).error.has_value(), n == kBad);
    if (n == kBad) continue;
    ASSERT_EQ(outputOf(predictions[n], "twice"), std::to_string(2 * n));
  }
  EXPECT_THAT(predictor.calls(), testing::AllOf(testing::Ge(kRecords / 512), testing::Le(200)));
}

TEST_F(Predicting, AnOutputThatTellsTheBatchSizeIsOneUnlessBatchesAreAskedFor) {
  store(countingRecords(100));
  EXPECT_EQ(outputOf(predict().at(50), "batch"), "1");
  choices.batch = 30;
  const auto predictions = predict();
  for (int n = 0; n < 100; ++n) EXPECT_EQ(outputOf(predictions.at(n), "batch"), n < 90 ? "30" : "10");
}

TEST_F(Predicting, BatchesGrowOnlyWhileOutputsAreSmall) {
  const auto largestBatchWith = [&](std::int64_t outputValues) {
    store(std::vector(12'000, numbered(outputValues)));
    choices.signature = "repeated";
    std::size_t largest = 0;
    EXPECT_TRUE(run([&](const std::vector<Prediction>& batch) { largest = std::max(largest, batch.size()); }));
    return largest;
  };
  EXPECT_EQ(largestBatchWith(1), 2048);
  EXPECT_EQ(largestBatchWith(300), 1024);
}

TEST_F(Predicting, RunsOnlyTheChosenRecords) {
  store(countingRecords(100));
  request.records = RecordSet::parse("3,98-500").value();
  const auto predictions = predict();
  EXPECT_EQ(predictions.at(1).record, 98);
  EXPECT_EQ(outputOf(predictions.at(1), "twice"), "196");
}

TEST_F(Predicting, BadRecordsFailAloneInEveryFormOfInputWithOneLoad) {
  auto records = countingRecords(120);
  const std::vector bad{0, 60, 61, 119};
  for (const int n : bad) records[n] = example({{"other", ints({n})}});
  store(records);
  std::optional<int> worker;
  for (const char* form :
       {"serving_default", "column", "vector_of_one", "scalar", "any_rank_scalar", "any_rank_vector"}) {
    SCOPED_TRACE(form);
    const auto predictions = predict(form);
    for (int n = 0; n < 120; ++n) {
      if (std::ranges::count(bad, n) > 0) {
        ASSERT_THAT(predictions.at(n).error.value_or(""), testing::EndsWith("is required but could not be found."));
      } else {
        ASSERT_EQ(outputOf(predictions.at(n), "twice"), std::to_string(2 * n));
      }
    }
    if (!worker) worker = predictor.workerProcessId().value();
    EXPECT_EQ(predictor.workerProcessId(), worker);
  }
}

TEST_F(Predicting, AnErrorDoesNotQuoteAWholeRecord) {
  store({std::string(100'000, 'n')});
  EXPECT_THAT(predict().at(0).error.value(), AllOf(HasSubstr("Could not parse"), testing::SizeIs(testing::Lt(1100))));
}

TEST_F(Predicting, ADamagedRecordIsNotRun) {
  std::string file = framed(countingRecords(3));
  file[framed(countingRecords(2)).size() - 5] ^= 2;
  open(scratch.write("damaged", file));
  const auto predictions = predict();
  EXPECT_THAT(predictions.at(1).error.value_or(""), HasSubstr("checksum"));
  EXPECT_EQ(outputOf(predictions.at(2), "twice"), "4");
}

TEST_F(Predicting, AnOutputOverTheWholeBatchIsTakenOneRecordAtATime) {
  store(countingRecords(60));
  EXPECT_EQ(outputOf(predict("total").at(50), "total"), "50");
  EXPECT_EQ(outputOf(predict("sparse").at(50), "all/values"), "50");
}

TEST_F(Predicting, RowsThatOnlyAddUpToTheBatchAreNotSharedOut) {
  store({numbered(1), numbered(0), numbered(2)});
  const auto predictions = predict("repeated");
  EXPECT_EQ(outputOf(predictions.at(1), "copies"), "[]");
  EXPECT_EQ(outputOf(predictions.at(2), "copies"), "[2,2]");
}

TEST_F(Predicting, ExtraRowsInALaterBatchStayWithTheirRecord) {
  std::vector records(100, numbered(1));
  records[70] = numbered(3);
  store(records);
  const auto predictions = predict("repeated");
  EXPECT_EQ(outputOf(predictions.at(70), "copies"), "[3,3,3]");
  EXPECT_EQ(outputOf(predictions.at(71), "copies"), "1");
}

TEST_F(Predicting, NamesAnInputThatNoFeatureFits) {
  store(countingRecords(1));
  choices.signature = "add_one";
  EXPECT_EQ(failure(), "nothing is fed to input `x` (float32 ?×2): no feature has its name or fits it");
}

TEST_F(Predicting, AWorkerKilledMidRunFailsThatRunOnly) {
  store(countingRecords(500));
  predict();
  const int worker = predictor.workerProcessId().value();
  std::uint64_t next = 0;
  const auto killAtOnce = [&](const std::vector<Prediction>& batch) {
    if (next == 0) kill(worker, SIGKILL);
    for (const Prediction& prediction : batch) EXPECT_EQ(outputOf(prediction, "twice"), std::to_string(2 * next++));
  };
  EXPECT_THAT(failure(killAtOnce), HasSubstr("worker was killed"));
  EXPECT_LT(next, 500);
  EXPECT_EQ(outputOf(predict().at(499), "twice"), "998");
}

TEST_F(Predicting, AHungRunIsCancelled) {
  store(countingRecords(500));
  predict();
  kill(predictor.workerProcessId().value(), SIGSTOP);
  const std::stop_source stop;
  const std::jthread canceller([source = stop]() mutable {
    waitUntil(workerHasUnreadRequest);
    source.request_stop();
  });
  EXPECT_EQ(failure([](const auto&) { FAIL(); }, stop.get_token()), "cancelled");
}

TEST_F(Predicting, AModelWithoutItsVariablesFailsOnce) {
  open(bundledFile("sample/digits.tfrecord"));
  copy(bundledFile("sample/model/saved_model.pb"), scratch.path());
  request.model = Model::open(scratch.path()).value();
  EXPECT_THAT(failure(), AllOf(HasSubstr("the model cannot run"), HasSubstr("variable")));
}

TEST_F(Predicting, TheSampleModelReadsTheSampleDigits) {
  open(bundledFile("sample/digits.tfrecord"));
  request.model = Model::open(bundledFile("sample/model")).value();
  RecordReader reader(*dataset);
  std::vector<std::uint64_t> rejected;
  int right = 0;
  for (const Prediction& prediction : predict()) {
    if (prediction.record == 13) {
      EXPECT_EQ(prediction.error, "Cannot parse tensor from proto");
    }
    if (prediction.error) rejected.push_back(prediction.record);
    const Example stored(reader.read(prediction.record)->payload);
    if (outputOf(prediction, "classes") == std::to_string(*stored.find("label")->onlyInt())) ++right;
  }
  EXPECT_THAT(rejected, testing::ElementsAre(13, 41, 207, 316, 388));
  EXPECT_GT(right, 475);
}

}  // namespace
}  // namespace rs::test
