#include "core/model/run/worker.h"

#include <array>
#include <csignal>
#include <thread>

#include <gmock/gmock.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/support/scratch.h"
#include "tests/support/waiting.h"

namespace rs::test {
namespace {

using testing::HasSubstr;

Array floatPair(float first, float second) {
  Array array{.dtype = DType::Float32, .shape = {1, 2}};
  appendRaw(array.data, first);
  appendRaw(array.data, second);
  return array;
}

class LoadedWorker : public testing::Test {
 protected:
  void SetUp() override {
    const Status loaded = worker.load(model, {});
    ASSERT_TRUE(loaded) << loaded.error().message;
  }

  void expectWorking() {
    ASSERT_TRUE(worker.load(model, {}));
    EXPECT_EQ(worker.run({&addOne, 1}, {}).value().values, std::vector{floatPair(2, 3.5)});
  }

  Model model = Model::open(fixture("models/forms")).value();
  Signature signature = model.signature("add_one").value();
  protocol::Run addOne{.feeds = {{signature.inputs[0].tensor, floatPair(1, 2.5)}},
                       .fetches = {signature.outputs[0].tensor}};
  Worker worker;
};

TEST_F(LoadedWorker, SurvivesRequestsThatWouldCrashTensorFlow) {
  const auto id = worker.processId();
  const auto refusal = [&](const protocol::Run& call) { return worker.run({&call, 1}, {}).value().message; };
  EXPECT_THAT(refusal({.fetches = {"absent:0"}}), HasSubstr("no operation named absent"));
  EXPECT_THAT(refusal({.targets = {"absent"}}), HasSubstr("no operation named absent"));
  EXPECT_THAT(refusal({.fetches = {"add_one_x:7"}}), HasSubstr("no tensor named add_one_x:7"));
  protocol::Run undersized = addOne;
  undersized.feeds[0].value.shape = {100, 2};
  EXPECT_THAT(refusal(undersized), HasSubstr("do not fill their shape"));
  expectWorking();
  EXPECT_EQ(worker.processId(), id);
}

TEST_F(LoadedWorker, NamesTheCauseOfItsEndAndRestarts) {
  kill(*worker.processId(), SIGKILL);
  EXPECT_THAT(worker.run({&addOne, 1}, {}).error().message, HasSubstr("was killed"));
  expectWorking();
  kill(*worker.processId(), SIGUSR1);
  EXPECT_THAT(worker.run({&addOne, 1}, {}).error().message, HasSubstr("crashed (User defined signal 1)"));
  expectWorking();
}

TEST_F(LoadedWorker, RestartsUnnoticedIfItDiedWhileIdle) {
  kill(*worker.processId(), SIGKILL);
  while (worker.processId()) std::this_thread::yield();
  expectWorking();
}

TEST_F(LoadedWorker, IsCancelledWhenItHangs) {
  const int id = *worker.processId();
  kill(id, SIGSTOP);
  const std::stop_source stop;
  const std::jthread canceller([source = stop]() mutable {
    waitUntil(workerHasUnreadRequest);
    source.request_stop();
  });
  EXPECT_EQ(worker.run({&addOne, 1}, stop.get_token()).error().message, "cancelled");
  EXPECT_EQ(kill(id, 0), -1);
  expectWorking();
}

TEST(Worker, OutlivesTheThreadThatStartedIt) {
  const Model model = Model::open(fixture("models/forms")).value();
  Worker worker;
  std::optional<int> id;
  std::jthread([&] { id = worker.load(model, {}) ? worker.processId() : std::nullopt; }).join();
  ASSERT_TRUE(id);
  EXPECT_TRUE(worker.run(std::array{protocol::Run{.targets = {"NoOp"}}}, {}));
  EXPECT_EQ(worker.processId(), id);
}

TEST(Worker, EndsWhenItsParentIsKilled) {
  // The orphan becomes our child, so we can wait for it.
  ASSERT_EQ(prctl(PR_SET_CHILD_SUBREAPER, 1), 0);
  std::array<int, 2> report{};
  ASSERT_EQ(pipe(report.data()), 0);
  const int parent = fork();
  if (parent == 0) {
    Worker worker;
    const int id = worker.load(Model::open(fixture("models/forms")).value(), {}) ? *worker.processId() : 0;
    if (write(report[1], &id, sizeof id) < 0) _exit(1);
    raise(SIGKILL);
  }
  close(report[1]);
  int id = 0;
  ASSERT_EQ(read(report[0], &id, sizeof id), sizeof id);
  close(report[0]);
  ASSERT_GT(id, 0);
  EXPECT_EQ(waitpid(parent, nullptr, 0), parent);
  EXPECT_EQ(waitpid(id, nullptr, 0), id);
}

TEST(Worker, NamesAnUnknownOp) {
  Worker worker;
  EXPECT_THAT(worker.load(Model::open(fixture("models/unknown_op")).value(), {}).error().message,
              HasSubstr("uses the op CustomSigmoid,"));
  EXPECT_FALSE(worker.processId());
}

}  // namespace
}  // namespace rs::test
