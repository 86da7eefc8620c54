#include <fstream>

#include "core/storage/remote/block_cache.h"
#include "core/storage/remote/staging.h"
#include "tests/storage/remote_test.h"

namespace rs::test {
namespace {

class Cache : public RemoteTest {
 protected:
  Cache() {
    files.write("model/variables/data", content);
    files.write("model/empty", "");
    serve({{"extra", {{"large", 40'000'000}}}});
  }

  /// The bytes that a new view fetches for one read.
  std::uint64_t costOfReading() {
    renew();
    server->take();
    EXPECT_TRUE(must(read("gs://data/model/variables/data")) == content);
    return server->take().sent;
  }

  const std::string content = noise(1'000'000);
};

TEST_F(Cache, MakesASecondLookFreeUntilTheVersionChanges) {
  EXPECT_EQ(costOfReading(), content.size());
  EXPECT_EQ(costOfReading(), 0);
  EXPECT_EQ(std::filesystem::status(downloadCacheUsage().folder).permissions(), std::filesystem::perms::owner_all);
  server->take({{"fault", "replaced"}});
  EXPECT_EQ(costOfReading(), content.size());
  EXPECT_GE(downloadCacheUsage().bytes, 2 * content.size());
  EXPECT_TRUE(clearDownloadCache());
  EXPECT_EQ(downloadCacheUsage().bytes, 0);
}

TEST_F(Cache, ASpoiltBlockIsOnlyAMiss) {
  costOfReading();
  for (const auto& entry : std::filesystem::recursive_directory_iterator(downloadCacheFolder())) {
    if (!entry.is_regular_file()) continue;
    std::fstream(entry.path()).seekp(100) << "spoilt";
    resize_file(entry.path(), entry.file_size() - 1);
  }
  EXPECT_EQ(costOfReading(), content.size() - 2 * kBlockSize);
  EXPECT_EQ(costOfReading(), 0);
}

TEST_F(Cache, StaysWithinItsCapacity) {
  set("RECORDSCOPE_CACHE_MB", "10");
  renew();
  must(read("gs://data/large"));
  EXPECT_EQ(downloadCacheCapacity(), 10 << 20);
  EXPECT_THAT(downloadCacheUsage().bytes, AllOf(testing::Gt(4 << 20), testing::Le(10 << 20)));
}

TEST_F(Cache, MemoryServesWhereTheDiskCannot) {
  set("XDG_CACHE_HOME", home.write("file", ""));
  EXPECT_EQ(costOfReading(), content.size());
  must(read("gs://data/model/variables/data"));
  EXPECT_EQ(server->take().requests, 0);
}

TEST_F(Cache, StagesFilesOnceAndKeepsThemWhileInUse) {
  set("RECORDSCOPE_CACHE_MB", "0");
  const std::vector<Path> model{"gs://data/model/variables/data", "gs://data/model/empty"};
  double progress = 0;
  const auto stage = [&](const Path& folder) {
    return stageFiles(*makeRemoteFileSystem(), folder, model, {}, [&](double share) { progress = share; });
  };
  const Path staged = must(stage("gs://data/model"));
  EXPECT_EQ(progress, 1);
  EXPECT_TRUE(clearDownloadCache());
  EXPECT_TRUE(must(readFile(staged / "variables/data", UINT64_MAX)) == content);
  EXPECT_TRUE(exists(staged / "empty"));
  EXPECT_GE(downloadCacheUsage().bytes, content.size());
  EXPECT_EQ(must(stage("gs://data/model/")), staged);
  EXPECT_EQ(server->take({{"fault", "replaced"}}).sent, content.size());
  EXPECT_NE(must(stage("gs://data/model")), staged);
  EXPECT_THAT(errorOf(stage("gs://data/model/variables")).message, HasSubstr("is not in"));
}

}  // namespace
}  // namespace rs::test
