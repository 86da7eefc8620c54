// Seeded: what is written is read back, and what damage leaves alone is recovered.
#include <numeric>
#include <set>

#include "core/records/indexer.h"
#include "tests/core/records/reading.h"

namespace rs::test {
namespace {

class Property : public ReaderTest {
 protected:
  /// Checks that nothing is made up, that random access agrees with a scan, and that `safe` records are all there.
  void expectRecovered(Bytes content, const Payloads& written, const std::vector<std::size_t>& safe, Dice& dice) {
    const DatasetPtr dataset = open(content);
    const Payloads read = soundPayloads(*dataset);
    std::set<std::size_t> found;
    for (const std::string& payload : read) {
      const std::size_t number = std::stoul(payload);
      EXPECT_TRUE(payload == written.at(number));
      found.insert(number);
    }
    std::string told;
    for (const Finding& finding : faultsOf(*dataset)) told += finding.message + "\n";
    EXPECT_TRUE(std::ranges::includes(found, safe)) << testing::PrintToString(found) << told;
    EXPECT_TRUE(found.size() == written.size() || !told.empty());
    RecordReader reader(*dataset);
    for (int draw = 0; draw < 5 && dataset->recordCount() > 0; ++draw) {
      ASSERT_EQ(errorOf(reader.read(dice.below(dataset->recordCount()))), "(no error)");
    }
  }
};

std::string inMembers(Bytes content, std::size_t longest, Dice& dice) {
  std::string members;
  while (!content.empty()) {
    const Bytes piece = content.substr(0, dice.below(longest));
    members += gzipped(piece, static_cast<int>(dice.below(2)));
    content.remove_prefix(piece.size());
  }
  return members;
}

void expectReadBack(const Dataset& dataset, const Payloads& payloads, Dice& dice) {
  EXPECT_THAT(faultsOf(dataset), IsEmpty());
  ASSERT_TRUE(soundPayloads(dataset) == payloads);
  RecordReader reader(dataset);
  for (int draw = 0; draw < 12; ++draw) {
    const std::size_t number = dice.below(payloads.size());
    EXPECT_TRUE(reader.read(number).value().payload == payloads[number]) << number;
  }
  std::uint64_t next = 0;
  for (const Range& chunk : dataset.chunks()) {
    EXPECT_EQ(chunk.begin, std::exchange(next, chunk.end));
    EXPECT_TRUE(RecordReader(dataset).read(chunk.begin).value().payload == payloads[chunk.begin]);
  }
  EXPECT_EQ(next, payloads.size());
}

TEST_F(Property, WrittenRecordsReadBackUnderEveryCompression) {
  for (std::uint64_t seed = 0; seed < 12; ++seed) {
    SCOPED_TRACE(seed);
    Dice dice(seed);
    Payloads payloads = dice.payloads(1 + dice.below(seed % 3 == 0 ? 8 : 700), seed % 3 == 0 ? 200'000 : 300,
                                      seed % 2 == 0 ? 0xFF : 0x03);
    payloads[dice.below(payloads.size())].clear();
    const std::string content = framed(payloads);
    for (const Compression compression : kCompressions) {
      const DatasetPtr dataset = open(packed(content, compression));
      EXPECT_EQ(dataset->shard(0).index.compression, compression);
      expectReadBack(*dataset, payloads, dice);
    }
    expectReadBack(*open(inMembers(content, 20'000, dice)), payloads, dice);
  }
}

TEST_F(Property, LargeFilesAreReadFromTheirCheckpoints) {
  Dice dice(1);
  Payloads payloads = dice.payloads(2500, 8000, 0x01);
  payloads[1200] = std::string(17 << 20, 'x');
  const std::string content = framed(payloads);
  for (const std::string& file : {content, zlibbed(content), snappied(content), inMembers(content, 3 << 20, dice)}) {
    const DatasetPtr dataset = open(file);
    const FileIndex& index = dataset->shard(0).index;
    EXPECT_GE(index.stream.checkpoints.size(), index.compression == Compression::None ? 0 : 4);
    EXPECT_GT(dataset->chunks().size(), 1);
    expectReadBack(*dataset, payloads, dice);
  }
}

TEST_F(Property, TheIndexDoesNotDependOnTheNumberOfThreads) {
  Dice dice(2);
  // A stretch that starts inside this record finds headers there.
  const std::string nested = framed({evenRecords(5000)}) + framed(dice.payloads(2000, 1000));
  // One flip hits a payload and the other a header.
  const std::string content = flipped(flipped(nested, 900'000), 1'200'000) + recordHeader(1 << 30) + evenRecords(3);
  for (const Compression compression : kCompressions) {
    const auto file = localFileSystem()->open(scratch.write("data", packed(content, compression))).value();
    for (const std::size_t threads : {1, 4}) {
      const FileIndex index = indexFile(*file, {.threads = threads}).value();
      EXPECT_EQ(index.layout.end, (Mark{2003, content.size()}));
      EXPECT_EQ(index.layout.damage.size(), 3);
    }
  }
}

/// Overwrites, zeroes, removes or inserts bytes at `at`. Returns how many of the former ones are touched.
std::size_t damageAt(std::string& content, std::size_t at, std::size_t longest, Dice& dice) {
  const std::size_t size = std::min(1 + dice.below(longest), content.size() - at);
  switch (dice.below(4)) {
    case 0: content.replace(at, size, dice.bytes(size)); break;
    case 1: content.replace(at, size, size, '\0'); break;
    case 2: content.erase(at, size); break;
    default: content.insert(at, dice.bytes(size)); return 1;
  }
  return size;
}

/// The records that lie wholly outside `touched`.
std::vector<std::size_t> recordsOutside(const Payloads& payloads, const RecordSet& touched) {
  std::vector<std::size_t> safe;
  std::uint64_t offset = 0;
  for (std::size_t number = 0; number < payloads.size(); ++number) {
    const std::uint64_t end = offset + payloads[number].size() + 16;
    if (touched.within({std::exchange(offset, end), end}).empty()) safe.push_back(number);
  }
  return safe;
}

TEST_F(Property, EveryUntouchedRecordIsRecovered) {
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    SCOPED_TRACE(seed);
    Dice dice(seed);
    const Payloads payloads = dice.payloads(40, 300);
    std::string content = framed(payloads);
    RecordSet touched;
    for (std::size_t at = content.size(), left = 1 + dice.below(4); left > 0 && at > 0; --left) {
      const std::size_t later = std::exchange(at, dice.below(at));
      touched.add({at, at + damageAt(content, at, std::min<std::size_t>(400, later - at), dice)});
    }
    expectRecovered(packed(content, kCompressions[seed % 4]), payloads, recordsOutside(payloads, touched), dice);
  }
}

TEST_F(Property, DamageInOneMemberOrBlockSparesTheOthers) {
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    SCOPED_TRACE(seed);
    Dice dice(seed);
    const Payloads payloads = dice.payloads(100, 300, seed % 2 == 0 ? 0xFF : 0x0F);
    const std::string content = framed(payloads);
    const std::size_t size = content.size() / 5 + 1;
    const std::size_t hit = 1 + dice.below(3);
    std::string file;
    for (std::size_t part = 0; part < 5; ++part) {
      std::string piece =
          packed(content.substr(part * size, size), seed % 3 == 0 ? Compression::Snappy : Compression::Gzip);
      if (part == hit && dice.below(3) == 0) {
        piece.resize(dice.below(piece.size()));
      } else if (part == hit) {
        damageAt(piece, dice.below(piece.size()), 100, dice);
      }
      file += piece;
    }
    expectRecovered(file, payloads, recordsOutside(payloads, RecordSet({hit * size, (hit + 1) * size})), dice);
  }
}

TEST_F(Property, InflatingStartsAgainInsideOneStream) {
  for (const std::uint8_t mask : {0xFF, 0x7F}) {
    Dice dice(mask);
    // Like photos, these are too long to refer back to one another.
    Payloads payloads;
    while (payloads.size() < 16) payloads.push_back(std::to_string(payloads.size()) + ":" + dice.bytes(70'000, mask));
    const std::string content = framed(payloads);
    for (const std::string& stream : {gzipped(content), zlibbed(content)}) {
      for (int round = 0; round < 6; ++round) {
        SCOPED_TRACE(fmt::format("mask {}, round {}", mask, round));
        std::string file = stream;
        file.replace(file.size() * 9 / 32 + dice.below(9000), 40'000, 40'000, round % 2 == 0 ? '\xFF' : '\0');
        expectRecovered(file, payloads, {0, 1, 2, 3, 9, 10, 11, 12, 13, 14, 15}, dice);
      }
    }
  }
}

TEST_F(Property, AGrowingFileEndsAsIfItHadBeenOpenedWhole) {
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    SCOPED_TRACE(seed);
    Dice dice(seed);
    const Payloads payloads = dice.payloads(60, 10'000, 0x0F);
    const std::string whole = packed(framed(payloads), kCompressions[seed % 4]);
    std::size_t written = seed < 8 ? 0 : 100 + dice.below(1000);
    DatasetPtr dataset = open(whole.substr(0, written));
    while (written < whole.size()) {
      const std::string piece = whole.substr(written, 1 + dice.below(written < 30 ? 5 : whole.size() / 3));
      appendTo(scratch / "data", piece);
      written += piece.size();
      dataset = followFiles(dataset).value();
    }
    expectReadBack(*dataset, payloads, dice);
  }
}

}  // namespace
}  // namespace rs::test
