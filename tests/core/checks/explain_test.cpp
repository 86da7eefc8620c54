// Dry runs, written parsers and pasted errors.
#include "core/checks/explain/explain.h"

#include "core/checks/dry_run/dry_run.h"
#include "core/spec/read/spec_reader.h"
#include "core/spec/write/python_writer.h"
#include "core/tasks/write_spec.h"
#include "tests/core/checks/analyzing.h"

namespace rs::test {
namespace {

class Explaining : public AnalysisTest {
 protected:
  /// 100 records of one feature, of which 7 and 50 are `odd`.
  Path writeOdd(const std::function<std::string(int)>& usual, const std::optional<std::string>& odd) {
    return write(100, [&](int record) {
      const bool departs = record == 7 || record == 50;
      Features features{{"id", ints({record})}};
      if (!departs || odd) features.emplace_back("x", departs ? *odd : usual(record));
      return features;
    });
  }
  Path writeAll(const std::function<std::string(int)>& usual) { return writeOdd(usual, usual(1000)); }

  static Explanation explain(const Path& path, const std::string& error) {
    const DatasetPtr dataset = open({path});
    return explainError(*dataset, "Traceback (most recent call last):\n  File \"a.py\"\n" + error,
                        {{}, inferReadings(*dataset)})
        .value();
  }
  static Finding cause(const Path& path, const std::string& error) {
    const Explanation explanation = explain(path, error);
    EXPECT_EQ(explanation.conclusion, "") << error;
    return explanation.findings.empty() ? Finding() : explanation.findings[0];
  }
  static DryRun tryOut(const Path& path, const std::string& spec) {
    const DatasetPtr dataset = open({path});
    return dryRun(*dataset, dataset->allRecords(), parseSpec(spec).value()).value();
  }
  static std::string parserOf(const Path& path, const std::optional<View>& view = {}) {
    const DatasetPtr dataset = open({path});
    const Readings readings = inferReadings(*dataset).with("x", view);
    return parserModule(*dataset, runWriteSpec({{.dataset = dataset, .readings = readings}}, {}).value().inferred);
  }

  static std::string number(int /*record*/) { return floats({1}); }
  static std::string raw(int record) { return strings({greyPixels(28, 28, record)}); }
  static std::string tensor(int record) {
    return strings({tensorOf(DType::UInt8, {28, 28}, greyPixels(28, 28, record))});
  }
  static std::string jpeg(int /*record*/) { return strings({pictureFile("turned.jpg")}); }
};

TEST_F(Explaining, ADryRunShowsWantedBesideFound) {
  const DryRun run =
      tryOut(writeOdd(number, floats({})),
             "{'x': tf.io.FixedLenFeature([], tf.float32, 0), 'ID': tf.io.FixedLenFeature([], tf.int64)}");
  EXPECT_EQ(run.rejected, 100);
  EXPECT_EQ(run.rows.at(0).found, "float32[0…1]");
  EXPECT_EQ(recordsOf(run.findings.at(0)), (Numbers{7, 50}));
  EXPECT_THAT(run.findings.at(1).message, HasSubstr("The nearest key there is `id`"));
  EXPECT_EQ(run.rows.at(2).key, "id");
}

TEST_F(Explaining, ABareDictIsForTheListsIfTheDataHasThem) {
  const Path path = writePayloads(
      {sequenceExample({}, {{"x", {ints({1}), ints({2})}}}), sequenceExample({}, {{"x", {ints({1, 2})}}})});
  EXPECT_EQ(recordsOf(tryOut(path, "{'x': tf.io.FixedLenSequenceFeature([], tf.int64)}").findings.at(0)), Numbers{1});
  EXPECT_THAT(tryOut(path, "{'x': tf.io.FixedLenFeature([], tf.int64)}").findings.at(0).fix,
              HasSubstr("parse_single_sequence_example"));
}

TEST_F(Explaining, TheWrittenSpecAcceptsEveryRecord) {
  for (const std::optional<std::string>& odd : {std::optional<std::string>(), {""}, {floats({})}, {floats({1, 2})}}) {
    const Path path = writeOdd(number, odd);
    EXPECT_EQ(tryOut(path, parserOf(path)).rejected, 0) << parserOf(path);
  }
  const Path sequences =
      writePayloads({sequenceExample({{"c", ints({1})}}, {{"x", {ints({1})}}}), sequenceExample({{"c", ""}}, {})});
  EXPECT_EQ(tryOut(sequences, parserOf(sequences)).rejected, 0) << parserOf(sequences);
  const Path quoted = write(1, [](int) {
    return Features{
        {"it's \"x\"\\\n\xFF"
         "1",
         ints({1})}};
  });
  EXPECT_EQ(tryOut(quoted, parserOf(quoted)).rejected, 0) << parserOf(quoted);
}

TEST_F(Explaining, TheWrittenParserDecodesWithStaticShapes) {
  EXPECT_THAT(parserOf(writeAll(tensor)),
              HasSubstr("tf.io.parse_tensor(value, tf.uint8)\n    value = tf.ensure_shape(value, [28, 28])"));
  EXPECT_THAT(parserOf(writeAll(raw)),
              HasSubstr("tf.io.decode_raw(value, tf.uint8)\n    value = tf.reshape(value, [28, 28])"));
  EXPECT_THAT(parserOf(writeAll(raw), View::parse("int16[14,28]").value()),
              HasSubstr("tf.int16)\n    value = tf.reshape(value, [14, 28])"));
  const std::string picture = pictureFile("turned.jpg");
  EXPECT_THAT(parserOf(writeOdd(jpeg, strings({picture.substr(0, picture.size() - 9)}))), HasSubstr("left as stored"));
  EXPECT_THAT(parserOf(writeAll(jpeg)), testing::Not(HasSubstr("left as stored")));
  EXPECT_THAT(parserOf(scratch.write("packed", gzipped(framed({example({{"x", number(0)}})})))),
              HasSubstr("compression_type=\"GZIP\""));
}

TEST_F(Explaining, AnErrorLeadsToItsRecordsOnlyWhereTheyAre) {
  struct Case {
    std::string (*usual)(int);
    std::optional<std::string> odd;
    std::string error;
  };
  const std::string cut = pictureFile("turned.jpg").substr(0, pictureFile("turned.jpg").size() - 9);
  const std::vector<Case> cases{
      {number, std::nullopt, "Name: <unknown>, Feature: x is required but could not be found."},
      {number, "", "\x1b[0;31mFeature: x (data type: float) is\nrequired but could not be found."},
      {number, ints({1}), "Key: x, Index: 3.  Data types don't match. Data type: int64 but expected type: float"},
      {number, ints({1}), "Key: x.  Data types don\\'t match. Expected type: float"},
      {number, floats({}),
       "Key: x, Index: 0.  Number of float values != expected.  Values size: 0 but output shape: []"},
      {raw, strings({std::string(783, 'a')}),
       "Input to DecodeRaw has length 783 that is not a multiple of 4, the size of float"},
      {raw, strings({std::string(780, 'a')}),
       "DecodeRaw requires input strings to all be the same size, but element 1 has size 780 != 784"},
      {raw, strings({greyPixels(28, 84, 1)}),
       "Input to reshape is a tensor with 2352 values, but the requested shape has 784"},
      {tensor, strings({tensorOf(DType::UInt8, {28, 27}, greyPixels(28, 27, 1))}),
       "Input to reshape is a tensor with 756 values, but the requested shape has 784"},
      {tensor, strings({tensorOf(DType::UInt8, {28, 27}, greyPixels(28, 27, 1))}),
       "Cannot batch tensors with different shapes in component 0. First element had shape [28,28] and element 7 had "
       "shape [28,27]."},
      {tensor, strings({tensorOf(DType::Float32, {1}, "abcd")}),
       "Type mismatch between parsed tensor (float) and dtype (uint8)"},
      {tensor, strings({"text"}), "Could not parse `serialized` as TensorProto, base64: dGV4dA"},
      {jpeg, strings({cut}), "jpeg::Uncompress failed. Invalid JPEG data or crop window."},
      {jpeg, strings({"<html>"}), "Unknown image file format. One of JPEG, PNG, GIF, BMP required."},
      {jpeg, strings({""}), "Input is empty.\n\t [[{{node decode_image/DecodeImage}}]]"},
  };
  for (const Case& each : cases) {
    EXPECT_EQ(recordsOf(cause(writeOdd(each.usual, each.odd), each.error)), (Numbers{7, 50})) << each.error;
    EXPECT_THAT(explain(writeAll(each.usual), each.error).conclusion, HasSubstr("nothing in these 100 records"))
        << each.error;
  }
  EXPECT_EQ(recordsOf(cause(writeOdd(number, floats({1, 2})), "Key: x.  Can't parse serialized Example.")),
            (Numbers{7, 50}));
}

TEST_F(Explaining, TheCorrectedCodeMeetsNoSecondFault) {
  const Path path = writePayloads({example({{"x", number(0)}}), example({}), example({{"x", floats({1, 2})}})});
  EXPECT_EQ(tryOut(path, cause(path, "Feature: x is required but could not be found").code).rejected, 0);
}

TEST_F(Explaining, SoundDataPutsTheBlameOnTheReader) {
  const std::vector<std::tuple<std::string (*)(int), std::string, std::string>> cases{
      {tensor, "Input to DecodeRaw has length 799 that is not a multiple of 8, the size of int64", "parse_tensor"},
      {tensor, "Input to reshape is a tensor with 799 values, but the requested shape has 784", "parse_tensor"},
      {tensor, "Type mismatch between parsed tensor (uint8) and dtype (float)", "tf.uint8"},
      {tensor, "Feature x_xf (Tensor(\"a:0\", shape=(None, None))) had invalid shape (None, None) for FixedLenFeature",
       "tf.map_fn"},
      {raw, "Input to reshape is a tensor with 6272 values, but the requested shape has 25088",
       "decode_raw(value, tf.uint8)"},
      {raw, "ValueError: rank of shape must be at least 2 not: 1", "[28, 28]"},
      {raw, "Shape must be rank 3 but is rank 1", "reshape(value, [28, 28, 1])"},
      {raw, "Unknown image file format. One of JPEG, PNG, GIF, BMP required.", "decode_raw"},
      {raw, "Key: x.  Can't parse serialized Example.", "FixedLenFeature([], tf.string)"},
      {number, "inflate() failed with error -3: incorrect header check", "TFRecordDataset(paths)"},
  };
  for (const auto& [usual, error, code] : cases) {
    const Finding finding = cause(writeAll(usual), error);
    EXPECT_EQ(finding.rule, Rule::WrongReader) << error;
    EXPECT_THAT(finding.code, HasSubstr(code)) << error;
  }
  EXPECT_THAT(explain(writeAll(raw), "OOM when allocating tensor").conclusion, HasSubstr("none of the errors"));
}

TEST_F(Explaining, DamageIsFoundByTensorFlowsOffsets) {
  const std::string record = framed({"payload"});
  std::string bytes = record + record + record.substr(0, 15);
  bytes[record.size() + 13] ^= 1;
  const Path path = scratch.write("damaged", bytes);
  EXPECT_EQ(recordsOf(cause(path, fmt::format("corrupted record at {}", record.size() + 12))), Numbers{1});
  EXPECT_EQ(cause(path, fmt::format("truncated record at {}' failed with Read less", record.size() * 2)).rule,
            Rule::Truncated);
  EXPECT_EQ(explain(path, "corrupted record at 999").findings.size(), 0);
  EXPECT_THAT(cause(scratch.write("z", zlibbed(record)), "corrupted record at 0").fix, HasSubstr("\"ZLIB\""));
}

TEST_F(Explaining, AnUnknownErrorIsLookedUpInTheDataOrLeftOpen) {
  const Path path = writeOdd([](int) { return strings({"oak"}); }, strings({"walnut-9"}));
  const Finding found = cause(path, "mylib.Problem: cannot place 'walnut-9' here");
  EXPECT_EQ(recordsOf(found), (Numbers{7, 50}));
  EXPECT_THAT(found.message, HasSubstr("inference"));
  EXPECT_THAT(explain(path, "mylib.Problem: cannot place 'beech' here").conclusion,
              HasSubstr("does not rule the data out"));
}

TEST_F(Explaining, AnIdOutOfRangeNamesItsPlaceInTheList) {
  const Finding found = cause(writeOdd([](int) { return ints({1, 2, 3}); }, ints({1, 2, 99})),
                              "InvalidArgumentError: indices[0,2] = 99 is not in [0, 10)");
  EXPECT_EQ(found.places.of(50), ValuePlace{.value = 2});
  EXPECT_THAT(found.message, HasSubstr("value 2"));
}

TEST_F(Explaining, ALabelOutOfRangeIsFoundAsAFloatAndUnderAnotherValue) {
  const Path path = write(20, [](int record) { return Features{{"label", floats({record == 9 ? 5.0F : 1.0F})}}; });
  for (const char* value : {"5", "9"}) {
    const std::string error =
        fmt::format("Received a label value of {} which is outside the valid range of [0, 3).", value);
    EXPECT_EQ(recordsOf(cause(path, error)), Numbers{9});
  }
}

TEST_F(Explaining, MaskPixelsAreHeldToTheClasses) {
  const Path path = write(3, [](int) {
    return Features{{"image", strings({pictureFile("rgb.png")})}, {"mask", strings({pictureFile("classes.png")})}};
  });
  const std::string error = "Received a label value of 2 which is outside the valid range of [0, 2).";
  EXPECT_EQ(cause(path, error).feature, "mask");
  const auto alarmsWith = [&](const char* names) {
    return alarmsOf(analysis({path}, {.labels = LabelMap::read(scratch.write("labels.txt", names)).value()}).findings);
  };
  EXPECT_THAT(alarmsWith("sky\nroad\n"), testing::Contains("unknown-label:mask"));
  EXPECT_THAT(alarmsWith("sky\nroad\ncar\n"), testing::Not(testing::Contains("unknown-label:mask")));
}

TEST_F(Explaining, CorruptionInASoundFileIsNotTheFiles) {
  EXPECT_THAT(explain(writeAll(number), "DataLossError: corrupted record at 1234").conclusion, HasSubstr("disk"));
}

TEST_F(Explaining, HadoopsSnappyIsNamedAndRead) {
  const Path path = scratch.write("part-0", hadoopSnappied(framed({example({{"x", number(0)}})})));
  EXPECT_EQ(open({path})->recordCount(), 1);
  const Finding found = cause(path, "corrupted record at 0");
  EXPECT_THAT(found.message, HasSubstr("Hadoop"));
  EXPECT_THAT(found.fix, HasSubstr("export"));
}

TEST_F(Explaining, KerasAndAMissingSignatureAreNotTheDatasFault) {
  for (const char* error :
       {"ValueError: File format not supported: filepath=export. Keras 3 only supports V3 `.keras` files",
        "KeyError: 'serving_default'"})
    EXPECT_EQ(cause(writeAll(number), error).rule, Rule::WrongReader) << error;
}

}  // namespace
}  // namespace rs::test
