#include "core/checks/dry_run/dry_run.h"
#include "core/spec/write/python_writer.h"
#include "core/tasks/write_spec.h"
#include "tests/core/checks/analyzing.h"

namespace rs::test {
namespace {

using testing::AllOf;
using testing::Not;

class WrittenParser : public AnalysisTest {
 protected:
  /// Also holds that no record fails under it.
  std::string parserOf(const std::vector<std::string>& paths) {
    const DatasetPtr dataset = open(paths);
    const Analysis found = analysis(paths);
    InferredSpec inferred = runWriteSpec({{.dataset = dataset}, found}, {}).value().inferred;
    const std::string module = parserModule(*dataset, inferred);
    std::erase_if(inferred.spec.features,
                  [&](const FeatureSpec& each) { return inferred.unparsable.contains(each.key); });
    EXPECT_EQ(dryRun(*dataset, dataset->allRecords(), inferred.spec).value().rejected, 0) << module;
    EXPECT_THAT(module, Not(HasSubstr("ignore_errors")));
    return module;
  }

  std::string parserOfValues(int count, const std::function<std::string(int)>& make) {
    return parserOf({write(count, [&](int record) { return Features{{"x", make(record)}}; })});
  }

  static constexpr const char* kApplied = "\n    features[\"x\"] = decode_x(features[\"x\"])";
  std::mt19937 random{5};
};

TEST_F(WrittenParser, BlankRecordsDoNotSetTheDtype) {
  const std::string parser = parserOfValues(600, [](int record) {
    return strings({record < 570 ? std::string(3136, '\0')
                                 : packed<float>(scene({.height = 28, .width = 28}, record), 1 / 255.0)});
  });
  EXPECT_THAT(parser, AllOf(HasSubstr("decode_raw(value, tf.float32)"), HasSubstr("[28, 28]"), HasSubstr(kApplied)));
}

TEST_F(WrittenParser, ADtypeWithARivalIsLeftToTheUser) {
  const std::string parser = parserOfValues(50, [this](int) {
    std::vector<int> halves(100);
    for (int& bits : halves) bits = 0x4000 + static_cast<int>(random() % 0x1800);
    return strings({packed<std::uint16_t>(halves)});
  });
  EXPECT_THAT(parser, AllOf(HasSubstr("left as stored: it could be uint16 or float16"), Not(HasSubstr("decode_raw"))));
}

TEST_F(WrittenParser, ASeriesOfTenChannelsIsNoPicture) {
  const std::string parser = parserOfValues(50, [this](int) {
    std::vector<float> steps(1280);
    for (std::size_t at = 0; at < steps.size(); ++at)
      steps[at] = (at < 10 ? 0 : steps[at - 10]) + std::normal_distribution<float>(0, at < 10 ? 1 : 0.1F)(random);
    return floats(steps);
  });
  EXPECT_THAT(parser, Not(HasSubstr("reshape")));
}

TEST_F(WrittenParser, ADecodingThatFailsOnSomeRecordsIsOfferedAndNotApplied) {
  const std::string parser =
      parserOfValues(150, [](int record) { return strings({greyPixels(record == 70 ? 27 : 28, 28, record)}); });
  EXPECT_THAT(parser,
              AllOf(HasSubstr("def decode_x"), HasSubstr("# features[\"x\"] = decode_x"), Not(HasSubstr(kApplied))));
  EXPECT_THAT(parserOfValues(150, [](int record) { return record == 3 ? floats({1}) : ints({1}); }),
              HasSubstr("    # \"x\": tf.io."));
}

TEST_F(WrittenParser, TensorsOfAnotherSizeAreDecodedAsTheyAre) {
  const std::string parser = parserOfValues(150, [](int record) {
    const int height = record == 70 ? 27 : 28;
    return strings({tensorOf(DType::UInt8, {height, 28}, greyPixels(height, 28, record))});
  });
  EXPECT_THAT(parser, AllOf(HasSubstr("[None, 28]"), HasSubstr(kApplied)));
}

TEST_F(WrittenParser, AnAbsentLabelIsNoClass) {
  EXPECT_THAT(parserOfValues(30, [](int record) { return record == 3 ? "" : ints({record % 3}); }),
              HasSubstr("default_value=-1"));
  EXPECT_THAT(parserOfValues(30, [](int record) { return record == 3 ? "" : ints({record % 3 - 1}); }),
              HasSubstr("RaggedFeature"));
}

TEST_F(WrittenParser, ReadsEachFileByItsOwnCompression) {
  const std::string records = framed({example({{"caf\xE9", ints({1})}, {"n", ints({1})}})});
  EXPECT_THAT(parserOf({scratch.write("a", records), scratch.write("b", gzipped(records))}),
              AllOf(HasSubstr(R"(for compression in ["", "GZIP"])"), HasSubstr(R"(b"caf\xe9":)"),
                    HasSubstr(R"("n".encode():)")));
}

}  // namespace
}  // namespace rs::test
