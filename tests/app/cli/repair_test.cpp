// Mended copies, tags and accepted findings, as a script sees them.
#include "tests/core/media/samples.h"
#include "tests/support/builders.h"
#include "tests/support/scratch.h"

namespace rs::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Repair : public testing::Test {
 protected:
  static std::vector<std::string> numbered(int count) {
    std::vector<std::string> payloads(count);
    for (int id = 0; id < count; ++id) payloads[id] = example({{"id", ints({id})}, {"kind", strings({"plain"})}});
    return payloads;
  }

  /// The folder of the copy.
  Path repaired(const Path& data, std::vector<std::string> words) {
    Path folder = scratch / ("copy" + std::to_string(++copies));
    words.insert(words.begin(), {"repair", data, "-o", folder});
    const Outcome outcome = runProgram(words);
    EXPECT_LT(outcome.status, 2) << outcome.err;
    return folder;
  }

  static nlohmann::json jsonOf(std::vector<std::string> words) {
    words.emplace_back("--json");
    return nlohmann::json::parse(runProgram(words).out);
  }

  static nlohmann::json found(const Path& data, const std::string& filter) {
    return jsonOf({"find", data, "--where", filter})["records"];
  }

  Scratch scratch;
  int copies = 0;
};

TEST_F(Repair, MendsWhatHasOneRightAnswer) {
  std::vector<std::string> payloads;
  for (int id = 0; id < 60; ++id) {
    payloads.push_back(example({{id == 1 ? "lable" : "label", ints({id % 3})},
                                {"weight", id == 2 ? ints({2}) : floats({0.5F + static_cast<float>(id)})},
                                {"image/encoded", strings({pictureFile("rgb.png")})},
                                {"image/format", strings({id == 3 ? "JPEG" : "PNG"})},
                                {"image/object/bbox/xmin", floats({0.25F, id == 5 ? 0.75F : 0.5F})},
                                {"image/object/bbox/xmax", floats({id == 4 ? 1.004F : 0.5F, 0.75F})},
                                {"image/object/bbox/ymin", floats({0, 0})},
                                {"image/object/bbox/ymax", floats({1, 1})},
                                {"image/object/class/label", ints({1, 2})}}));
  }
  const Path copy =
      repaired(scratch.write("data", framed(payloads)),
               {"--fix", "missing-feature:label", "--fix", "mixed-type", "--fix", "wrong-format", "--fix", "bad-box"});
  EXPECT_EQ(jsonOf({"info", copy})["records"], 60);
  EXPECT_EQ(found(copy, R"(missing(label) or type(weight) != "float" or image/format != "PNG")").size(), 0);
  EXPECT_THAT(found(copy, "image/object/bbox/xmax == 1"), ElementsAre(4));
  EXPECT_THAT(found(copy, "len(image/object/class/label) == 1"), ElementsAre(5));
}

TEST_F(Repair, KeepsUntouchedBytesAndUnknownFields) {
  std::vector<std::string> payloads = numbered(3);
  for (std::string& payload : payloads) payload += sizedField(9, "ours");
  const Path copy = repaired(scratch.write("data", framed(payloads)), {"--set", "id=if(id == 1, 7, id)"});
  const std::string written = readFile(copy / "data", 9999).value();
  EXPECT_TRUE(written.starts_with(framed({payloads[0]})) && written.ends_with(framed({payloads[2]})));
  EXPECT_THAT(written.substr(framed({payloads[0]}).size(), framed({payloads[1]}).size()), HasSubstr("ours"));
  EXPECT_THAT(found(copy, "id == 7"), ElementsAre(1));
}

TEST_F(Repair, WritesEachCompressionAsTensorFlowReadsIt) {
  const std::string plain = framed(numbered(20'000));
  for (const auto& [name, content] : std::map<std::string, std::string>{
           {"plain", plain}, {"GZIP", gzipped(plain)}, {"ZLIB", zlibbed(plain)}, {"SNAPPY", snappied(plain)}})
    scratch.write("data/" + name, content);
  const Path copy = repaired(scratch / "data", {"--drop", "kind", "--shuffle", "1"});
  const Outcome read = runCommand({tensorFlowPython(), "-c", R"(
import sys, tensorflow as tf
for name in ["plain", "GZIP", "ZLIB", "SNAPPY"]:
    records = tf.data.TFRecordDataset(sys.argv[1] + "/" + name, name if name.isupper() else "").batch(99999)
    print(*[len(set(batch.numpy())) for batch in records], end=" ")
)",
                                   copy});
  EXPECT_EQ(read.out, "20000 20000 20000 20000 ") << read.err;
}

TEST_F(Repair, ShufflesEvenlyAndRepeatably) {
  const Path data = scratch.write("data", framed(numbered(4000)));
  const Path copy = repaired(data, {"--shuffle", "5"});
  const auto bytesOf = [](const Path& folder) { return readFile(folder / "data", 1 << 20).value(); };
  EXPECT_EQ(bytesOf(copy), bytesOf(repaired(data, {"--shuffle", "5"})));
  EXPECT_NE(bytesOf(copy), bytesOf(repaired(data, {"--shuffle", "6"})));
  std::array<int, 4> quarters{};
  for (const auto& record : found(copy, "id < 1000")) ++quarters.at(record.get<std::size_t>() / 1000);
  for (const int count : quarters) EXPECT_NEAR(count, 250, 50);
}

TEST_F(Repair, UpdatesTheCountsOfTfds) {
  scratch.write("set/toy-train.tfrecord-00000-of-00001", framed(numbered(10)));
  scratch.write("set/dataset_info.json", R"({"name": "toy", "splits": [{"name": "train", "shardLengths": ["10"]}]})");
  const Path copy = repaired(scratch / "set", {"--where", "id < 7", "--shards", "2"});
  EXPECT_THAT(nlohmann::json::parse(readFile(copy / "dataset_info.json", 9999).value())["splits"][0]["shardLengths"],
              testing::UnorderedElementsAre("3", "4"));
  EXPECT_TRUE(exists(copy / "toy-train.tfrecord-00001-of-00002"));
}

TEST_F(Repair, KeepsOneOfEachRepeatInEverySplitAndAmongTheChosen) {
  std::vector<std::string> payloads = numbered(3);
  payloads.push_back(payloads[0]);
  scratch.write("set/test.tfrecord", framed(numbered(1)));
  const Path train = scratch.write("set/train.tfrecord", framed(payloads));
  EXPECT_THAT(found(repaired(scratch / "set", {"--fix", "duplicate"}), "id == 0"), ElementsAre(0, 1));
  EXPECT_THAT(found(repaired(train, {"--records", "1-3", "--fix", "duplicate"}), "id == 0"), ElementsAre(2));
}

TEST_F(Repair, NeverDropsWhatAnEarlierStepHasMended) {
  std::vector<std::string> payloads(60);
  for (int id = 0; id < 60; ++id) payloads[id] = example({{id == 1 ? "lable" : "label", ints({id})}});
  const Path copy =
      repaired(scratch.write("data", framed(payloads)), {"--fix", "missing-feature:label", "--fix", "missing-feature"});
  EXPECT_THAT(found(copy, "label == 1"), ElementsAre(1));
}

TEST_F(Repair, LeavesNothingWhenItFails) {
  const Path data = scratch.write("data", framed(numbered(10)));
  EXPECT_EQ(runProgram({"repair", data, "-o", scratch / "copy", "--set", "id=id / 4"}).status, 2);
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(scratch.path()), {}), 1);
}

TEST_F(Repair, TagsFollowTheirRecords) {
  const Path data = scratch.write("data", framed(numbered(50)));
  const Path project = scratch / "review.json";
  runProgram({"tag", data, "--project", project, "--records", "3,4", "--add", "odd", "--note", "<b>why"});
  const Path copy = repaired(data, {"--where", "id != 4", "--shuffle", "1"});
  EXPECT_EQ(jsonOf({"find", copy, "--project", project, "--where", R"(tagged("odd"))"})["records"],
            found(copy, "id == 3"));
  EXPECT_THAT(runProgram({"tag", copy, "--project", project}).out, HasSubstr("data:4"));
  runProgram({"report", copy, "--project", project, "-o", scratch / "r.html"});
  EXPECT_THAT(readFile(scratch / "r.html", 1 << 20).value(), HasSubstr("&lt;b&gt;why"));
}

TEST_F(Repair, CheckFailsOnlyOnWhatIsNew) {
  std::vector<std::string> payloads = numbered(100);
  payloads[10] = example({{"id", floats({10})}, {"kind", strings({"plain"})}});
  const Path project = scratch / "review.json";
  const Path data = scratch.write("data", framed(payloads));
  runProgram({"check", data, "--project", project, "--accept"});
  EXPECT_EQ(runProgram({"check", data, "--project", project}).status, 0);
  payloads[20] = example({{"id", floats({20})}, {"kind", strings({"plain"})}});
  const auto later = jsonOf({"check", scratch.write("later", framed(payloads)), "--project", project});
  EXPECT_THAT(later["findings"][0]["records"], ElementsAre(20));
}

TEST_F(Repair, ASchemaPassesItsDataAndRefusesANewCategory) {
  std::vector<std::string> payloads = numbered(100);
  const Path data = scratch.write("data", framed(payloads));
  const Path schema = scratch.write("schema.pbtxt", runProgram({"spec", data, "--schema"}).out);
  EXPECT_EQ(runProgram({"check", data, "--spec", schema}).status, 0);
  payloads[5] = example({{"id", ints({5})}, {"kind", strings({"fancy"})}});
  EXPECT_THAT(runProgram({"check", scratch.write("later", framed(payloads)), "--spec", schema}).out,
              HasSubstr("schema-violation"));
}

}  // namespace
}  // namespace rs::test
