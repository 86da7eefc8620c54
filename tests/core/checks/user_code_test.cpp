// The user's own function, in a real Python with real TensorFlow.
#include <future>

#include "core/checks/user_code/function_run.h"
#include "tests/core/checks/analyzing.h"
#include "tests/support/waiting.h"

namespace rs::test {
namespace {

using testing::HasSubstr;

class UserCode : public AnalysisTest {
 protected:
  /// `body` has the record's `n`, which is its number, and starts on line 7.
  std::shared_ptr<UserFunction> functionOf(const std::string& body, int timeout = 60) {
    const Path file = scratch.write("code/parser.py", R"(import os, time
import tensorflow as tf

def prepare(record):
    print("tracing")
    n = tf.io.parse_single_example(record, {"n": tf.io.FixedLenFeature([], tf.int64)})["n"]
)" + body);
    return std::make_shared<UserFunction>(
        FunctionChoice{file, "prepare", tensorFlowPython(), std::chrono::seconds(timeout)});
  }

  Result<FunctionRun> run(const std::shared_ptr<UserFunction>& function, int count = 600, std::size_t batch = 0,
                          const std::stop_token& stop = {}) {
    const Path path = write(count, [](int record) { return Features{{"n", ints({record})}}; });
    return runWholeCheck({.data = {.names = {path}}, .runsRules = false, .function = function, .batch = batch}, {stop})
        .map([](const CheckOutcome& outcome) { return *outcome.functionRun; });
  }
};

TEST_F(UserCode, FailuresAreGroupedByCauseWithTheirLines) {
  const auto function = functionOf(R"(    picked = tf.gather([1.0, 2.0], tf.where(n % 200 == 7, n, 0))
    number = tf.strings.to_number(tf.where(n == 300, "many", "0"))
    ratio = number / tf.cast(n - 9, tf.float32)
    return {"picked": picked, "ratio": ratio, "ones": tf.ones([tf.where(n == 500, 3, 2), 5])}
)");
  const FunctionRun ran = run(function, 600, 8).value();
  ASSERT_EQ(ran.findings.size(), 4);
  EXPECT_EQ(recordsOf(ran.findings[0]), (Numbers{7, 207, 407}));
  EXPECT_THAT(ran.findings[0].message, testing::AllOf(HasSubstr("line 7 of parser.py"), HasSubstr("is not in [0, 2)")));
  EXPECT_EQ(recordsOf(ran.findings[1]), Numbers{300});
  EXPECT_THAT(ran.findings[1].message, HasSubstr("line 8 of parser.py"));
  EXPECT_EQ(recordsOf(ran.findings[2]), Numbers{500});
  EXPECT_THAT(ran.findings[2].message, HasSubstr("`ones`"));
  EXPECT_EQ(recordsOf(findingOf(ran.findings, Rule::NotFinite)), Numbers{9});
  EXPECT_THAT(ran.printed, HasSubstr("tracing"));

  const FunctionResult result = function->call(example({{"n", ints({500})}}), {}).value();
  EXPECT_EQ(std::ranges::find(result.outputs, "ones", &FunctionOutput::name)->value.shape, (Shape{3, 5}));
  EXPECT_EQ(function->call(example({{"n", ints({300})}}), {}).value().failure->line, 8);
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(scratch / "code"), {}), 1);
}

TEST_F(UserCode, ADatasetThatItReturnsIsRead) {
  const FunctionRun ran =
      run(functionOf(
              "    return tf.data.Dataset.range(2).map(lambda i: tf.gather([1], i * tf.cast(n == 5, tf.int64)))\n"),
          20)
          .value();
  ASSERT_EQ(ran.findings.size(), 1);
  EXPECT_EQ(recordsOf(ran.findings[0]), Numbers{5}) << ran.findings[0].message;
}

TEST_F(UserCode, WhenEveryRecordFailsItEndsAndSaysWhatWasNotRun) {
  const FunctionRun ran = run(functionOf("    return tf.gather([1], n + 1)\n"), 100'000).value();
  EXPECT_LT(ran.records, 10'000);
  EXPECT_EQ(ran.failed, ran.records);
  EXPECT_THAT(findingOf(ran.findings, Rule::NotJudged).message, HasSubstr(grouped(100'000 - ran.records)));
}

TEST_F(UserCode, ACrashNamesItsRecord) {
  const auto function =
      functionOf("    return tf.numpy_function(lambda n: os.abort() if n == 41 else n, [n], n.dtype)\n");
  EXPECT_THAT(run(function).error().message, testing::AllOf(HasSubstr("record 41"), HasSubstr("crashed")));
}

TEST_F(UserCode, AHangNamesItsRecord) {
  const auto function =
      functionOf("    return tf.numpy_function(lambda n: time.sleep(999) if n == 41 else n, [n], n.dtype)\n", 6);
  const Error error = run(function).error();
  EXPECT_THAT(error.message, testing::AllOf(HasSubstr("record 41"), HasSubstr("no progress for 6 seconds")));
  EXPECT_EQ(error.remedy, Remedy::WaitLonger);
}

TEST_F(UserCode, CancellingKillsPython) {
  const Path started = scratch / "pid";
  const auto function = std::make_shared<UserFunction>(FunctionChoice{
      scratch.write("slow.py", fmt::format("import os, time\nos.symlink(str(os.getpid()), '{}')\ntime.sleep(999)",
                                           started.string())),
      "prepare", tensorFlowPython()});
  std::stop_source stop;
  auto running = std::async(std::launch::async, [&] { return run(function, 1, 0, stop.get_token()); });
  waitUntil([&] { return is_symlink(started); });
  stop.request_stop();
  EXPECT_FALSE(running.get());
  EXPECT_FALSE(exists("/proc" / read_symlink(started)));
}

TEST_F(UserCode, CodeThatCannotBeTracedIsAFindingWithItsLine) {
  const FunctionRun ran = run(functionOf("    return n.numpy()\n")).value();
  EXPECT_EQ(ran.records, 0);
  EXPECT_THAT(ran.findings.at(0).message, testing::AllOf(HasSubstr("line 7"), HasSubstr("no attribute 'numpy'")));
}

TEST_F(UserCode, WhatCannotStartSaysWhy) {
  const auto failureOf = [&](const std::string& source, const std::string& python) {
    return UserFunction({scratch.write("my code.py", source), "prepare", python}).start({}).error();
  };
  EXPECT_THAT(failureOf("x = (\n", tensorFlowPython()).message, HasSubstr("SyntaxError"));
  EXPECT_THAT(failureOf("\xEF\xBB\xBF"
                        "def parse(r):\r\n    pass\r\n",
                        tensorFlowPython())
                  .message,
              HasSubstr("no function `prepare`; it has parse"));
  EXPECT_EQ(failureOf("", scratch / "no-python").remedy, Remedy::ChoosePython);
  const Path bare = scratch.write("bare", fmt::format("#!/bin/sh\nexec '{}' -S \"$@\"\n", tensorFlowPython()));
  permissions(bare, std::filesystem::perms::owner_all);
  EXPECT_THAT(failureOf("", bare).message, HasSubstr("has no TensorFlow"));
}

TEST_F(UserCode, ListsFunctionsWithNothingRun) {
  const Path file =
      scratch.write("a.py", "raise SystemExit\ndef helper(): pass\ndef read(r):\n  tf.io.parse_example(r)\n");
  EXPECT_THAT(functionsIn(file).value(), testing::ElementsAre("read", "helper"));
}

}  // namespace
}  // namespace rs::test
