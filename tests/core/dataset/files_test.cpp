// From names to a dataset, and files that change under it.
#include <absl/cleanup/cleanup.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include "core/dataset/rows.h"
#include "tests/core/records/reading.h"

namespace rs::test {
namespace {

class Files : public ReaderTest {
 protected:
  /// Each file holds one record: its own name.
  void write(const std::vector<std::string>& names) {
    for (const std::string& name : names) scratch.write(name, framed({name}));
  }
  Payloads listed(const std::string& name) { return soundPayloads(*opened(scratch / name)); }
  std::vector<Finding> findings(const std::string& name) { return containerFindings(*opened(scratch / name)); }
  std::string refusal(const std::string& name) { return errorOf(openDataset(std::vector{(scratch / name).string()})); }
};

TEST_F(Files, AFolderIsSearchedInNaturalOrderWithoutSidecarsOrModels) {
  write({"d/part-10", "d/part-2", "d/deep/part-1", "d/.hidden", "d/.git/x", "d/info.JSON", "d/labels.txt",
         "d/map.pbtxt", "d/_SUCCESS", "d/part-2.crc", "d/m/saved_model.pb", "d/m/variables/v", "d/m/assets/a",
         "d/checkpoint", "d/c.index", "d/c.meta", "d/c.data-00000-of-00001"});
  std::filesystem::create_directory_symlink(scratch / "d", scratch / "d/deep/loop");
  EXPECT_THAT(listed("d"), ElementsAre("d/deep/part-1", "d/part-2", "d/part-10"));
  EXPECT_THAT(listed("d/labels.txt"), ElementsAre("d/labels.txt"));
  EXPECT_THAT(refusal("d/m"), HasSubstr("is a SavedModel"));
}

TEST_F(Files, GlobsShardNamesAndNamesThatLookLikeThem) {
  write({"a-00000-of-00002.gz", "a-00001-of-00002.gz", "a-00000-of-00001", "ab-00000-of-00002", "x[1]*@2"});
  EXPECT_THAT(listed("a@2"), ElementsAre("a-00000-of-00002.gz", "a-00001-of-00002.gz"));
  EXPECT_EQ(listed("a@2.gz"), listed("a-*.gz"));
  EXPECT_THAT(listed("x[1]*@2"), ElementsAre("x[1]*@2"));
  EXPECT_THAT(refusal("a@3"), HasSubstr("no file of records matches"));
  EXPECT_THAT(refusal("nothing"), HasSubstr("No such file"));
  const std::vector<std::string> twice{scratch / "a@2", scratch / "./a-00001-of-00002.gz"};
  EXPECT_EQ(openDataset(twice).value()->recordCount(), 2);
}

TEST_F(Files, MissingShardsAreNamed) {
  write({"d/t-00000-of-00005", "d/t-00001-of-00005", "d/t-00003-of-00005"});
  for (const char* name : {"d", "d/t@5", "d/t-*"}) {
    const Finding finding = findings(name).at(0);
    EXPECT_EQ(finding.rule, Rule::MissingShard);
    EXPECT_EQ(finding.severity, Severity::Warning);
    EXPECT_THAT(finding.message, HasSubstr("t-00002-of-00005: 00002, 00004."));
  }
  EXPECT_THAT(findings("d/t-00001-of-00005"), IsEmpty());
}

TEST_F(Files, ShardsThatAreOnDiskOrCountFromOneAreNotMissing) {
  write({"d/t-0-of-3", "d/t-1-of-3", "d/t-2-of-3", "e/t-1-of-2", "e/t-2-of-2"});
  EXPECT_THAT(findings("d/t-[01]*"), IsEmpty());
  EXPECT_THAT(findings("e"), IsEmpty());
}

TEST_F(Files, MixedCompressionPointsAtTheOddFile) {
  write({"d/a", "d/c"});
  const Path odd = scratch.write("d/b", gzipped(evenRecords(2)));
  const Finding finding = findings("d").at(0);
  EXPECT_EQ(finding.rule, Rule::MixedCompression);
  EXPECT_EQ(finding.file, odd.string());
  EXPECT_EQ(finding.records, RecordSet({1, 3}));
}

TEST_F(Files, ForeignFilesAreNamedForWhatTheyAre) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"version https://git-lfs.github.com/spec/v1\n", "a Git LFS pointer"},
      {"\n<!DOCTYPE HTML><p>Not found", "an HTML page"},
      {"PK\x03\x04" + evenRecords(2), "a zip archive"},
      {gzipped(std::string(257, '\0') + "ustar" + evenRecords(2)), "a tar archive inside gzip"},
      {gzipped(gzipped(evenRecords(2))), "a gzip file inside gzip"},
      {"\xEF\xBB\xBFname,größe\r\n", "text"},
      {"x^2 starts like zlib", "text"},
      {example({{"a", ints({1})}}), "a bare protobuf: an Example with no record frame"},
      {std::string(5000, '\0'), "nothing but zero bytes"},
      {Dice(1).bytes(5000), "binary data with no record header anywhere"},
  };
  for (const auto& [content, name] : cases) {
    const DatasetPtr dataset = open(content);
    EXPECT_EQ(dataset->shard(0).index.foreign.name, name);
    EXPECT_EQ(containerFindings(*dataset).at(0).rule, Rule::NotTfRecord);
    EXPECT_THAT(errorOf(requireRecordFiles(*dataset)), HasSubstr(name));
  }
}

TEST_F(Files, AFirstLengthThatLooksLikeAMarkIsStillPlain) {
  for (const std::size_t length : {0x088B1F, 0x9C78, 0x4B50, 0}) {
    EXPECT_THAT(soundPayloads(*open(framed({std::string(length, 'x')}))), ElementsAre(testing::SizeIs(length)));
  }
}

TEST_F(Files, AStrayFileIsANoteAndAPipeInAFolderIsNotWaitedFor) {
  write({"d/a.tfrecord"});
  scratch.write("d/README.md", "About this data");
  EXPECT_EQ(findings("d").at(0).severity, Severity::Note);
  ASSERT_EQ(mkfifo((scratch / "d/pipe.tfrecord").c_str(), 0600), 0);
  EXPECT_THAT(findings("d"), testing::Contains(testing::Field(&Finding::message, HasSubstr("not a regular file"))));
}

TEST_F(Files, TenThousandShardsNeedFewDescriptors) {
  Payloads names;
  for (int number = 0; number < 10'000; ++number) {
    names.push_back(fmt::format("t-{:05}-of-10000", number));
    appendTo(scratch / names.back(), framed({names.back()}));
  }
  rlimit former{};
  ASSERT_EQ(getrlimit(RLIMIT_NOFILE, &former), 0);
  const rlimit low{.rlim_cur = std::min<rlim_t>(1024, former.rlim_max), .rlim_max = former.rlim_max};
  ASSERT_EQ(setrlimit(RLIMIT_NOFILE, &low), 0);
  const absl::Cleanup restorer = [&] { setrlimit(RLIMIT_NOFILE, &former); };
  EXPECT_TRUE(listed("t@10000") == names);
}

TEST_F(Files, TheFirstRecordsComeEarlyAndAStopKeepsThem) {
  const Path path = scratch.write("data", evenRecords(5000));
  std::stop_source stop;
  std::uint64_t early = 0;
  const auto onProgress = [&](const DatasetPtr& partial) {
    early = partial->recordCount();
    stop.request_stop();
  };
  const DatasetPtr dataset = opened(path, {stop.get_token(), onProgress});
  EXPECT_FALSE(dataset->complete());
  EXPECT_GT(early, 0);
  EXPECT_EQ(soundPayloads(*dataset).size(), early);
  EXPECT_THAT(errorOf(dataset->requireRecord(4999)), HasSubstr("so far"));
}

TEST_F(Files, SplitsComeFromNamesAndFolders) {
  EXPECT_EQ(splitOf("x/mnist-Train.tfrecord-00000-of-00001"), "train");
  EXPECT_EQ(splitOf("test/part-0"), "test");
  EXPECT_EQ(splitOf("x/latest.tfrecord"), "");
}

TEST_F(Files, GrowthRenumbersLaterShards) {
  write({"d/a", "d/b"});
  const DatasetPtr before = opened(scratch / "d");
  EXPECT_EQ(followFiles(before).value(), before);
  appendTo(scratch / "d/a", framed({"new"}));
  const DatasetPtr after = followFiles(before).value();
  EXPECT_THAT(soundPayloads(*after), ElementsAre("d/a", "new", "d/b"));
  EXPECT_THAT(soundPayloads(*before), ElementsAre("d/a", "d/b"));
  EXPECT_TRUE(numbersMoved(*before, *after));
  EXPECT_EQ(renumbered(*before, *after, before->allRecords()), RecordSet::parse("0,2").value());
}

TEST_F(Files, ACutJustAfterACheckpointIsForgottenOnceTheFileGrows) {
  // A record ends at the checkpoint, so indexing goes on from there.
  const std::string aligned = framed(Payloads(4200, std::string(1008, 'x')));
  const std::size_t alignedCut = snappied(aligned.substr(0, kCheckpointDistance)).size() + 2;
  const DatasetPtr dataset = open(snappied(aligned).substr(0, alignedCut));
  appendTo(scratch / "data", snappied(aligned).substr(alignedCut));
  const DatasetPtr after = followFiles(dataset).value();
  EXPECT_EQ(after->recordCount(), 4200);
  EXPECT_THAT(containerFindings(*after), IsEmpty());
}

TEST_F(Files, AFileThatShrinksUnderAReaderGivesAnErrorAndNoSignal) {
  for (const Compression compression : kCompressions) {
    const DatasetPtr dataset = open(packed(framed(Dice(1).payloads(1000, 2000)), compression));
    RecordReader reader(*dataset);
    ASSERT_TRUE(reader.read(0));
    std::filesystem::resize_file(scratch / "data", 100);
    EXPECT_THAT(errorOf(reader.read(999)), HasSubstr("has changed"));
    EXPECT_THAT(errorOf(followFiles(dataset)), HasSubstr("has shrunk"));
  }
}

TEST_F(Files, AMappingKeptForTheScanIsReadTwiceAndHidesNoChange) {
  const Payloads payloads = Dice(1).payloads(2000, 2000);
  const Path path = scratch.write("data", framed(payloads));
  const OpenOptions options{.verifyAgain = true, .scanFollows = true};
  DatasetPtr dataset = opened(path, options);
  ASSERT_NE(dataset->shard(0).mapping, nullptr);
  EXPECT_EQ(soundPayloads(*dataset), payloads);
  EXPECT_EQ(soundPayloads(*dataset), payloads);
  scratch.write("data", framed(payloads));
  EXPECT_THAT(errorOf(RecordReader(*dataset).read(0)), HasSubstr("has changed"));

  dataset = opened(path, options);
  RecordReader reader(*dataset);
  ASSERT_TRUE(reader.read(0));
  std::filesystem::resize_file(path, 100);
  EXPECT_THAT(errorOf(reader.read(1999)), HasSubstr("has changed"));
}

TEST_F(Files, ReplacingRewritingAndDeletingAreToldApart) {
  const Path path = scratch / "data";
  DatasetPtr dataset = open(evenRecords(2));
  std::ofstream(path, std::ios::binary) << framed({"other"}) << evenRecords(3);
  EXPECT_THAT(errorOf(followFiles(dataset)), HasSubstr("has been rewritten"));
  EXPECT_THAT(errorOf(RecordReader(*dataset).read(0)), HasSubstr("has changed"));
  dataset = opened(path);
  scratch.write("data", evenRecords(4));
  EXPECT_THAT(errorOf(followFiles(dataset)), HasSubstr("has been replaced"));
  EXPECT_THAT(errorOf(RecordReader(*dataset).read(0)), HasSubstr("has changed"));
  std::filesystem::remove(path);
  EXPECT_THAT(errorOf(followFiles(dataset)), HasSubstr("has been deleted"));
}

}  // namespace
}  // namespace rs::test
