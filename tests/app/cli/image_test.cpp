#include <gmock/gmock.h>

#include "core/media/codecs/decode.h"
#include "tests/support/builders.h"
#include "tests/support/scratch.h"

namespace rs::test {
namespace {

using testing::HasSubstr;

class Image : public testing::Test {
 protected:
  Outcome draw(const std::string& record, const std::vector<std::string>& flags, const char* output = "out.png") {
    std::vector<std::string> arguments{
        "image", scratch_.write("a.tfrecord", framed({record})), "--record", "0", "-o", scratch_ / output};
    arguments.insert(arguments.end(), flags.begin(), flags.end());
    return runProgram(arguments);
  }
  Array drawn() { return decode(readFile(scratch_ / "out.png", 1 << 20).value()).value().array; }

  Scratch scratch_;
};

TEST_F(Image, WritesTheViewsPixels) {
  const Outcome outcome = draw(example({{"x", strings({"\1\2\3\4\5\6"})}}), {"--as", "uint8[1,2,3]:bgr", "--json"});
  EXPECT_THAT(outcome.out, HasSubstr(R"({"feature":"x","kind":"raw","dtype":"uint8","shape":[1,2,3])"));
  EXPECT_EQ(drawn(), (Array{DType::UInt8, {1, 2, 3}, "\3\2\1\6\5\4"}));
}

TEST_F(Image, NoShardIsReplacedByAPicture) {
  const Path shard = scratch_.write("train-00000", "records");
  EXPECT_EQ(draw(example({{"x", strings({"\1\2"})}}), {"--as", "uint8[1,2]"}, "train-00000").status, 2);
  EXPECT_THAT(runProgram({"--sample", "--screenshot", shard}).err, HasSubstr("not written over"));
  EXPECT_EQ(readFile(shard, 100).value(), "records");
}

TEST_F(Image, IndexPicksAValueAStepOrAFrame) {
  draw(example({{"x", strings({"\1\2", "\3\4"})}}), {"--as", "uint8[1,2]", "--index", "1"});
  EXPECT_EQ(drawn().data, "\3\4");
  draw(sequenceExample({}, {{"x", {strings({"\1\2"}), strings({"\5\6"})}}}), {"--as", "uint8[1,2]", "--index", "1"});
  EXPECT_EQ(drawn().data, "\5\6");
  draw(example({{"x", strings({"\1\2\6\7"})}}), {"--as", "uint8[2,1,2]:frames", "--index", "1"});
  EXPECT_EQ(drawn().data, "\6\7");
}

TEST_F(Image, DrawsWhatDecodesOfACutJpegAndWarns) {
  const std::string jpeg = readFile(fixture("media/turned.jpg"), 1 << 20).value();
  const Outcome outcome = draw(example({{"x", strings({jpeg.substr(0, jpeg.size() - 40)})}}), {});
  EXPECT_THAT(outcome.err, HasSubstr("Premature end"));
  EXPECT_EQ(drawn().shape, (Shape{24, 40, 3}));
}

TEST_F(Image, RefusesWithTheCauseAndWritesNothing) {
  const std::string record = example({{"title", strings({"word"})}});
  const auto refusal = [&](const std::vector<std::string>& flags, const char* output = "out.png") {
    const Outcome outcome = draw(record, flags, output);
    EXPECT_EQ(outcome.status, 2);
    return outcome.err;
  };
  EXPECT_THAT(refusal({}), HasSubstr("no picture"));
  EXPECT_THAT(refusal({"--feature", "titles"}), HasSubstr("did you mean `title`"));
  EXPECT_THAT(refusal({"--as", "uint8[3,3]"}), HasSubstr("3×3 = 9 bytes, and there are 4"));
  EXPECT_THAT(refusal({"--as", "uint8[2,2]"}, "a.tfrecord"), HasSubstr("never written over"));
  EXPECT_FALSE(std::filesystem::exists(scratch_ / "out.png"));
}

}  // namespace
}  // namespace rs::test
