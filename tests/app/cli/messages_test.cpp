// Records that are not Examples, as a script sees them.
#include "tests/core/media/samples.h"
#include "tests/support/builders.h"
#include "tests/support/scratch.h"

namespace rs::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Messages : public testing::Test {
 protected:
  static std::string doubleField(std::uint32_t number, double value) {
    std::string field = varint(number << 3 | 1);
    appendRaw(field, value);
    return field;
  }

  /// With the options for `Sweep`s, of which record 1 is the fast one.
  std::vector<std::string> sweeps(std::vector<std::string> words) const {
    scratch.write("parts/unit.proto", "syntax = 'proto3'; enum Unit { METRES = 0; FEET = 1; }");
    const Path proto = scratch.write("rig/rig.proto",
                                     "\xEF\xBB\xBFsyntax = 'proto3';\r\npackage rig; import 'parts/unit.proto';"
                                     "message Lens { string name = 1; sint32 tilt = 2; } message Sweep { double speed "
                                     "= 1; Unit unit = 2; repeated Lens lenses = 3; }");
    const std::string lenses =
        sizedField(3, sizedField(1, "front")) + sizedField(3, sizedField(1, "rear") + varintField(2, 3));
    const Path data =
        scratch.write("sweeps", framed({doubleField(1, 0.1), doubleField(1, 1e9 + 0.25) + varintField(2, 1) + lenses}));
    words.insert(words.end(), {data, "--proto", proto, "--message", "Sweep"});
    return words;
  }

  static nlohmann::json answerTo(std::vector<std::string> words) {
    words.emplace_back("--json");
    const Outcome outcome = runProgram(words);
    EXPECT_LT(outcome.status, 2) << outcome.err;
    return nlohmann::json::parse(outcome.out);
  }

  Scratch scratch;
};

TEST_F(Messages, FieldsBecomeFeaturesAndDoublesStayExact) {
  const auto features = answerTo(sweeps({"show", "--record", "1"}))["features"];
  EXPECT_EQ(features["speed"]["values"][0], 1e9 + 0.25);
  EXPECT_EQ(features["unit"]["values"][0]["text"], "FEET");
  EXPECT_THAT(features["lenses/tilt"]["values"], ElementsAre(0, -2));
  EXPECT_THAT(answerTo(sweeps({"find", "--where", "speed == 0.1"}))["records"], ElementsAre(0));
  EXPECT_EQ(answerTo(sweeps({"stats"}))["features"]["speed"]["max"], 1e9 + 0.25);
  runProgram(sweeps({"export", "-o", scratch / "a.csv", "--column", "speed"}));
  EXPECT_EQ(readFile(scratch / "a.csv", 99).value(), "record,speed\n0,0.1\n1,1000000000.25\n");
}

TEST_F(Messages, ACopyKeepsTheStoredBytesAndIsNeverEdited) {
  runProgram(sweeps({"export", "-o", scratch / "a.tfrecord"}));
  EXPECT_EQ(readFile(scratch / "a.tfrecord", 999).value(), readFile(scratch / "sweeps", 999).value());
  EXPECT_THAT(runProgram(sweeps({"repair", "-o", scratch / "copy", "--drop", "speed"})).err, HasSubstr("not changed"));
}

TEST_F(Messages, AnAbsentFieldOrAnEmptyTensorKeepsItsPlace) {
  const Path proto =
      scratch.write("a.proto", "message A { message B { optional int32 score = 1; } repeated B b = 1; }");
  const Path data = scratch.write("data", framed({sizedField(1, "") + sizedField(1, varintField(1, 5))}));
  EXPECT_EQ(answerTo({"find", data, "--proto", proto, "--message", "A", "--where", "b/score[1] == 5"})["count"], 1);
  const Path tensors =
      scratch.write("tensors", framed({tensorOf(DType::Int32, {1}, "abcd"), tensorOf(DType::Int32, {0}, "")}));
  EXPECT_EQ(answerTo({"find", tensors, "--where", R"(type(tensor) == "int64")"})["count"], 2);
}

TEST_F(Messages, AFeatureMayHoldAMessage) {
  const Path proto = scratch.write("a.proto", "syntax = 'proto2'; message Inner { optional int64 depth = 1; }");
  const Path data =
      scratch.write("data", framed({example({{"inner", strings({varintField(1, 7)})}, {"id", ints({1})}})}));
  EXPECT_EQ(answerTo({"find", data, "--proto", proto, "--message", "inner=Inner", "--where",
                      "inner/depth == 7 and id == 1"})["count"],
            1);
}

TEST_F(Messages, TensorFlowsOwnKindsNeedNoSchema) {
  const std::string page = sizedField(1, example({{"grade", ints({4})}}));
  const std::string request = sizedField(1, sizedField(1, "ranker")) +
                              sizedField(2, sizedField(1, "x") + sizedField(2, tensorOf(DType::UInt8, {}, "\x05")));
  const std::string loss = sizedField(1, "loss") + sizedField(8, tensorOf(DType::UInt8, {}, "\x02"));
  for (const auto& [payload, filter] : std::map<std::string, std::string>{
           {page + page + sizedField(2, example({{"query", strings({"q"})}})),
            R"(len(examples/grade) == 2 and context/query == "q")"},
           {sizedField(6, sizedField(1, request)), R"(model == "ranker" and inputs/x == 5)"},
           {doubleField(1, 1.7e9) + varintField(2, 9) +
                sizedField(5, sizedField(1, loss) + sizedField(1, sizedField(1, "bare"))),
            "step == 9 and summary/loss == 2 and empty(summary/bare)"},
           {varintField(1, 300) + sizedField(4, sizedField(2, pictureFile("rgb.png"))),
            R"(format(`message/4/2`) == "png")"}}) {
    const Path data = scratch.write("data", framed({payload}));
    EXPECT_EQ(answerTo({"find", data, "--where", filter})["count"], 1) << filter;
    EXPECT_EQ(answerTo({"info", data})["payload"], "other");
    EXPECT_EQ(runProgram({"check", data}).status, 0) << filter;
  }
}

TEST_F(Messages, AnElementOfDatasetSaveIsOneRecord) {
  const Outcome saved = runCommand({tensorFlowPython(), "-c", R"(
import sys, tensorflow as tf
for count in (5, 30000):
    data = tf.data.Dataset.range(count).map(lambda n: {"z": n, "a": (tf.strings.as_string(n), tf.fill([3, 3], n))})
    data.save(sys.argv[1], compression="GZIP")
)",
                                    scratch / "saved"});
  ASSERT_EQ(saved.status, 0) << saved.err;
  EXPECT_EQ(answerTo({"check", scratch / "saved"})["records"], 30'000);
  EXPECT_THAT(answerTo({"find", scratch / "saved", "--where",
                        R"(z == 29998 and `a/0` == "29998" and sum(`a/1`) == 9 * z)"})["records"],
              ElementsAre(29'998));
  EXPECT_EQ(answerTo({"show", scratch / "saved", "--record", "20001"})["features"]["z"]["values"][0], 20'001);
}

TEST_F(Messages, VocabulariesOfBothKindsGiveText) {
  const Path data = scratch.write("data", framed({example({{"input_ids", ints({1, 2, 3, 0, 0})}})}));
  const auto textBy = [&](const std::string& vocabulary) {
    return answerTo({"show", data, "--record", "0", "--vocab",
                     scratch.write("words", vocabulary)})["features"]["input_ids"]["text"];
  };
  EXPECT_EQ(textBy("\xEF\xBB\xBF[PAD]\r\n#\r\nrain\r\n##ing\r\n"), "# raining");
  std::string model;
  for (const auto& [piece, type] : {std::pair("<pad>", 3), {"▁the", 1}, {"▁rain", 1}, {"ing", 1}, {"<unk>", 2}})
    model += sizedField(1, sizedField(1, piece) + std::string("\x15\0\0\0\0", 5) + varintField(3, type));
  EXPECT_EQ(textBy(model), "the raining");
  EXPECT_THAT(runProgram({"find", data, "--where", R"(text(input_ids) == "a")"}).err, HasSubstr("--vocab"));
}

TEST_F(Messages, SoundsAndBigEndianNumbersAreRead) {
  for (const std::string kind : {"flac", "ogg", "mp3"}) {
    const Path data = scratch.write("data", framed({example({{"sound", strings({pictureFile("tone." + kind)})}})}));
    EXPECT_EQ(answerTo({"show", data, "--record", "0"})["features"]["sound"]["values"][0]["as"]["kind"], kind);
    EXPECT_EQ(answerTo({"find", data, "--where", "max(sound) > 0.2"})["count"], 1) << kind;
  }
  const Path data = scratch.write("data", framed({example({{"raw", strings({"\x01\x02\x03\x04"})}})}));
  EXPECT_EQ(answerTo({"find", data, "--as", "raw=uint16[2]:be", "--where", "raw[0] == 258"})["count"], 1);
}

}  // namespace
}  // namespace rs::test
