#include "tests/core/records/reading.h"
#include "tests/support/unmapped_files.h"

namespace rs::test {
namespace {

class Storage : public ReaderTest {
 protected:
  UnmappedFiles files;
  Payloads payloads = Dice(3).payloads(3000, 2000, 0x0F);
};

TEST_F(Storage, FilesThatCannotBeMappedReadTheSame) {
  for (const Compression compression : kCompressions) {
    const Path path = scratch.write("data", packed(flipped(framed(payloads), 1'000'000), compression));
    const DatasetPtr dataset = opened(path, {.verifyAgain = true, .fileSystem = &files});
    EXPECT_EQ(dataset->recordCount(), payloads.size());
    EXPECT_EQ(soundPayloads(*dataset), soundPayloads(*opened(path, {.verifyAgain = true})));
    EXPECT_EQ(faultsOf(*dataset).size(), 1);
  }
}

TEST_F(Storage, AFailedReadIsAnErrorAndNeverDamage) {
  for (const Compression compression : kCompressions) {
    const Path path = scratch.write("data", packed(framed(payloads), compression));
    for (const std::uint64_t offset : {0UL, file_size(path) / 2, file_size(path) - 1}) {
      files.badOffset = offset;
      const auto noDamage = [](const DatasetPtr& partial) {
        EXPECT_THAT(partial->shard(0).index.layout.damage, IsEmpty());
      };
      const std::vector<Finding> findings =
          faultsOf(*opened(path, {.onProgress = noDamage, .verifyAgain = true, .fileSystem = &files}));
      ASSERT_EQ(findings.size(), 1) << offset;
      EXPECT_EQ(findings[0].rule, Rule::UnreadableFile);
      EXPECT_EQ(findings[0].message, "the disk is gone.");
    }

    files.badOffset = UINT64_MAX;
    const DatasetPtr dataset = opened(path, {.fileSystem = &files});
    files.badOffset = file_size(path) / 2;
    const auto isSound = [](const Record& record) { return record.damage == nullptr; };
    EXPECT_EQ(errorOf(RecordReader(*dataset).forEach(dataset->allRecords(), isSound)), "the disk is gone");
  }
}

}  // namespace
}  // namespace rs::test
