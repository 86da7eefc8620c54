#include <thread>

#include "tests/storage/remote_test.h"

namespace rs::test {
namespace {

class Reading : public RemoteTest {
 protected:
  /// Shards that repeat `seed`. With no cache on disk, a block that is dropped too soon shows in the counts.
  std::vector<PlannedRead> serveShards(int count, std::uint64_t seeds, Json options = Json::object()) {
    set("RECORDSCOPE_CACHE_MB", "0");
    files.write("seed", seed);
    options["huge"] = {{"file", "seed"}, {"name", "set/part"}, {"shards", count}, {"bytes", seeds * seed.size()}};
    serve(options);
    std::vector<PlannedRead> plan;
    for (const Path& path : must(remote->list("gs://data/set", {}))) plan.push_back({path, {0, seeds * seed.size()}});
    server->take();
    return plan;
  }

  [[nodiscard]] Status readSeeds(const PlannedRead& planned, std::uint64_t step = 1) const {
    const FilePtr file = must(remote->open(planned.path));
    std::string buffer(seed.size(), '\0');
    for (std::uint64_t at = planned.bytes.begin; at < planned.bytes.end; at += step * seed.size()) {
      if (Status done = file->read(at, buffer, {}); !done) return done;
      if (buffer != seed) return fail("wrong bytes at {}", at);
    }
    return {};
  }

  static void inThreads(std::size_t threads, std::size_t count, const std::function<void(std::size_t)>& work) {
    std::atomic<std::size_t> next = 0;
    std::vector<std::jthread> running;
    while (running.size() < threads) {
      running.emplace_back([&] {
        for (std::size_t i = next++; i < count; i = next++) work(i);
      });
    }
  }

  const std::string seed = noise(1'000'000);
};

TEST_F(Reading, FetchesOnlyTheBlocksThatItTouches) {
  const auto plan = serveShards(1, 5);
  EXPECT_EQ(must(read(plan[0].path, {kBlockSize + 5, kBlockSize + 9})), seed.substr(kBlockSize + 5, 4));
  EXPECT_EQ(server->take().sent, kBlockSize);
  EXPECT_TRUE(must(read(plan[0].path, {0, seed.size()})) == seed);
  const auto served = server->take();
  EXPECT_EQ(served.requests, 2);
  EXPECT_EQ(served.sent, 3 * kBlockSize);
}

TEST_F(Reading, ThreadsShareOneFetch) {
  const auto plan = serveShards(1, 1, {{"latency", 0.05}});
  const std::uint64_t before = fetchedBytes();
  inThreads(8, 8, [&](std::size_t) { EXPECT_TRUE(readSeeds(plan[0])); });
  EXPECT_EQ(server->take().requests, 1);
  EXPECT_EQ(fetchedBytes() - before, seed.size());
}

TEST_F(Reading, APassFetchesEachByteOnce) {
  const auto plan = serveShards(4, 50);
  for (const std::size_t threads : {1, 4}) {
    // While one thread waits for a core, the others may push its blocks out of memory. It then needs the disk.
    if (threads > 1) set("RECORDSCOPE_CACHE_MB", "4096");
    renew();
    must(remote->list("gs://data/set", {}));
    server->take();
    const auto ahead = remote->readAhead(plan);
    inThreads(threads, plan.size(), [&](std::size_t i) { EXPECT_TRUE(readSeeds(plan[i])); });
    const auto served = server->take();
    EXPECT_EQ(served.sent, 200'000'000);
    EXPECT_LT(served.requests, 80);
  }
}

TEST_F(Reading, ThreadsMayShareAFile) {
  const auto plan = serveShards(1, 160);
  const auto ahead = remote->readAhead(plan);
  inThreads(4, 80, [&](std::size_t i) {
    EXPECT_TRUE(readSeeds({plan[0].path, {2 * i * seed.size(), (2 * i + 2) * seed.size()}}));
  });
  EXPECT_LT(server->take().sent, 170'000'000);
}

TEST_F(Reading, RunsOnIntoLaterFilesWithinItsMemory) {
  const auto plan = serveShards(300, 1);
  const std::uint64_t before = fetchedBytes();
  auto ahead = remote->readAhead(plan);
  waitUntil([&] { return fetchedBytes() - before >= 60'000'000; });
  ahead.reset();
  EXPECT_LE(server->take().sent, 64 << 20);
}

TEST_F(Reading, TheHeadOfEachFileTakesOneRequest) {
  auto plan = serveShards(1024, 1000);
  for (PlannedRead& head : plan) head.bytes.end = kBlockSize;
  const auto ahead = remote->readAhead(plan);
  inThreads(16, plan.size(), [&](std::size_t i) { EXPECT_TRUE(read(plan[i].path, plan[i].bytes)); });
  EXPECT_EQ(server->take().requests, 1024);
}

TEST_F(Reading, ReadersMaySkipAndStopEarly) {
  const auto plan = serveShards(6, 1000);
  const auto ahead = remote->readAhead(plan);
  EXPECT_TRUE(readSeeds(plan[0], 200));
  for (const PlannedRead& planned : plan) EXPECT_TRUE(readSeeds({planned.path, {0, seed.size()}}));
  EXPECT_TRUE(readSeeds({plan[5].path, {0, 200 * seed.size()}}));
  const auto served = server->take();
  EXPECT_LT(served.sent, 600'000'000);
  EXPECT_LT(served.requests, 220);
}

TEST_F(Reading, AFlakyServiceLosesNothing) {
  const auto plan = serveShards(2, 20);
  server->take({{"fault", "flaky"}});
  const auto ahead = remote->readAhead(plan);
  for (const PlannedRead& planned : plan) EXPECT_TRUE(readSeeds(planned));
  EXPECT_EQ(server->take().sent, 40'000'000);
}

TEST_F(Reading, AllRangesGiveUpTogetherAndCanGoOnLater) {
  set("RECORDSCOPE_RETRY_SECONDS", "0.4");
  const auto plan = serveShards(1, 100, {{"fault", "down"}, {"after_mb", 5}});
  const auto ahead = remote->readAhead(plan);
  const Error error = errorOf(readSeeds(plan[0]));
  EXPECT_THAT(error.message, AllOf(HasSubstr(plan[0].path.string()), HasSubstr("503"), HasSubstr("try again")));
  EXPECT_EQ(error.remedy, Remedy::TryAgain);
  server->take({{"fault", ""}});
  EXPECT_TRUE(readSeeds(plan[0]));
}

// A measurement, for --gtest_also_run_disabled_tests.
TEST_F(Reading, DISABLED_Throughput) {
  const auto plan = serveShards(1, 905, {{"latency", 0.03}, {"rate_mb", 25}});
  set("RECORDSCOPE_CACHE_MB", "4096");
  for (const char* pass : {"cold", "cached"}) {
    renew();
    must(remote->stat(plan[0].path, {}));
    const auto start = std::chrono::steady_clock::now();
    const auto ahead = remote->readAhead(plan);
    EXPECT_TRUE(readSeeds(plan[0]));
    const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
    fmt::print("{}: {:.0f} MB/s, {} requests\n", pass, 905 / time.count(), server->take().requests);
  }
}

}  // namespace
}  // namespace rs::test
