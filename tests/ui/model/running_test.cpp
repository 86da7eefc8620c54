#include <csignal>

#include <QtCore/qtestsupport_core.h>

#include "tests/support/waiting.h"
#include "tests/support/window/window_test.h"

namespace rs::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

class RunningInWindow : public WindowTest {
 protected:
  /// Returns the worker's process.
  int runSampleOnce() {
    trigger("openSample");
    settle();
    trigger("run");
    settle();
    return workspace().model.predictor().workerProcessId().value();
  }
};

TEST_F(RunningInWindow, GoesFromOpenToAPrediction) {
  trigger("open");
  answerFileDialog(bundledFile("sample/digits.tfrecord"));
  EXPECT_EQ(cell(0, "raw_image"), "tensor uint8 28×28");
  EXPECT_FALSE(find<QAction>("run").isEnabled());
  trigger("chooseModel");
  answerFileDialog(bundledFile("sample/model"));
  EXPECT_FALSE(workspace().model.predictor().workerProcessId()) << "choosing a model must not run it";

  clickLine(11);
  clickLine(13, Qt::ShiftModifier);
  trigger("run");
  settle();
  EXPECT_EQ(cell(11, "classes"), cell(11, "label"));
  EXPECT_THAT(cell(12, "probabilities"), StartsWith("top [" + cell(12, "label") + "] 0."));
  EXPECT_EQ(cell(13, "classes"), "rejected");
  EXPECT_EQ(cell(10, "classes"), "");
  EXPECT_THAT(status(), HasSubstr("model ran on 3 records  ·  1 rejected"));
}

TEST_F(RunningInWindow, NamesAFolderThatHoldsNoModel) {
  workspace().model.choose(scratch.path());
  settle();
  EXPECT_THAT(banner("failureBanner"), HasSubstr(scratch.path().string()));
  EXPECT_THAT(banner("failureBanner"), HasSubstr("saved_model.pb"));
}

TEST_F(RunningInWindow, CancelsAHungWorkerAndRunsAgain) {
  kill(runSampleOnce(), SIGSTOP);
  clickLine(1);
  trigger("run");
  QTest::mouseClick(&find<QPushButton>("cancel"), Qt::LeftButton);
  EXPECT_THAT(status(), HasSubstr("model ran on 0 of 1 record"));
  trigger("run");
  settle();
  EXPECT_EQ(cell(1, "classes"), cell(1, "label"));
}

TEST_F(RunningInWindow, TellsOfAWorkerThatDiesInARun) {
  const int worker = runSampleOnce();
  kill(worker, SIGSTOP);
  clickLine(1);
  trigger("run");
  ASSERT_TRUE(eventually(workerHasUnreadRequest));
  kill(worker, SIGKILL);
  settle();
  EXPECT_THAT(banner("failureBanner"), HasSubstr("killed"));
  EXPECT_TRUE(find<QAction>("run").isEnabled());
}

}  // namespace
}  // namespace rs::test
