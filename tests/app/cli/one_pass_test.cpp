// A check makes one pass, and says the same of compressed files as of plain ones.
#include "tests/core/records/reading.h"

namespace rs::test {
namespace {

class OnePass : public testing::Test {
 protected:
  /// Of 8 MB. The pixels of the first `blank` records tell nothing of their shape.
  static std::string digits(int blank) {
    Dice dice(1);
    Payloads payloads;
    for (int record = 0; record < 2000; ++record) {
      std::string pixels(64 * 64, '\0');
      for (std::size_t at = 0; at < pixels.size() && record >= blank; ++at)
        pixels[at] = static_cast<char>(at / 64 + 2 * (at % 64) + dice.below(4));
      payloads.push_back(
          example({{"image_raw", strings({pixels})}, {"label", ints({static_cast<std::int64_t>(dice.below(10))})}}));
    }
    return framed(payloads);
  }

  /// Gives the log.
  std::string expectSameAsPlain(const std::string& content, std::vector<std::string> arguments) {
    arguments.insert(arguments.end(), {"--json", "--verbose", scratch.write("data", content)});
    const Outcome plain = runProgram(arguments);
    scratch.write("data", gzipped(content, 0));
    const Outcome compressed = runProgram(arguments);
    EXPECT_EQ(compressed.out, plain.out);
    EXPECT_NE(plain.out, "") << plain.err;
    return compressed.err;
  }

  Scratch scratch;
};

TEST_F(OnePass, TheRulesASpecAndAModelShareThePassThatIndexes) {
  const Path spec = scratch.write("spec.py", R"({"label": tf.io.FixedLenFeature([2], tf.int64)})");
  const std::string log =
      expectSameAsPlain(digits(0), {"check", "--spec", spec, "--model", bundledFile("sample/model")});
  EXPECT_THAT(log, HasSubstr("scanning the records as they are indexed"));
  EXPECT_THAT(log, testing::Not(HasSubstr("scanning 2,000 records")));
}

TEST_F(OnePass, AStartThatMisleadsCostsASecondPassAndChangesNothing) {
  EXPECT_THAT(expectSameAsPlain(digits(1500), {"stats"}), HasSubstr("so the scan is done again"));
}

TEST_F(OnePass, AMistypedKeyIsToldOfWithNoScan) {
  const Outcome outcome =
      runProgram({"check", scratch.write("data", gzipped(digits(0), 0)), "--as", "raw=uint8", "--verbose"});
  EXPECT_THAT(outcome.err, HasSubstr("no record has the key `raw`"));
  EXPECT_THAT(outcome.err, testing::Not(HasSubstr("scanning")));
}

}  // namespace
}  // namespace rs::test
