// Gzip files of several members.
#include "core/checks/files/container_rules.h"
#include "tests/core/records/reading.h"

namespace rs::test {
namespace {

class JoinedGzip : public ReaderTest {
 protected:
  std::vector<std::string> effectsOf(Bytes content) {
    std::vector<std::string> effects;
    for (const Finding& finding : containerFindings(*open(content))) effects.push_back(finding.effect);
    return effects;
  }

  /// A member of exactly this size.
  std::string memberOfSize(std::size_t size) {
    for (std::size_t payload = size - 100;; ++payload) {
      if (std::string member = gzipped(framed({std::string(payload, 'x')}), 0); member.size() >= size) return member;
    }
  }

  const std::string small = gzipped(evenRecords(3));
  const std::string empty = gzipped("");
  static constexpr const char* kDrops = "TensorFlow drops the records after it in silence.";
};

// The expected verdicts are those of TFRecordDataset in TensorFlow 2.19.1.
TEST_F(JoinedGzip, AnEmptyMemberEndsTheFileOnceTensorFlowHasBufferedTheRest) {
  EXPECT_THAT(effectsOf(small + small), IsEmpty());
  EXPECT_THAT(effectsOf(small + empty + small), ElementsAre(kDrops));
  EXPECT_THAT(effectsOf(empty + small), ElementsAre(kDrops));
  EXPECT_THAT(effectsOf(small + empty + empty), IsEmpty());
  EXPECT_THAT(effectsOf(small + empty + memberOfSize(300'000)), IsEmpty());
  EXPECT_THAT(effectsOf(memberOfSize(300'000) + empty + small), ElementsAre(kDrops));
  EXPECT_EQ(open(small + empty + small)->recordCount(), 6);
}

TEST_F(JoinedGzip, SoDoesATrailerThatStartsTensorFlowsLastBuffer) {
  constexpr std::size_t kBuffer = 256 << 10;
  EXPECT_THAT(effectsOf(memberOfSize(kBuffer) + small), IsEmpty());
  EXPECT_THAT(effectsOf(memberOfSize(kBuffer + 1) + small), ElementsAre(kDrops));
  EXPECT_THAT(effectsOf(memberOfSize(kBuffer + 8) + small), ElementsAre(kDrops));
  EXPECT_THAT(effectsOf(memberOfSize(kBuffer + 9) + small), IsEmpty());
}

TEST_F(JoinedGzip, NoFlippedBitInTheFirstMemberLosesTheOthers) {
  Dice dice(3);
  const Payloads later = dice.payloads(20, 40, 0x0F);
  const std::string rest =
      gzipped(framed({later.begin(), later.begin() + 10})) + gzipped(framed({later.begin() + 10, later.end()}));
  for (std::size_t bit = 0; bit < small.size() * 8; ++bit) {
    std::string first = small;
    first[bit / 8] ^= static_cast<char>(1 << bit % 8);
    EXPECT_THAT(soundPayloads(*open(first + rest)), testing::IsSupersetOf(later)) << "bit " << bit;
  }
  EXPECT_EQ(soundPayloads(*open(std::string(512, '\0') + rest)), later);
}

}  // namespace
}  // namespace rs::test
