// The window on a bucket, which a stand-in serves on loopback.
#include <QCompleter>
#include <QInputDialog>
#include <QLineEdit>
#include <QTableView>

#include "core/storage/remote/remote_file_system.h"
#include "tests/storage/remote_test.h"
#include "tests/ui/shell/tools_fixture.h"
#include "ui/document/settings.h"

namespace rs::test {
namespace {

class RemoteWindow : public ToolsTest {
 protected:
  /// Shards of `bytes` each, in which `id` runs from 0 to 39 over and over.
  void serve(int shards, std::uint64_t bytes) {
    std::vector<std::string> payloads;
    payloads.reserve(40);
    for (int id = 0; id < 40; ++id)
      payloads.push_back(example({{"id", ints({id})}, {"blob", strings({noise(50'000 + id)})}}));
    files.write("seed", framed(payloads));
    const Json huge{{"file", "seed"}, {"name", "huge/train"}, {"shards", shards}, {"bytes", bytes}};
    server.emplace("bucket.py", files.path(), Json{{"huge", huge}}.dump());
    qputenv("STORAGE_EMULATOR_HOST", server->url.c_str());
  }
  void TearDown() override {
    ToolsTest::TearDown();
    qunsetenv("STORAGE_EMULATOR_HOST");
  }

  void openAddress(const std::string& address) {
    QApplication::clipboard()->setText(QString::fromStdString(address));
    trigger("openAddress");
    find<QDialog>().accept();
    settle();
  }

  Scratch files;
  std::optional<ScriptServer> server;
};

TEST_F(RemoteWindow, ATerabyteIsOnlyLookedAt) {
  serve(1024, 1'000'000'000);
  openAddress("gs://data/huge/train@1024");
  EXPECT_EQ(cell(3, "id"), "3");
  EXPECT_THAT(status(), HasSubstr("About 20,000,000 records (an estimate)"));
  EXPECT_THAT(banner("extentBanner"), HasSubstr("Only what you look at"));
  EXPECT_EQ(workspace().analysis.outcome().profile, nullptr);
  EXPECT_LT(server->take().sent, 8'000'000);
  EXPECT_EQ(Settings().recentDatasets().at(0), DatasetNames{"gs://data/huge/train@1024"});

  workspace().browsing.goToRecord(205);
  settle();
  EXPECT_EQ(workspace().current.record()->label, "205");
  workspace().browsing.goToRecord(5'000'000);
  settle();
  EXPECT_THAT(banner("failureBanner"), HasSubstr("must be fetched"));

  workspace().browsing.narrowTo({"a later file", {700}});
  settle();
  workspace().browsing.choose(2);
  settle();
  EXPECT_EQ(workspace().current.record()->label, "700:2");
  EXPECT_EQ(cell(2, "id"), "2");
  EXPECT_LT(server->take().sent, 30'000'000);
}

TEST_F(RemoteWindow, TheHeadIsPartialAndReadingAllFetchesEachByteOnce) {
  qputenv("RECORDSCOPE_CACHE_MB", "0");
  serve(4, 30'000'000);
  openAddress("gs://data/huge");
  trigger("readHeads");
  find<QInputDialog>("headDialog").setIntValue(3);
  find<QInputDialog>("headDialog").accept();
  settle();
  EXPECT_EQ(workspace().analysis.outcome().profile->records, 12);
  EXPECT_THAT(status(), HasSubstr("partial: the first 3 records of each file"));
  EXPECT_THAT(banner("extentBanner"), HasSubstr("Partial"));

  server->take();
  trigger("readAll");
  settle();
  EXPECT_EQ(workspace().analysis.outcome().profile->records, 4 * 14 * 40);
  EXPECT_THAT(banner("extentBanner"), HasSubstr("do not fit the cache"));
  // With no cache, the samples and the rows on screen are fetched again.
  EXPECT_LT(server->take().sent, 170'000'000);
  qunsetenv("RECORDSCOPE_CACHE_MB");
}

TEST_F(RemoteWindow, AScanFetchesNothingUntilItsRecordsAreAskedFor) {
  serve(2, 3'000'000);
  const Path scan = scratch / "bucket.rscan";
  ASSERT_EQ(runProgram({"scan", "gs://data/huge", "-o", scan}, {"STORAGE_EMULATOR_HOST=" + server->url}).status, 0);
  server->take();
  open(scan);
  EXPECT_EQ(workspace().analysis.outcome().profile->records, 80);
  EXPECT_EQ(server->take().requests, 0);
  find<QTabWidget>("views").setCurrentIndex(0);
  settle();
  EXPECT_EQ(cell(3, "id"), "3");
}

TEST_F(RemoteWindow, AFailedLookIsToldAndKeepsWhatIsShown) {
  serve(4, 1'000'000'000);
  openAddress("gs://data/huge");
  server->take({{"fault", "denied"}});
  workspace().browsing.goToRecord(500);
  settle();
  EXPECT_THAT(banner("failureBanner"), HasSubstr("403"));
  EXPECT_EQ(cell(3, "id"), "3");
  EXPECT_TRUE(workspace().findings.all().empty());
}

TEST_F(RemoteWindow, ClosingDoesNotWaitForASilentServer) {
  serve(4, 1'000'000'000);
  server->take({{"fault", "silent"}});
  workspace().document.open({"gs://data/huge"});
  EXPECT_TRUE(eventually([&] { return server->take().requests > 0; }));
  restart();
  EXPECT_EQ(server->take().requests, 0);
}

TEST_F(RemoteWindow, AnAddressIsCompletedAndASecretIsNotRemembered) {
  serve(2, 3'000'000);
  QApplication::clipboard()->clear();
  trigger("openAddress");
  auto& box = find<QLineEdit>("address");
  QTest::keyClicks(&box, "gs://data/h");
  EXPECT_TRUE(eventually([&] { return box.completer()->currentCompletion() == "gs://data/huge/"; }));
  box.completer()->popup()->hide();
  box.setText(QString::fromStdString(server->url + "/data/seed?Signature=s3cret"));
  find<QDialog>().accept();
  settle();
  EXPECT_THAT(status(), HasSubstr("40 records"));
  EXPECT_TRUE(Settings().recentDatasets().empty());
  EXPECT_FALSE(window->windowTitle().contains("s3cret"));
}

}  // namespace
}  // namespace rs::test
