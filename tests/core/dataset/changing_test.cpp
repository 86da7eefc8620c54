// Files that are cut, rewritten or spoilt while they are read.
#include <thread>

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "core/checks/analysis/analysis.h"
#include "core/records/index_cache.h"
#include "tests/core/records/reading.h"
#include "tests/support/untidy_table.h"

namespace rs::test {
namespace {

void overwrite(const Path& path, std::uint64_t offset, Bytes bytes) {
  std::fstream(path, std::ios::in | std::ios::out | std::ios::binary).seekp(static_cast<std::streamoff>(offset))
      << bytes;
}

using ChangingFile = ReaderTest;

TEST_F(ChangingFile, ARecordStaysAsItWasRead) {
  for (const bool scanFollows : {false, true}) {
    const Path path = scratch.write("data", evenRecords(1000));
    std::filesystem::last_write_time(path, std::chrono::file_clock::now() - std::chrono::hours(1));
    const DatasetPtr dataset = opened(path, {.scanFollows = scanFollows});
    const Status read = RecordReader(*dataset).forEach(dataset->allRecords(), [&](const Record& record) {
      if (record.number > 0) return true;
      // Only payloads change, so no header tells of it.
      for (int each = 0; each < 1000; each += 100) overwrite(path, each * 116 + 20, "other");
      EXPECT_EQ(record.payload, std::string(100, '\xEE'));
      return true;
    });
    EXPECT_THAT(errorOf(read), HasSubstr("has changed since it was opened"));
  }
}

TEST_F(ChangingFile, AScanOfBytesThatKeepChangingEndsInAMessage) {
  const std::string records = framed(untidyTable(3000, 1));
  for (const Compression compression : kCompressions) {
    const std::string content = packed(records, compression);
    for (const bool cut : {false, true}) {
      const Path path = scratch.write("data", content);
      std::filesystem::last_write_time(path, std::chrono::file_clock::now() - std::chrono::hours(1));
      const DatasetPtr dataset = opened(path, {.scanFollows = true});
      Dice dice(2);
      overwrite(path, content.size() / 2, dice.bytes(8));
      const std::jthread writer([&](const std::stop_token& stop) {
        while (!stop.stop_requested()) {
          overwrite(path, dice.below(content.size() - 64), dice.bytes(64));
          if (cut) std::filesystem::resize_file(path, dice.below(content.size()));
        }
      });
      EXPECT_THAT(errorOf(analyzeRecords(*dataset, dataset->allRecords(), {})), HasSubstr("has changed"));
      // Indexing meets the same changes. Either outcome is right, as long as it has one.
      EXPECT_TRUE(openDataset(std::vector{path.string()}));
    }
  }
}

TEST_F(ChangingFile, DecayUnderACachedIndexIsNotReadAsSound) {
  const Path path = scratch.write("data", evenRecords(10'000));
  const int descriptor = ::open(path.c_str(), O_RDWR);
  auto* const page = static_cast<volatile char*>(mmap(nullptr, 4096, PROT_WRITE, MAP_SHARED, descriptor, 0));
  close(descriptor);
  // Once the page is dirty, writing to it changes none of the file's times.
  page[20] = page[20];
  while (!IndexCache::admits(localFileSystem()->versionOf(path).value())) std::this_thread::yield();
  opened(path);
  page[20] = 0;
  munmap(const_cast<char*>(page), 4096);

  const DatasetPtr cached = opened(path);
  if (!cached->shard(0).index.layout.damage.empty()) GTEST_SKIP() << "the page was written back meanwhile";
  EXPECT_THAT(errorOf(RecordReader(*cached).forEach(cached->allRecords(), [](const Record&) { return true; })),
              HasSubstr("Open it again"));
  EXPECT_EQ(soundPayloads(*opened(path)).size(), 9999);
}

}  // namespace
}  // namespace rs::test
