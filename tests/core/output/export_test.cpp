#include "core/output/export.h"

#include <csignal>

#include <sys/resource.h>

#include "core/output/record_text.h"
#include "core/output/report.h"
#include "tests/core/checks/analyzing.h"

namespace rs::test {
namespace {

class Exporting : public AnalysisTest {
 protected:
  std::string exported(const std::vector<std::string>& paths, const std::string& name) {
    const DatasetPtr dataset = open(paths);
    EXPECT_TRUE(exportRecords(*dataset, dataset->allRecords(), out / name, exportFormatOf(name).value()));
    return readFile(out / name, 1 << 26).value();
  }

  Scratch out;
  const Features odd{{"=key", strings({"=SUM(A1)"})},
                     {"big", ints({INT64_MIN})},
                     {"bytes", strings({"\xFF"})},
                     {"list", floats({0.1F, NAN})},
                     {"none", ""},
                     {"said", strings({"a \"b\",\nc"})}};
};

TEST_F(Exporting, SalvageKeepsSoundRecordsByteForByte) {
  std::string bytes = framed({"one", "two", ""});
  bytes[framed({"one"}).size() + 13] ^= 1;
  EXPECT_EQ(exported({scratch.write("damaged", bytes + "cut")}, "a.TFRecord"), framed({"one", ""}));
}

TEST_F(Exporting, GzipIsOneSoundStreamOfAllPieces) {
  const Maker make = [](int record) { return Features{{"x", strings({greyPixels(40, 40, record % 7)})}}; };
  const std::vector<std::string> paths{write(900, make), write(1, make), write(30, make)};
  exported(paths, "a.tfrecord.gz");
  const DatasetPtr packed = open({out / "a.tfrecord.gz"});
  EXPECT_EQ(packed->shard(0).index.compression, Compression::Gzip);
  EXPECT_EQ(packed->shard(0).index.stream.faults.size(), 0);
  EXPECT_TRUE(exported({out / "a.tfrecord.gz"}, "b.tfrecord") == exported(paths, "c.tfrecord"));
}

TEST_F(Exporting, TextFormatsAreExactAndTextStaysText) {
  const Path path = writePayloads({example(odd), example({{"big", ints({})}, {"said", strings({""})}})});
  EXPECT_EQ(exported({path}, "a.csv"),
            "record,\"'=key\",\"big\",\"bytes\",\"list\",\"none\",\"said\"\n"
            "0,\"'=SUM(A1)\",-9223372036854775808,base64:/w==,\"[0.1,\"\"NaN\"\"]\",,\"a \"\"b\"\",\nc\"\n"
            "1,,\"[]\",,,,\"\"\n");
  EXPECT_THAT(
      exported({path}, "a.jsonl"),
      testing::StartsWith(R"j({"version":1,"record":0,"features":{"=key":["=SUM(A1)"],"big":[-9223372036854775808],)j"
                          R"("bytes":[{"base64":"/w=="}],"list":[0.1,"NaN"],"none":null,"said":["a \"b\",\nc"]}})"
                          "\n"));
  const std::string payload = example({{"a\"", strings({"\xFF"})}});
  EXPECT_EQ(recordTextProto(Example(payload)),
            "features {\n  feature {\n    key: \"a\\\"\"\n    value {\n      bytes_list {\n        value: \"\\377\"\n  "
            "    }\n    }\n  }\n}\n");
}

TEST_F(Exporting, NothingIsLeftAfterARefusalAStopOrAFullDisk) {
  const Path path = write(2000, [this](int) { return odd; });
  const DatasetPtr dataset = open({path});
  const auto attempt = [&](const Path& target, const ScanOptions& options) {
    return exportRecords(*dataset, dataset->allRecords(), target, ExportFormat::TfRecord, {options}).error().message;
  };
  std::filesystem::create_symlink(path, scratch / "link");
  EXPECT_THAT(attempt(scratch / "link", {}), HasSubstr("never written over"));
  const std::stop_source stop;
  EXPECT_THAT(attempt(out / "a", {stop.get_token(), [&](double) { stop.request_stop(); }}), HasSubstr("stopped"));

  rlimit before{};
  getrlimit(RLIMIT_FSIZE, &before);
  const rlimit small{10'000, before.rlim_max};
  std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &small);
  const std::string message = attempt(out / "a", {});
  setrlimit(RLIMIT_FSIZE, &before);
  EXPECT_THAT(message, HasSubstr("cannot write"));
  EXPECT_TRUE(std::filesystem::is_empty(out.path()));
}

TEST_F(Exporting, AnOutputKeepsItsModeAndAReportItsEnding) {
  const Path path = writePayloads({example(odd)});
  const Path before = out.write("a.tfrecord", "old");
  std::filesystem::permissions(before, std::filesystem::perms::owner_all);
  EXPECT_EQ(runProgram({"report", path, "-o", before}).status, 2);
  EXPECT_EQ(readFile(before, 9).value(), "old");
  exported({path}, "a.tfrecord");
  EXPECT_EQ(std::filesystem::status(before).permissions(), std::filesystem::perms::owner_all);
}

TEST_F(Exporting, PicturesGetSafeNames) {
  const std::string jpeg = pictureFile("turned.jpg");
  const DatasetPtr dataset = open({write(2, [&](int record) {
    return Features{{"../up", strings({jpeg, jpeg})},
                    {"image", strings({tensorOf(DType::UInt8, {28, 28}, greyPixels(28, 28, record))})}};
  })});
  EXPECT_EQ(exportPictures(*dataset, dataset->allRecords(), out / "new/", inferReadings(*dataset)).value().pictures, 6);
  EXPECT_EQ(readFile(out / "new/1-___up-1.jpg", 1 << 20).value(), jpeg);
  EXPECT_EQ(decode(readFile(out / "new/0-image.png", 1 << 20).value())->array.data, greyPixels(28, 28, 0));
  EXPECT_THAT(exportPictures(*dataset, dataset->allRecords(), out / "new", {}).error().message,
              HasSubstr("not an empty folder"));
}

TEST_F(Exporting, RecordsWithFindingsAreLeftOutHoweverMany) {
  const Path path = write(
      5000, [](int record) { return Features{{"id", ints({record})}, {"x", floats({record % 3 == 0 ? NAN : 1})}}; });
  EXPECT_THAT(runProgram({"export", path, "--without-findings", "-o", out / "a.tfrecord", "--json"}).out,
              HasSubstr(R"("records":3333,)"));
}

TEST_F(Exporting, FindingsThatLeaveNoRecordAreNamed) {
  const Path path = write(50, [](int record) { return Features{{"id", ints({record})}, {"x", floats({NAN})}}; });
  const Outcome outcome = runProgram({"export", path, "--without-findings", "-o", out / "a.tfrecord"});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("every record has a warning or an error, so there is none to write. `x`"));
  EXPECT_TRUE(std::filesystem::is_empty(out.path()));
}

TEST_F(Exporting, NothingToWriteOrAnInputReplacesNothing) {
  const Path path = writePayloads({example({{"label", ints({0})}})});
  std::string damaged = framed({"one"});
  damaged[13] ^= 1;
  const Path kept = out.write("kept.csv", "cat\n");
  EXPECT_EQ(runProgram({"export", path, "--where", "label == 9", "-o", kept}).status, 2);
  EXPECT_EQ(runProgram({"export", scratch.write("damaged", damaged), "-o", kept}).status, 2);
  EXPECT_EQ(runProgram({"export", path, "--labels", kept, "-o", kept}).status, 2);
  EXPECT_EQ(readFile(kept, 9).value(), "cat\n");
}

TEST_F(Exporting, LostInputAndMergedSplitsAreSaid) {
  const auto json = [&](const Path& path) {
    return runProgram({"export", path, "-o", out / "a.tfrecord", "--json"}).out;
  };
  scratch.write("whole/train.tfrecord", framed({"a"}));
  scratch.write("whole/val.tfrecord", framed({"b"}));
  scratch.write("short/s-00000-of-00003", framed({"a"}));
  EXPECT_THAT(json(scratch / "whole"),
              HasSubstr(R"("complete":true,"warnings":["The splits train and val are now merged."])"));
  EXPECT_THAT(json(scratch / "short"),
              HasSubstr(R"("complete":false,"warnings":["Part of the input could not be read: 2 missing shards."])"));
  EXPECT_THAT(json(scratch.write("cut", framed({"a"}) + "cut")), HasSubstr(R"("complete":false)"));
}

TEST_F(Exporting, AReportWithOnlySilencedFindingsDoesNotCallTheDataSound) {
  const DatasetPtr dataset = open({write(3, [](int record) { return Features{{"id", ints({record})}}; })});
  Analysis found = analyzeRecords(*dataset, dataset->allRecords(), {}).value();
  found.findings.clear();
  EXPECT_THAT(reportPage(*dataset, dataset->allRecords(), found, {}, 2),
              testing::AllOf(HasSubstr("None but 2 that are silenced or accepted."),
                             testing::Not(HasSubstr("Nothing is wrong"))));
}

TEST_F(Exporting, RepeatsAreLeftOutAmongTheChosenRecords) {
  const Path path = write(5000, [](int record) { return Features{{"id", ints({record % 100})}}; });
  EXPECT_THAT(runProgram({"export", path, "--records", "50-4999", "--without-repeats", "--ignore", "duplicate", "-o",
                          out / "a.tfrecord", "--json"})
                  .out,
              HasSubstr(R"("records":100,"skipped":0,"with_findings":0,"repeats":4850)"));
}

TEST_F(Exporting, TheReportIsOnePageOfEscapedText) {
  const Path path = write(30, [](int record) {
    return Features{{"<b>`", strings({record == 3 ? "" : "<script>alert(1)</script>"})},
                    {"image", strings({greyPixels(28, 28, record)})}};
  });
  const DatasetPtr dataset = open({path});
  const std::string page = reportPage(*dataset, dataset->allRecords(), analysis({path}), inferReadings(*dataset));
  EXPECT_THAT(page, testing::AllOf(HasSubstr("&lt;script&gt;alert(1)"), HasSubstr("empty-feature"),
                                   HasSubstr("data:image/png;base64,")));
  EXPECT_THAT(page, testing::Not(testing::AnyOf(HasSubstr("<script"), HasSubstr("<b>`"), HasSubstr("://"))));
}

}  // namespace
}  // namespace rs::test
