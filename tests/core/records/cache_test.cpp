#include <chrono>
#include <csignal>
#include <future>
#include <thread>

#include <sys/resource.h>

#include "core/base/output.h"
#include "core/records/index_cache.h"
#include "core/records/indexer.h"
#include "tests/core/records/reading.h"
#include "tests/support/waiting.h"

namespace rs::test {
namespace {

namespace fs = std::filesystem;

class Cache : public ReaderTest {
 protected:
  FileIndex indexOf(const Path& name, Bytes content) {
    return indexFile(*localFileSystem()->open(scratch.write(name, content)).value(), {}).value();
  }
  /// A file that is large enough, and old enough, to be cached.
  Path settled(Bytes content) {
    Path path = scratch.write("settled", content);
    waitUntil([&] { return IndexCache::admits(localFileSystem()->versionOf(path).value()); });
    return path;
  }
  [[nodiscard]] std::vector<Path> entries() const { return {fs::directory_iterator(folder), {}}; }
  [[nodiscard]] Outcome info(const Path& path) const {
    return runProgram({"info", path}, {"XDG_CACHE_HOME=" + scratch.path().string()});
  }

  const Path folder = scratch / "recordscope/index";
  const IndexCache cache{folder};
  const std::string large = evenRecords(10'000);
};

TEST_F(Cache, AStoredIndexReadsTheSameRecordsAndDamage) {
  const Payloads payloads = Dice(1).payloads(1500, 8000, 0x01);
  const Path path = settled(gzipped(framed(payloads) + flipped(evenRecords(1), 50), 0) + "rubbish");
  const DatasetPtr fresh = opened(path);
  ASSERT_TRUE(IndexCache().load(localFileSystem()->versionOf(path).value(), 0));
  bool indexed = false;
  const DatasetPtr cached = opened(path, {.onProgress = [&](const DatasetPtr&) { indexed = true; }});
  EXPECT_FALSE(indexed);
  EXPECT_EQ(cached->shard(0).index.layout.marks, fresh->shard(0).index.layout.marks);
  EXPECT_EQ(cached->shard(0).index.stream.checkpoints.size(), 1);
  EXPECT_TRUE(RecordReader(*cached).read(1499).value().payload == payloads[1499]);
  EXPECT_EQ(containerFindings(*cached).size(), 2);
}

TEST_F(Cache, AnEditThatKeepsSizeAndTimeIsNotServedStale) {
  const Path path = settled(large);
  ASSERT_THAT(containerFindings(*opened(path)), IsEmpty());
  const auto time = fs::last_write_time(path);
  std::fstream(path, std::ios::in | std::ios::out | std::ios::binary).seekp(500'000) << "changed";
  fs::last_write_time(path, time);
  EXPECT_EQ(containerFindings(*opened(path)).size(), 1);
}

TEST_F(Cache, ACorruptOrCutEntryIsIgnored) {
  const FileIndex index = indexOf("data", flipped(evenRecords(600), 50));
  cache.store(index);
  const Path entry = entries().at(0);
  const std::string sound = readFile(entry, UINT64_MAX).value();
  ASSERT_TRUE(cache.load(index.version, 0));
  for (std::size_t at = 0; at < sound.size(); at += 3) {
    for (const std::string& spoilt : {flipped(sound, at), sound.substr(0, at)}) {
      ASSERT_TRUE(writeFile(entry, spoilt));
      EXPECT_FALSE(cache.load(index.version, 0)) << at;
    }
  }
}

TEST_F(Cache, AFolderThatCannotBeWrittenOnlyCostsTime) {
  scratch.write("recordscope", "a file where the folder should be");
  const Outcome outcome = info(settled(large));
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.out, StartsWith("10,000 records"));
  EXPECT_EQ(outcome.err, "");
}

TEST_F(Cache, ProcessesThatBuildItAtOnceLeaveOneSoundEntry) {
  const Path path = settled(large);
  std::array<std::future<Outcome>, 6> runs;
  for (auto& run : runs) run = std::async(std::launch::async, [&] { return info(path); });
  for (auto& run : runs) EXPECT_THAT(run.get().out, StartsWith("10,000 records"));
  EXPECT_EQ(entries().size(), 1);
  EXPECT_EQ(cache.load(localFileSystem()->versionOf(path).value(), 0).value().records(), 10'000);
  EXPECT_EQ(fs::status(folder).permissions(), fs::perms::owner_all);
}

TEST_F(Cache, AWriterKilledHalfWayLeavesNoEntryAndIsSweptUpLater) {
  const FileIndex index = indexOf("data", large);
  const auto dieWhileStoring = [&] {
    const rlimit tiny{.rlim_cur = 100, .rlim_max = 100};
    setrlimit(RLIMIT_FSIZE, &tiny);
    std::signal(SIGXFSZ, [](int) { std::raise(SIGKILL); });
    cache.store(index);
  };
  EXPECT_EXIT(dieWhileStoring(), testing::KilledBySignal(SIGKILL), "");
  EXPECT_FALSE(cache.load(index.version, 0));
  // As it leaves on a file system with no unnamed files.
  const Path left = folder / ".recordscope-1-1.partial";
  std::ofstream(left) << "half";
  cache.store(index);
  cache.trim();
  EXPECT_TRUE(fs::exists(left)) << "its writer might still be running";
  fs::last_write_time(left, std::chrono::file_clock::now() - std::chrono::hours(2));
  cache.trim();
  EXPECT_FALSE(fs::exists(left));
  EXPECT_TRUE(cache.load(index.version, 0));
}

TEST_F(Cache, TheEntriesUsedLongestAgoGoFirst) {
  const std::array indexes{indexOf("a", large), indexOf("b", large), indexOf("c", large)};
  for (const FileIndex& index : indexes) cache.store(index);
  for (const Path& entry : entries())
    fs::last_write_time(entry, std::chrono::file_clock::now() - std::chrono::minutes(1));
  ASSERT_TRUE(cache.load(indexes[0].version, 0) && cache.load(indexes[2].version, 0));
  IndexCache(folder, 2 * fs::file_size(entries().at(0))).trim();
  EXPECT_EQ(entries().size(), 2);
  EXPECT_FALSE(cache.load(indexes[1].version, 0));
}

}  // namespace
}  // namespace rs::test
