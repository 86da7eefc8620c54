#include <gmock/gmock.h>

#include "core/model/run/library.h"
#include "tests/support/builders.h"
#include "tests/support/scratch.h"

namespace rs::test {
namespace {

using testing::HasSubstr;

class PredictCommand : public testing::Test {
 protected:
  Outcome predict(const std::vector<std::string>& options, const std::vector<std::string>& environment = {}) {
    std::vector<std::string> arguments{"predict", data, "--model", fixture("models/forms"), "--signature", "scalar"};
    arguments.insert(arguments.end(), options.begin(), options.end());
    return runProgram(arguments, environment);
  }

  /// An environment in which no library is found, unless the system has one in /usr.
  std::vector<std::string> bare() const {
    return {"RECORDSCOPE_LIBTENSORFLOW=", "LD_LIBRARY_PATH=", "XDG_DATA_HOME=" + scratch.path().string(),
            "PYTHONPATH=" + (scratch / "site").string()};
  }

  Scratch scratch;
  Path data = scratch.write("data", framed({example({{"n", ints({21})}}), "\x1b[2J"}));
};

TEST_F(PredictCommand, PrintsJsonLinesAndNoneOfTensorFlowsChatter) {
  const Outcome outcome = predict({"--json", "--records", "0"});
  EXPECT_EQ(outcome.out, "{\"record\":0,\"outputs\":{\"twice\":42}}\n");
  EXPECT_EQ(outcome.err, "");
  EXPECT_EQ(outcome.status, 0);
}

TEST_F(PredictCommand, ARejectedRecordIsAFaultAndItsBytesAreEscaped) {
  const Outcome outcome = predict({});
  EXPECT_THAT(outcome.out, AllOf(HasSubstr("twice: 42"), HasSubstr("Could not parse"), Not(HasSubstr("\x1b"))));
  EXPECT_THAT(outcome.err, HasSubstr("1 of 2 records"));
  EXPECT_EQ(outcome.status, 1);
}

TEST_F(PredictCommand, AChosenLibraryThatIsAbsentOrForeignIsNamed) {
  const Outcome absent = predict({}, {"RECORDSCOPE_LIBTENSORFLOW=/absent/libtensorflow.so"});
  EXPECT_THAT(absent.err, HasSubstr("RECORDSCOPE_LIBTENSORFLOW names /absent/libtensorflow.so"));
  EXPECT_EQ(absent.status, 2);
  const Outcome foreign = predict({}, {"RECORDSCOPE_LIBTENSORFLOW=" + scratch.write("notes.so", "text").string()});
  EXPECT_THAT(foreign.err, AllOf(HasSubstr("cannot load"), HasSubstr("notes.so")));
  EXPECT_EQ(foreign.status, 2);
}

TEST_F(PredictCommand, SearchesOursThenTheSystemThenPython) {
  scratch.write("site/tensorflow/__init__.py", "raise SystemExit('imported')");
  std::vector<std::string> environment = bare();
  const Outcome none = predict({"--records", "0"}, environment);
  if (none.status == 0) GTEST_SKIP() << "this system has a TensorFlow of its own";
  EXPECT_THAT(none.err, HasSubstr("recordscope setup"));

  create_symlink(findTensorFlow().value(), scratch / "site/tensorflow/libtensorflow_cc.so.2");
  EXPECT_EQ(predict({"--records", "0"}, environment).status, 0);

  environment.push_back("LD_LIBRARY_PATH=" + scratch.write("system/libtensorflow.so", "").parent_path().string());
  EXPECT_THAT(predict({}, environment).err, HasSubstr("system/libtensorflow.so"));

  scratch.write("recordscope/conda/lib/libtensorflow.so.2", "");
  EXPECT_THAT(predict({}, environment).err, HasSubstr("conda/lib/libtensorflow.so.2"));

  scratch.write("recordscope/conda.unfinished", "");
  EXPECT_THAT(predict({}, environment).err, HasSubstr("system/libtensorflow.so"));
}

TEST_F(PredictCommand, SetUpTellsWhyMicromambaFailed) {
  // With no other tools, and offline, nothing can be installed.
  create_directory(scratch / "bin");
  for (const char* tool : {"micromamba", "realpath", "dirname", "grep", "mkdir", "touch", "rm"}) {
    const std::string link =
        fmt::format("tool=$(command -v {}) && ln -s \"$tool\" \"{}\"", tool, (scratch / "bin").string());
    if (std::system(link.c_str()) != 0) GTEST_SKIP() << "this system has no " << tool;
  }
  const std::string home = scratch.path().string();
  const Outcome outcome = runProgram({"setup"}, {"PATH=" + home + "/bin", "HOME=" + home, "XDG_DATA_HOME=" + home,
                                                 "MAMBA_ROOT_PREFIX=" + home + "/mamba", "MAMBA_OFFLINE=true"});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, testing::ContainsRegex("micromamba failed:.*libtensorflow"));
  EXPECT_TRUE(is_empty(scratch / "recordscope"));
}

}  // namespace
}  // namespace rs::test
