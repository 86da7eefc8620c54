// One test for each kind of damage. The quoted errors are TensorFlow 2.19's.
#include "core/dataset/rows.h"
#include "core/records/compression/deflate.h"
#include "core/records/framing.h"
#include "core/records/walker.h"
#include "tests/core/records/reading.h"

namespace rs::test {
namespace {

class Damaged : public ReaderTest {
 protected:
  /// The one finding about `content`.
  Finding only(Bytes content, std::string_view rule, std::optional<std::uint64_t> offset, std::uint64_t records) {
    dataset = open(content);
    const std::vector<Finding> findings = containerFindings(*dataset);
    EXPECT_EQ(dataset->recordCount(), records);
    EXPECT_EQ(findings.size(), 1);
    const Finding& finding = findings.at(0);
    EXPECT_EQ(ruleName(finding.rule), rule) << finding.message;
    EXPECT_EQ(finding.file, (scratch / "data").string());
    EXPECT_EQ(finding.offset, offset);
    return finding;
  }

  const std::string three = evenRecords(3);
  DatasetPtr dataset;
};

TEST_F(Damaged, ACutHeaderIsToldThoughTensorFlowIsSilent) {
  for (std::size_t kept = 1; kept < 12; ++kept) {
    const Finding finding = only(three.substr(0, 232 + kept), "truncated", 232, 2);
    EXPECT_EQ(finding.severity, Severity::Error);
    EXPECT_THAT(finding.effect, HasSubstr("in silence"));
  }
}

TEST_F(Damaged, ACutPayloadOrChecksum) {
  for (const std::size_t kept : {12, 50, 112, 115}) {
    const Finding finding = only(three.substr(0, 232 + kept), "truncated", 232, 2);
    EXPECT_THAT(finding.message, HasSubstr("That record is lost"));
    EXPECT_THAT(finding.effect, HasSubstr("truncated record at 232"));
  }
  EXPECT_EQ(healthOf(dataset->shard(0)).text, "truncated");
}

TEST_F(Damaged, ABadLengthIsAGapWithNoNumber) {
  const Finding finding = only(flipped(three, 117), "corrupt-record", 116, 2);
  EXPECT_THAT(finding.message, HasSubstr("116 bytes hold no sound header. Any records there are lost: about 1,"));
  EXPECT_THAT(finding.effect, HasSubstr("\"corrupted record at 116\". It never reads the 1 record after"));
  EXPECT_EQ(RecordReader(*dataset).read(1)->offset, 232);
}

TEST_F(Damaged, ABadPayloadKeepsItsNumber) {
  const Finding finding = only(flipped(three, 150), "corrupt-record", 116, 3);
  EXPECT_EQ(finding.records, RecordSet({1, 2}));
  EXPECT_THAT(finding.effect, HasSubstr("corrupted record at 128"));
  EXPECT_NE(RecordReader(*dataset).read(1)->damage, nullptr);
  EXPECT_EQ(only(flipped(flipped(three, 150), 300), "corrupt-record", 116, 3).count, 2);
}

TEST_F(Damaged, ABadFirstHeaderIsNotAForeignFile) {
  EXPECT_THAT(only(flipped(three, 0), "corrupt-record", 0, 2).effect, HasSubstr("corrupted record at 0"));
}

TEST_F(Damaged, BytesMissingFromAPayloadCostOnlyThatRecord) {
  only(std::string(three).erase(150, 30), "corrupt-record", 116, 3);
  EXPECT_EQ(RecordReader(*dataset).read(2)->offset, 202);
}

TEST_F(Damaged, MissingBytesThatAddUpToTheNextRecordsDoNotHideThem) {
  for (const std::string& tail : {std::string(), three}) {
    only(framed({std::string(1000, 'x')}).erase(100, 348) + three + tail, "corrupt-record", 0, tail.empty() ? 4 : 7);
  }
}

TEST_F(Damaged, RecordsKeptInsideABadLastRecordAreNotCounted) {
  only(flipped(framed({"a", "b" + three}), 17 + 12), "corrupt-record", 17, 2);
}

TEST_F(Damaged, ALengthBeyondTheFileIsPassedOver) {
  for (const std::uint64_t length : {std::uint64_t{1} << 20, std::uint64_t{1} << 60, UINT64_MAX, UINT64_MAX - 15}) {
    const std::string content = three + recordHeader(length) + three;
    EXPECT_THAT(only(content, "corrupt-record", 348, 6).effect, HasSubstr("truncated record at 348"));
    only(gzipped(content), "corrupt-record", 348, 6);
  }
}

TEST_F(Damaged, AGzipCutInARecordOrAroundThem) {
  const std::string stored = gzipped(three, 0);
  EXPECT_THAT(only(stored.substr(0, 15 + 300), "truncated", 232, 2).effect, HasSubstr("truncated record at 232"));
  EXPECT_THAT(only(stored.substr(0, stored.size() - 3), "truncated", 348, 3).effect, HasSubstr("in silence"));
  EXPECT_THAT(only(stored.substr(0, 6), "truncated", 0, 0).effect, HasSubstr("in silence"));
}

TEST_F(Damaged, AGzipCutAfterAGzipInsideARecordIsOnlyCut) {
  const std::string stored = gzipped(framed({gzipped(three), std::string(100, 'x')}), 0);
  only(stored.substr(0, stored.size() - 50), "truncated", gzipped(three).size() + 16, 1);
}

TEST_F(Damaged, AStreamThatEndsInZerosMakesUpNoRecords) {
  const std::string whole = gzipped(evenRecords(20'000));
  const std::string start = whole.substr(0, whole.find_last_not_of('\0', whole.size() / 2) + 1);
  const DatasetPtr cut = open(start);
  const Finding finding = only(start + std::string(100'000, '\0'), "corrupt-record",
                               cut->shard(0).index.layout.end.offset, cut->recordCount());
  EXPECT_THAT(finding.message, HasSubstr("100,000 compressed bytes"));
}

TEST_F(Damaged, ABadStreamChecksum) {
  for (const std::string& stream : {gzipped(three), zlibbed(three)}) {
    const std::size_t checksum = stream.size() - (startsLikeGzip(stream) ? 8 : 4);
    EXPECT_THAT(only(flipped(stream, checksum), "corrupt-record", 348, 3).effect, HasSubstr("incorrect data check"));
  }
}

TEST_F(Damaged, BytesAfterAStream) {
  for (const std::string& tail : {std::string(600'000, '\0'), std::string("some rubbish")}) {
    EXPECT_THAT(only(gzipped(three) + tail, "corrupt-record", 348, 3).effect, HasSubstr("incorrect header check"));
    only(gzipped(three) + tail + gzipped(three), "corrupt-record", 348, 6);
    EXPECT_EQ(only(zlibbed(three) + tail, "corrupt-record", 348, 3).severity, Severity::Warning);
  }
}

TEST_F(Damaged, JoinedZlibStreamsAreReadThoughTensorFlowDropsTheSecond) {
  EXPECT_THAT(only(zlibbed(three) + zlibbed(three), "corrupt-record", 348, 6).effect, HasSubstr("only the first"));
}

TEST_F(Damaged, ACutSnappyBlockGivesTheRecordsBeforeTheCut) {
  Dice dice(1);
  const std::string stream = snappied(framed({dice.bytes(100), dice.bytes(100), dice.bytes(100)}));
  const Finding finding = only(stream.substr(0, stream.size() - 50), "truncated", 232, 2);
  EXPECT_EQ(dataset->shard(0).index.compression, Compression::Snappy);
  EXPECT_THAT(finding.effect, HasSubstr("Possible data corruption"));
}

TEST_F(Damaged, SnappyBlocksThatTensorFlowCannotReadBackAreToldOnce) {
  const Payloads payloads(3, std::string(600'000, 'x'));
  EXPECT_THAT(only(snappied(framed(payloads), 600'016), "oversized-block", std::nullopt, 3).effect,
              HasSubstr("too small"));
  EXPECT_TRUE(soundPayloads(*dataset) == payloads);
}

TEST_F(Damaged, AnEmptyFileUnderEachCompression) {
  for (const Compression compression : kCompressions) only(packed("", compression), "empty-file", std::nullopt, 0);
}

TEST_F(Damaged, TensorFlowNeverReachesTheSecondPlace) {
  const auto findings = containerFindings(*open(gzipped(flipped(flipped(three, 50), 233)) + "rubbish"));
  ASSERT_EQ(findings.size(), 3);
  EXPECT_THAT(findings[0].effect, StartsWith("TensorFlow fails here"));
  EXPECT_THAT(findings[1].effect, StartsWith("TensorFlow stops at earlier damage"));
  const auto afterFault = containerFindings(*open(gzipped(three) + "rubbish" + gzipped(flipped(three, 150))));
  EXPECT_THAT(afterFault.at(1).effect, StartsWith("TensorFlow stops at earlier damage"));
}

TEST_F(Damaged, PlacesPastAThousandAreCountedAndNotDropped) {
  std::string content;
  std::string members;
  const std::string member = gzipped(three) + "rubbish";
  for (int place = 0; place < 1200; ++place) {
    content += flipped(three, 50);
    members += member;
  }
  const auto findings = containerFindings(*open(content));
  ASSERT_EQ(findings.size(), 1001);
  EXPECT_EQ(findings.back().count, 200);
  EXPECT_THAT(containerFindings(*open(members)).back().message, HasSubstr("200 more faults"));
}

constexpr std::uint64_t kOverTwoGiB = std::uint64_t{1} << 31;

TEST_F(Damaged, ARecordOverTwoGiBIsRefusedAndTheNextIsRead) {
  const Path path = scratch.write("sparse", three + recordHeader(kOverTwoGiB));
  std::filesystem::resize_file(path, 348 + kOverTwoGiB + 16);
  appendTo(path, three);
  dataset = opened(path);
  EXPECT_EQ(soundPayloads(*dataset).size(), 6);
  EXPECT_THAT(containerFindings(*dataset).at(0).message,
              HasSubstr("record 3 is 2,147,483,648 bytes long, over the 2 GiB"));
  EXPECT_EQ(RecordReader(*dataset).read(3)->payload, "");
}

std::uint64_t peakMemoryKb() {
  std::ifstream status("/proc/self/status");
  std::string word;
  while (status >> word && word != "VmHWM:") {
  }
  std::uint64_t kilobytes = 0;
  status >> kilobytes;
  return kilobytes;
}

TEST_F(Damaged, AGzipThatExpandsPastTwoGiBIsNeverHeld) {
  const std::string zeros = gzipped(std::string(4 << 20, '\0'), 6);
  std::string content = gzipped(three + recordHeader(kOverTwoGiB));
  for (std::uint64_t size = 0; size < kOverTwoGiB; size += 4 << 20) content += zeros;
  content += gzipped("none" + three);
  std::ofstream("/proc/self/clear_refs") << "5";  // Resets the peak.
  const std::uint64_t before = peakMemoryKb();
  EXPECT_THAT(only(content, "corrupt-record", 348, 7).message, HasSubstr("over the 2 GiB"));
  EXPECT_EQ(soundPayloads(*dataset).size(), 6);
  EXPECT_LT(peakMemoryKb() - before, 200'000);
}

/// Hands out no more than is asked for, or 64 bytes, and counts it.
class MeteredSource final : public ByteSource {
 public:
  explicit MeteredSource(Bytes bytes) : bytes_(bytes) {}

  Bytes view(std::uint64_t offset, std::size_t wanted) override {
    const Bytes given =
        bytes_.substr(std::min<std::uint64_t>(offset, bytes_.size()), std::max<std::size_t>(wanted, 64));
    handedOut += given.size();
    return given;
  }
  [[nodiscard]] std::optional<std::uint64_t> size() const override { return bytes_.size(); }

  std::uint64_t handedOut = 0;

 private:
  Bytes bytes_;
};

TEST(Resynchronising, ReadsEachByteABoundedNumberOfTimes) {
  constexpr std::size_t kSize = 2 << 20;
  // Each header announces a length that takes in most of the others, or more than there is.
  for (const std::string& unit : {recordHeader(kSize / 2 + 1), recordHeader(2 * kSize), recordHeader(1001),
                                  std::string(12, '\0'), flipped(evenRecords(2), 3)}) {
    std::string content;
    while (content.size() < kSize) content += unit;
    MeteredSource source(content);
    RecordLayout layout;
    EXPECT_FALSE(Walker(source, layout, {}).walkTo(UINT64_MAX));
    EXPECT_EQ(layout.end.offset, content.size());
    // Looking back has an allowance of 64 MiB. Quadratic work would be tens of gigabytes.
    EXPECT_LT(source.handedOut, 30 * kSize + (80 << 20));
  }
}

TEST_F(Damaged, GapsHaveRowsOfTheirOwn) {
  scratch.write("set/a", flipped(three, 117));
  scratch.write("set/b", flipped(three, 0).substr(0, 300));
  const DatasetPtr set = opened(scratch / "set");
  const Rows rows = Rows::ofDataset(set);
  std::string shown;
  for (std::uint64_t row = 0; row < rows.size(); ++row) {
    shown += rows.at(row).gap != nullptr ? "_" : std::to_string(rows.at(row).record);
  }
  EXPECT_EQ(shown, "0_1_2_");
  EXPECT_EQ(rows.rowOf(2), 4);
  EXPECT_EQ(rows.recordsIn({1, 4}), RecordSet({1, 2}));
  EXPECT_TRUE(rows.recordsIn({5, 6}).empty());
  EXPECT_EQ(Rows::ofShards(set, {1}).rowOf(2), 1);
  EXPECT_EQ(Rows::ofShards(set, {1}).rowOf(0), std::nullopt);
}

}  // namespace
}  // namespace rs::test
