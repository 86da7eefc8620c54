// What is inside bytes values: tensors, sounds, compression, and TFDS's encodings.
#include "core/media/codecs/decode.h"
#include "core/media/render/overlays.h"
#include "core/media/render/render.h"
#include "tests/core/checks/analyzing.h"

namespace rs::test {
namespace {

using testing::ElementsAre;

std::string floatBytes(int count, int record, float first = 0.5F) {
  std::vector<float> values{first};
  while (std::ssize(values) < count) values.push_back(std::sin(static_cast<float>(values.size() * (record + 2))));
  return packed<float>(values);
}

std::string wavOf(int samples) {
  std::string bytes = "RIFF" + packed<std::uint32_t>(std::vector{36 + 2 * samples}) + "WAVEfmt ";
  bytes += packed<std::uint32_t>(std::vector{16, 0x10001, 8000, 16'000, 0x100002}) + "data";
  return bytes + packed<std::uint32_t>(std::vector{2 * samples}) + std::string(2 * samples, '\x01');
}

std::string npyOf(const std::string& descr, Bytes content, int count) {
  std::string dict = fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({},), }}", descr, count);
  dict.resize(118, ' ');
  return std::string("\x93NUMPY\x01\x00\x76\x00", 10) + dict + std::string(content);
}

class Values : public AnalysisTest {
 protected:
  using ValueMaker = std::function<std::string(int record)>;

  Findings checkValues(const ValueMaker& make) {
    return check(40, [&](int record) { return Features{{"x", strings({make(record)})}, {"id", ints({record})}}; });
  }

  /// Puts a features.json with these members beside the data.
  void describe(const std::string& members) {
    scratch.write("features.json", R"({"featuresDict": {"features": {)" + members + "}}}");
  }
};

TEST_F(Values, ThatAreCutAreErrorsWhateverTheirFormatAndSize) {
  const std::vector<ValueMaker> formats{
      [](int record) { return tensorOf(DType::Float32, {record + 2, 3}, floatBytes(3 * record + 6, record)); },
      [](int record) { return tensorOf(DType::Float32, {}, floatBytes(1, record)); },
      [](int record) { return wavOf(100 + record); },
      [](int record) { return npyOf("<f4", floatBytes(record + 5, record), record + 5); },
      [](int record) { return zlibbed(floatBytes(100 + record, record)); },
      [](int record) { return gzipped(tensorOf(DType::Float32, {100}, floatBytes(100, record))); }};
  for (const ValueMaker& format : formats) {
    EXPECT_THAT(alarmsOf(checkValues(format)), IsEmpty());
    const Finding broken =
        findingOf(checkValues([&](int record) {
                    const std::string value = format(record);
                    return record == 7 ? value.substr(0, value.size() - 3) : record == 30 ? value.substr(0, 3) : value;
                  }),
                  Rule::BrokenValue);
    EXPECT_EQ(recordsOf(broken), (Numbers{7, 30})) << broken.message;
    EXPECT_EQ(broken.severity, Severity::Error);
  }
}

TEST_F(Values, HoldNoNaNThatIsNotFound) {
  const auto first = [](int record) { return record == 9 ? NAN : 0.5F; };
  const std::vector<ValueMaker> formats{
      [&](int record) { return tensorStart(DType::Float32, {}) + sizedField(5, floatBytes(1, record, first(record))); },
      [&](int record) { return tensorOf(DType::Complex64, {2}, floatBytes(4, record, first(record))); },
      [&](int record) { return zlibbed(tensorOf(DType::Float32, {9}, floatBytes(9, record, first(record)))); },
      [&](int record) {
        std::string number = floatBytes(1, record, first(record));
        std::ranges::reverse(number);
        return npyOf(">f4", number, 1);
      }};
  for (const ValueMaker& format : formats)
    EXPECT_EQ(recordsOf(findingOf(checkValues(format), Rule::NotFinite)), Numbers{9});
}

TEST_F(Values, OfAVarietyThatIsNotReadAreSaidToBeUnjudged) {
  const Findings findings = checkValues([](int) { return npyOf("<U3", "abcdefghijkl", 1); });
  EXPECT_THAT(alarmsOf(findings), IsEmpty());
  EXPECT_EQ(findingOf(findings, Rule::NotJudged).count, 40);
}

TEST_F(Values, OfTfdsTakeTheirShapesFromBesideThem) {
  for (const std::string encoding : {"bytes", "zlib"}) {
    describe(R"("grid": {"sequence": {"length": "-1", "feature": {"tensor": {"shape": {"dimensions": ["-1", "-1"]},)"
             R"("dtype": "float32", "encoding": ")" +
             encoding + R"("}}}})");
    const auto make = [&](int wrongRecord) {
      return [&, wrongRecord](int record) {
        const auto value = [&](int count) {
          return encoding == "zlib" ? zlibbed(floatBytes(count, record)) : floatBytes(count, record);
        };
        const int rows = record == 3 ? 9 : 4;
        return Features{{"grid/value", strings({value(rows * 6), value(record == wrongRecord ? 7 : 6)})},
                        {"grid/shape", ints({rows, 6, 2, 3})}};
      };
    };
    EXPECT_THAT(alarmsOf(check(60, make(-1))), IsEmpty());
    const Findings findings = check(60, make(20));
    EXPECT_THAT(alarmsOf(findings), ElementsAre("broken-value:grid/value"));
    EXPECT_THAT(findings.at(0).message, HasSubstr("Record 20, value 1: 28 bytes do not fit the float32 2×3"));
  }
}

TEST_F(Values, ThatTfdsLetsVaryOrLackAreNoFault) {
  describe(R"("ids": {"tensor": {"shape": {"dimensions": ["-1"]}, "dtype": "int64"}},)"
           R"("age": {"tensor": {"shape": {}, "dtype": "int64", "optional": true}})");
  EXPECT_THAT(alarmsOf(check(100,
                             [](int record) {
                               Features features{{"ids", record == 5 ? ints({1, 2, 3}) : ints({record, 2})}};
                               if (record != 8) features.emplace_back("age", ints({record}));
                               return features;
                             })),
              IsEmpty());
}

TEST_F(Values, BoxesAreJudgedAndDrawnInTheFormatThatTfdsNames) {
  describe(R"("objects": {"sequence": {"feature": {"featuresDict": {"features": {)"
           R"("bbox": {"boundingBox": {"dtype": "float32", "bboxFormat": "XYWH"}}}}}}})");
  const Path path = write(40, [](int record) {
    return Features{{"image", strings({tensorOf(DType::UInt8, {20, 40}, greyPixels(20, 40, record))})},
                    {"objects/bbox", floats({30, 5, record == 4 ? 25.F : 10, record == 6 ? 0.F : 5})}};
  });
  EXPECT_EQ(recordsOf(findingOf(analysis({path}).findings, Rule::BadBox)), (Numbers{4, 6}));
  const DatasetPtr dataset = open({path});
  const std::string payload = firstPayloads(*dataset, 1).at(0);
  const Box box = boxesOf(Example(payload), inferReadings(*dataset)).at(0);
  EXPECT_THAT((std::array{box.left, box.top, box.right, box.bottom}), ElementsAre(0.75F, 0.25F, 1.F, 0.5F));
}

TEST_F(Values, AFloatPictureOfTfdsIsOneChannel) {
  describe(R"("depth": {"image": {"shape": {"dimensions": ["8", "8", "1"]}, "dtype": "float32"}})");
  const Path path = write(40, [](int record) {
    const std::string bytes = floatBytes(64, record, record == 2 ? NAN : 0.5F);
    return Features{{"depth", strings({encodePng({8, 8, {bytes.begin(), bytes.end()}}).value()})}};
  });
  const Findings findings = analysis({path}).findings;
  EXPECT_THAT(alarmsOf(findings), ElementsAre("not-finite:depth"));
  EXPECT_EQ(recordsOf(findings.at(0)), Numbers{2});
  const DatasetPtr dataset = open({path});
  const std::string payload = firstPayloads(*dataset, 1).at(0);
  const Example first(payload);
  const Feature& depth = *first.find("depth");
  EXPECT_EQ(decode(depth, 0, inferReadings(*dataset).read(first, depth)).value().array,
            (Array{DType::Float32, {8, 8, 1}, floatBytes(64, 0)}));
}

TEST_F(Values, LabelsMayStartWithAHash) {
  EXPECT_THAT(
      LabelMap::read(scratch.write("l", "# pieces\n#\n##ing\n#1\n{\n")).value().classes,
      ElementsAre(testing::Pair(0, "#"), testing::Pair(1, "##ing"), testing::Pair(2, "#1"), testing::Pair(3, "{")));
  EXPECT_TRUE(LabelMap::read(scratch.write("l", "#classes\nitem { id: 1 name: 'a' }")).value().hasIds);
}

TEST_F(Values, AMessageOfManyEqualFieldsIsAMessage) {
  std::vector<std::string> payloads(100, varintField(3, 1));
  for (int field = 0; field < 1000; ++field) payloads[7] += varintField(5000, 1);
  EXPECT_THAT(alarmsOf(analysis({writePayloads(payloads)}).findings), IsEmpty());
}

}  // namespace
}  // namespace rs::test
