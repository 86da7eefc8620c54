// Commands on buckets, web servers and pipes, and on the first records of each file.
#include "tests/core/records/reading.h"
#include "tests/storage/remote_test.h"

namespace rs::test {
namespace {

class Buckets : public RemoteTest {
 protected:
  /// Records of about 10 kB, whose `id` counts from `first`.
  static std::string records(int first, int count) {
    Dice dice(first);
    Payloads payloads;
    for (int id = first; id < first + count; ++id)
      payloads.push_back(example({{"id", ints({id})}, {"blob", strings({dice.bytes(10'000)})}}));
    return framed(payloads);
  }

  /// Three shards of 200 records, the second compressed.
  void writeShards() {
    for (int shard = 0; shard < 3; ++shard) {
      const std::string content = records(200 * shard, 200);
      files.write(fmt::format("set/train-0000{}-of-00003", shard), shard == 1 ? gzipped(content) : content);
    }
  }

  void serveTerabyte() {
    files.write("seed", records(0, 40));
    serve({{"huge", {{"file", "seed"}, {"name", "huge/train"}, {"shards", 1024}, {"bytes", 1'000'000'000}}}});
  }

  static Json jsonOf(std::vector<std::string> arguments) {
    arguments.emplace_back("--json");
    const Outcome outcome = runProgram(arguments);
    EXPECT_NE(outcome.status, 2) << outcome.err;
    return Json::parse(outcome.out);
  }
};

TEST_F(Buckets, GiveWhatTheLocalFilesGiveAndAreFetchedOnce) {
  writeShards();
  serve();
  const Json local = jsonOf({"stats", files / "set"});
  EXPECT_EQ(jsonOf({"stats", "gs://data/set/train@3"}), local);
  EXPECT_LT(server->take().sent, 6'100'000);
  EXPECT_EQ(jsonOf({"stats", "gs://data/set/train-*"}), local);
  EXPECT_EQ(server->take().sent, 0);
  EXPECT_THAT(runProgram({"cache", "--clear"}).out, testing::StartsWith("0 "));
  EXPECT_EQ(jsonOf({"stats", "s3://data/set/"}), local);
}

TEST_F(Buckets, OneRecordOfATerabyteCostsLittle) {
  serveTerabyte();
  EXPECT_EQ(jsonOf({"show", "s3://data/huge/train@1024", "--record", "45"})["features"]["id"]["values"], Json{5});
  const auto served = server->take();
  EXPECT_LT(served.requests, 16);
  EXPECT_LT(served.sent, 2'000'000);
}

TEST_F(Buckets, ChosenRecordsAreFoundAcrossFilesWithNothingAfterThem) {
  writeShards();
  serve();
  const Path output = home / "out.tfrecord";
  const Json told = jsonOf({"export", "gs://data/set", "--records", "199-201", "-o", output});
  EXPECT_EQ(told["complete"], true);
  EXPECT_EQ(jsonOf({"show", output, "--record", "2"})["features"]["id"]["values"], Json{201});
  EXPECT_LT(server->take().sent, 3'000'000);
  EXPECT_THAT(runProgram({"show", "gs://data/set", "--record", "600"}).err, HasSubstr("has 600 records"));
  EXPECT_THAT(runProgram({"export", "gs://data/set", "-o", "gs://data/out.tfrecord"}).err, HasSubstr("local files"));
}

TEST_F(Buckets, TheHeadIsExactAndMarkedPartial) {
  writeShards();
  serve();
  for (const std::string& place : {std::string("gs://data/set"), (files / "set").string()}) {
    const Json found = jsonOf({"find", place, "--head", "2", "--where", "id >= 201"});
    EXPECT_EQ(found, (Json{{"partial", true}, {"count", 3}, {"records", {3, 4, 5}}}));
    for (const char* command : {"info", "stats", "check"})
      EXPECT_EQ(jsonOf({command, place, "--head", "250"})["records"], 600) << command;
  }
  const Path report = home / "report.html";
  runProgram({"report", files / "set", "--head", "1", "-o", report});
  EXPECT_THAT(readFile(report, UINT64_MAX).value(), HasSubstr("Partial: only the first record of each file"));
  EXPECT_FALSE(jsonOf({"info", files / "set"}).contains("partial"));
}

TEST_F(Buckets, DamageCountsOnlyInTheHead) {
  std::string content = records(0, 20);
  content[content.size() / 2 + 100] ^= 1;
  files.write("bad.tfrecord", content);
  serve();
  EXPECT_EQ(runProgram({"check", "gs://data/bad.tfrecord", "--head", "10", "--only-spec", "--spec",
                        home.write("spec.py", "{'id': tf.io.FixedLenFeature([], tf.int64)}")})
                .status,
            0);
  EXPECT_EQ(jsonOf({"check", "gs://data/bad.tfrecord", "--head", "11"})["findings"][0]["records"], Json{10});
}

TEST_F(Buckets, AFailedRequestIsNoFinding) {
  writeShards();
  set("RECORDSCOPE_RETRY_SECONDS", "1");
  set("RECORDSCOPE_CACHE_MB", "0");
  for (const auto& [fault, word] : {std::pair("down", "503"), {"replaced", "changed"}, {"denied", "403"}}) {
    for (const double after : {0.1, 3.0}) {
      serve({{"fault", fault}, {"after_mb", after}, {"rate_mb", 40}});
      const Outcome outcome = runProgram({"check", "gs://data/set"});
      if (outcome.status != 2 && std::string_view(fault) == "denied") continue;  // All was asked for before it began.
      EXPECT_EQ(outcome.status, 2) << fault << after;
      EXPECT_THAT(outcome.err, HasSubstr(word));
      EXPECT_EQ(outcome.out, "");
    }
  }
}

TEST_F(Buckets, ASampleThatCannotBeFetchedIsNoGuess) {
  writeShards();
  set("RECORDSCOPE_RETRY_SECONDS", "1");
  set("RECORDSCOPE_CACHE_MB", "0");
  serve();
  EXPECT_EQ(jsonOf({"info", "gs://data/set"})["records"], 600);
  // The listing works and the indexes are cached, so only the sample needs the files.
  server->take({{"fault", "down"}, {"after_mb", 0.000'001}});
  const Outcome outcome = runProgram({"info", "gs://data/set"});
  EXPECT_EQ(outcome.status, 2) << outcome.out;
}

TEST_F(Buckets, HoldSpecsLabelsSidecarsAndModels) {
  std::filesystem::copy(bundledFile("sample"), files.path(), std::filesystem::copy_options::recursive);
  files.write("spec.py", "\xEF\xBB\xBF{'label': tf.io.FixedLenFeature([2], tf.int64)}\r\n");
  files.write("labels.txt", "zero\none\n");
  files.write("tfds/a.tfrecord", framed({example({{"x", strings({std::string(24, '\1')})}})}));
  files.write("tfds/features.json", R"({"featuresDict": {"features": {"x": {"tensor":
      {"shape": {"dimensions": ["2", "3"]}, "dtype": "float32", "encoding": "bytes"}}}}})");
  serve();
  const Json checked = jsonOf({"check", "gs://data/digits.tfrecord", "--spec", "s3://data/spec.py", "--labels",
                               server->url + "/data/labels.txt"});
  EXPECT_THAT(checked.dump(), AllOf(HasSubstr("spec-mismatch"), HasSubstr("unknown-label")));
  EXPECT_EQ(jsonOf({"show", "gs://data/tfds", "--record", "0"})["features"]["x"]["values"][0]["as"]["shape"],
            (Json{2, 3}));
  Json model = jsonOf({"model", "gs://data/model"});
  EXPECT_EQ(model["path"], "gs://data/model");
  EXPECT_EQ(model["signatures"], jsonOf({"model", files / "model"})["signatures"]);
  EXPECT_THAT(runProgram({"model", "gs://data/tfds"}).err, HasSubstr("holds no model"));
}

TEST_F(Buckets, ASignedQueryReachesNoOutput) {
  files.write("cut.tfrecord", records(0, 5).substr(0, 45'000));
  serve();
  const Path report = home / "report.html";
  std::string told;
  for (const char* name : {"cut.tfrecord", "absent"}) {
    const std::string address = fmt::format("{}/data/{}?Signature=s3cret", server->url, name);
    for (const std::vector<std::string>& arguments : {std::vector<std::string>{"check", address, "--json"},
                                                      {"report", address, "-o", report},
                                                      {"spec", address},
                                                      {"check", files / "cut.tfrecord", "--spec", address},
                                                      {"check", files / "cut.tfrecord", "--labels", address},
                                                      {"model", address},
                                                      {"export", files / "cut.tfrecord", "-o", address}}) {
      std::vector<std::string> verbose = arguments;
      verbose.emplace_back("--verbose");
      const Outcome outcome = runProgram(verbose);
      told += outcome.out + outcome.err;
    }
  }
  EXPECT_THAT(told + readFile(report, UINT64_MAX).value(), AllOf(HasSubstr("truncated"), Not(HasSubstr("s3cret"))));
}

TEST_F(Buckets, ShardsOnAWebServerAreNotCalledMissing) {
  writeShards();
  serve();
  const std::string start = server->url + "/data/set/train-0000";
  EXPECT_THAT(jsonOf({"check", start + "0-of-00003", start + "2-of-00003"}).dump(), Not(HasSubstr("missing-shard")));
}

TEST_F(Buckets, APipeIsReadLikeAFile) {
  const Path path = files.write("data", gzipped(records(0, 30)));
  const Outcome piped = runCommand(
      {"/bin/sh", "-c", R"(/bin/cat "$1" | "$0" stats - --json)", helperProgram("../../bin/recordscope"), path});
  EXPECT_EQ(Json::parse(piped.out), jsonOf({"stats", path}));
}

}  // namespace
}  // namespace rs::test
