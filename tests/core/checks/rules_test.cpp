// Each rule on a dataset with its fault in a few records, and on the healthy twin of that dataset.
#include "core/checks/silence.h"
#include "tests/core/checks/analyzing.h"

namespace rs::test {
namespace {

struct Twin {
  std::string name;
  std::string alarm;
  Severity severity;
  std::function<Features(int record, bool faulty)> make;
  /// Part of the message.
  std::string says;
};

std::ostream& operator<<(std::ostream& out, const Twin& twin) {
  return out << twin.name;
}

Features with(std::string key, std::string feature) {
  return {{std::move(key), std::move(feature)}};
}

Features boxes(int count, float right, int labels) {
  const auto edge = [count](float at) { return floats(std::vector<float>(count, at)); };
  std::vector<float> tops(count);
  for (int box = 0; box < count; ++box) tops[box] = 0.1F * static_cast<float>(box + 1);
  return {{"image/object/bbox/xmin", edge(0.25)},
          {"image/object/bbox/xmax", edge(right)},
          {"image/object/bbox/ymin", floats(tops)},
          {"image/object/bbox/ymax", edge(0.9)},
          {"image/object/class/label", ints(std::vector<std::int64_t>(labels, 1))}};
}

std::vector<Twin> twins() {
  constexpr Severity kWarning = Severity::Warning;
  const std::string jpeg = pictureFile("turned.jpg");
  const std::string png = pictureFile("rgb.png");
  return {
      {"Absent", "missing-feature:x", kWarning, [](int, bool bad) { return bad ? Features() : with("x", ints({1})); },
       "absent from 2 of 200 records"},
      {"Misspelt", "missing-feature:label", kWarning,
       [](int, bool bad) { return with(bad ? "lable" : "label", ints({1})); }, "2 records have `lable`"},
      {"NoKind", "empty-feature:x", kWarning, [](int, bool bad) { return with("x", bad ? "" : ints({1})); }, "no type"},
      {"NoValues", "empty-feature:x", kWarning, [](int, bool bad) { return with("x", bad ? ints({}) : ints({1})); },
       "no values"},
      {"EmptyString", "empty-feature:x", kWarning,
       [](int record, bool bad) { return with("x", strings({bad ? "" : greyPixels(16, 16, record)})); },
       "empty string"},
      {"OtherType", "mixed-type:x", Severity::Error,
       [](int, bool bad) { return with("x", bad ? ints({1}) : floats({1})); },
       "is int64 in 2 of 200 records, and float in 198"},
      {"OtherLength", "odd-length:x", kWarning,
       [](int, bool bad) { return with("x", floats(std::vector<float>(bad ? 4 : 5, 1))); }, "has 5 values, but has 4"},
      {"NaN", "not-finite:x", kWarning, [](int, bool bad) { return with("x", floats({1, bad ? NAN : 2})); }, "2 NaNs"},
      {"InfinityInTensor", "not-finite:x", kWarning,
       [](int, bool bad) {
         return with("x",
                     strings({tensorOf(DType::Float32, {2}, packed<float>(std::vector{1.F, bad ? INFINITY : 2.F}))}));
       },
       "NaN or infinity"},
      {"LabelShort", "uneven-lists:image/object/class/label", kWarning,
       [](int record, bool bad) { return boxes(record % 4 + 2, 0.5, record % 4 + (bad ? 1 : 2)); }, "keep step"},
      {"TensorNarrower", "odd-shape:x", kWarning,
       [](int record, bool bad) {
         const int width = bad ? 15 : 16;
         return with("x", strings({tensorOf(DType::UInt8, {16, width}, greyPixels(16, width, record))}));
       },
       "16×15"},
      {"RawLonger", "odd-shape:x", kWarning,
       [](int record, bool bad) { return with("x", strings({greyPixels(bad ? 48 : 16, 16, record)})); }, "768 bytes"},
      {"CmykAmongRgb", "odd-shape:x", kWarning,
       [jpeg](int, bool bad) { return with("x", strings({bad ? pictureFile("cmyk.jpg") : jpeg})); }, "CMYK"},
      {"HeightWrong", "size-mismatch:image", kWarning,
       [](int record, bool bad) {
         return Features{{"image", strings({greyPixels(12, 16, record)})},
                         {"height", ints({bad ? 13 : 12})},
                         {"width", ints({16})}};
       },
       "13×16"},
      {"JpegCut", "broken-image:x", Severity::Error,
       [jpeg](int, bool bad) { return with("x", strings({jpeg.substr(0, jpeg.size() - (bad ? 2 : 0))})); },
       "does not decode"},
      {"FormatWrong", "wrong-format:image/encoded", kWarning,
       [png](int, bool bad) {
         return Features{{"image/encoded", strings({png})}, {"image/format", strings({bad ? "jpeg" : "PNG"})}};
       },
       "`image/format` says `jpeg`"},
      {"Blank", "blank-image:image", kWarning,
       [](int record, bool bad) {
         return with("image", strings({bad ? std::string(784, '\0') : greyPixels(28, 28, record)}));
       },
       "one flat colour"},
      {"BoxInPixels", "bad-box:image/object/bbox/xmax", kWarning,
       [](int, bool bad) { return boxes(1, bad ? 320 : 0.5, 1); }, "only xmax is outside"},
      {"BoxInsideOut", "bad-box:image/object/bbox/xmax", kWarning,
       [](int, bool bad) { return boxes(1, bad ? 0.1 : 0.5, 1); }, "inside out"},
      {"ClassZero", "unknown-label:image/object/class/label", kWarning,
       [](int, bool bad) { return with("image/object/class/label", ints({bad ? 0 : 1})); }, "background"},
  };
}

class Twins : public AnalysisTest, public testing::WithParamInterface<Twin> {
 protected:
  Findings checkTwin(bool faulty) {
    return check(200, [&](int record) {
      Features features = GetParam().make(record, faulty && (record == 7 || record == 150));
      features.emplace_back("id", ints({record}));
      return features;
    });
  }
};

TEST_P(Twins, TheFaultIsNamedWithItsRecords) {
  const Findings findings = checkTwin(true);
  ASSERT_THAT(alarmsOf(findings), testing::ElementsAre(GetParam().alarm));
  EXPECT_EQ(findings[0].severity, GetParam().severity);
  EXPECT_EQ(recordsOf(findings[0]), (Numbers{7, 150}));
  EXPECT_EQ(findings[0].count, 2);
  EXPECT_THAT(findings[0].message, HasSubstr(GetParam().says));
  EXPECT_NE(findings[0].effect, "");
  EXPECT_NE(findings[0].fix, "");
  EXPECT_TRUE(Silence::parse(ruleName(findings[0].rule)));
}

TEST_P(Twins, TheHealthyTwinHasNoFinding) {
  for (const Finding& finding : checkTwin(false)) ADD_FAILURE() << finding.message;
}

INSTANTIATE_TEST_SUITE_P(Rules, Twins, testing::ValuesIn(twins()), testing::PrintToStringParamName());

using Rules = AnalysisTest;

TEST_F(Rules, OrdinaryVarietyRaisesNoAlarm) {
  std::mt19937 random(1);
  EXPECT_THAT(alarmsOf(check(400,
                             [&](int record) {
                               const int count = random() % 4;
                               Features features = boxes(count, 0.5, count);
                               features.emplace_back("title", strings({std::string(1 + random() % 90, 'a')}));
                               features.emplace_back("tokens",
                                                     ints(std::vector<std::int64_t>(1 + random() % 30, record)));
                               if (random() % 3 != 0) features.emplace_back("optional", floats({1}));
                               return features;
                             })),
              IsEmpty());
}

TEST_F(Rules, ADepartureThatFillsOneFileIsAWarning) {
  const auto has = [](int record) { return Features{{"id", ints({record})}, {"x", ints({1})}}; };
  const auto lacks = [](int record) { return with("id", ints({record + 50})); };
  const Finding finding = findingOf(analysis({write(50, has), write(50, lacks)}).findings, Rule::MissingFeature);
  EXPECT_EQ(finding.severity, Severity::Warning);
  EXPECT_EQ(finding.records, RecordSet({50, 100}));
  EXPECT_THAT(finding.message, HasSubstr("only in `data"));
}

TEST_F(Rules, ABlankCameraBesideRealOnesIsOnlyANote) {
  const auto cameras = [](int record) {
    return Features{{"image_0", strings({greyPixels(28, 28, record)})},
                    {"image_1", strings({tensorOf(DType::UInt8, {28, 28}, std::string(784, '\0'))})}};
  };
  EXPECT_EQ(findingOf(check(30, cameras), Rule::BlankImage).severity, Severity::Note);
}

TEST_F(Rules, ARepeatIsFoundWhateverTheOrderOfItsKeys) {
  const Findings findings = check(10, [](int record) {
    Features features{{"a", ints({record == 8 ? 3 : record})}, {"b", ints({1})}};
    if (record == 8) std::swap(features[0], features[1]);
    return features;
  });
  EXPECT_EQ(recordsOf(findingOf(findings, Rule::Duplicate)), Numbers{8});
  EXPECT_THAT(findingOf(findings, Rule::Duplicate).message, testing::EndsWith("Record 8 repeats record 3."));
}

TEST_F(Rules, SortedLabelsAreToldFromShuffledOnes) {
  const auto labelled = [](int record, int label) {
    return Features{{"id", ints({record})}, {"label", ints({label})}};
  };
  EXPECT_THAT(
      findingOf(check(200, [&](int record) { return labelled(record, record / 50); }), Rule::SortedByLabel).message,
      HasSubstr("changes 3 times"));
  std::mt19937 random(2);
  EXPECT_EQ(check(200, [&](int record) { return labelled(record, random() % 4); }).size(), 0);
}

TEST_F(Rules, EmptyListsThatFitTheOtherLengthsAreOnlyANote) {
  const auto severityOf = [&](auto lengthOf) {
    const Findings findings = check(4000, [&](int record) {
      return Features{{"id", ints({record})}, {"history", ints(std::vector<std::int64_t>(lengthOf(record), 7))}};
    });
    return findingOf(findings, Rule::EmptyFeature).severity;
  };
  std::mt19937 random(3);
  EXPECT_EQ(severityOf([&](int) { return std::poisson_distribution(4)(random); }), Severity::Note);
  EXPECT_EQ(severityOf([](int record) { return record % 50; }), Severity::Note);
  EXPECT_EQ(severityOf([](int record) { return record < 3 ? 0 : 1 + record % 50; }), Severity::Warning);
  EXPECT_EQ(severityOf([](int record) { return record < 80 ? 0 : 10 + record % 50; }), Severity::Warning);
}

TEST_F(Rules, ARecordThatIsNoExampleIsUnparsable) {
  std::vector<std::string> payloads(100);
  for (int record = 0; record < 100; ++record) payloads[record] = example(with("id", ints({record})));
  payloads[40] = R"({"id": 40})";
  const Finding finding = findingOf(analysis({writePayloads(payloads)}).findings, Rule::Unparsable);
  EXPECT_EQ(finding.severity, Severity::Error);
  EXPECT_EQ(recordsOf(finding), Numbers{40});
  EXPECT_THAT(alarmsOf(analysis({writePayloads({"one", "two", "three"})}).findings), IsEmpty());
}

TEST_F(Rules, LabelFilesAreReadAsPeopleSaveThem) {
  const Path data = write(100, [](int record) {
    return Features{{"id", ints({record})},
                    {"label", strings({record == 9 ? "Dog" : std::array{"cat", "dog"}[record % 2]})}};
  });
  for (const char* text :
       {"cat\ndog",
        "\xEF\xBB\xBF"
        "cat\r\n\r\n# pets\r\n  dog \r\n",
        "# map\nitem {\n id: 1\n name: 'cat'\n}\nitem { name: \"/m/2\" id: 2 display_name: \"dog\" }"}) {
    const Findings findings =
        analysis({data}, {.labels = LabelMap::read(scratch.write("LABELS", text)).value()}).findings;
    EXPECT_EQ(recordsOf(findingOf(findings, Rule::UnknownLabel)), Numbers{9}) << text;
  }
  EXPECT_THAT(LabelMap::read(scratch.write("l", "item { id: 1\n name: cat }")).error().message, HasSubstr("line 2"));
  EXPECT_THAT(LabelMap::read(scratch.write("l", R"({"cat": 1})")).error().message, HasSubstr("JSON"));
}

}  // namespace
}  // namespace rs::test
