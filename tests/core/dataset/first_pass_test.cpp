#include "core/dataset/first_pass.h"

#include "core/profile/profiler.h"
#include "tests/core/records/reading.h"
#include "tests/support/unmapped_files.h"

namespace rs::test {
namespace {

class FirstPassTest : public ReaderTest {
 protected:
  Result<FirstPass> scanOnce(const std::vector<std::string>& names) {
    return openAndScan(listFiles(names, {}, &files).value(),
                       [](const DatasetPtr&) { return std::make_shared<Profiler>(Readings()); }, {.verifyAgain = true});
  }

  static Profile profileOf(const FirstPass& pass) {
    return static_cast<Profiler&>(*pass.accumulated).profile(*pass.dataset);
  }

  static std::string bulkyRecords(int count, std::size_t size) {
    Dice dice(count);
    Payloads payloads;
    for (int record = 0; record < count; ++record)
      payloads.push_back(example({{"n", ints({record})}, {"blob", strings({dice.bytes(size)})}}));
    return framed(payloads);
  }

  UnmappedFiles files;
};

TEST_F(FirstPassTest, ReadsAGzipOnceAndSeesEverySoundRecord) {
  const Path path = scratch.write("data", gzipped(flipped(bulkyRecords(400, 100'000), 30'000'000), 0));
  const FirstPass pass = scanOnce({path}).value();
  ASSERT_TRUE(pass.accumulated);
  // The rest is the preview.
  EXPECT_LT(files.bytesRead, file_size(path) * 5 / 4);
  const Profile profile = profileOf(pass);
  EXPECT_EQ(profile.records, 400);
  EXPECT_EQ(profile.damaged, 1);
  EXPECT_EQ(profile.find("n")->values.distinct, 399);
  EXPECT_EQ(profile.find("n")->changes, 398);
}

TEST_F(FirstPassTest, TakesRecordsLargerThanABatch) {
  const FirstPass pass = scanOnce({scratch.write("data", gzipped(bulkyRecords(2, 17 << 20), 0))}).value();
  EXPECT_EQ(profileOf(pass).find("blob")->sizes.sum, 34 << 20);
}

TEST_F(FirstPassTest, ForgetsTheRecordsOfAFileThatFailsMidway) {
  std::vector<std::string> names;
  for (int file = 0; file < 20; ++file)
    names.push_back(scratch.write(fmt::format("data{}", file), bulkyRecords(file == 1 ? 200 : 2, 100'000)));
  files.badOffset = 19'000'000;
  const FirstPass pass = scanOnce(names).value();
  EXPECT_EQ(pass.dataset->shard(1).problem, "the disk is gone");
  EXPECT_EQ(profileOf(pass).records, 38);
}

}  // namespace
}  // namespace rs::test
