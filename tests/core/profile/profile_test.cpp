// The profile's figures, its caps, and the commands that print it.
#include <nlohmann/json.hpp>

#include "core/base/text.h"
#include "core/checks/analysis/repeats.h"
#include "core/checks/record_rule.h"
#include "core/example/fingerprint.h"
#include "core/profile/describe.h"
#include "core/profile/histograms.h"
#include "core/profile/profile_json.h"
#include "core/profile/record_profiler.h"
#include "core/query/find.h"
#include "core/records/framing.h"
#include "tests/core/checks/analyzing.h"
#include "tests/support/untidy_table.h"

namespace rs::test {
namespace {

using Profiles = AnalysisTest;

std::string printedAnalysis(const Analysis& made) {
  JsonWriter json;
  writeProfile(json.beginList(), *made.profile);
  writeFindings(json, made.findings);
  return json.endList().take();
}

TEST_F(Profiles, FiguresAreExact) {
  const std::vector<std::string> values{floats({1, 2}), floats({0, NAN}), floats({}), "", floats({2, 10})};
  const ProfilePtr profile = analysis({write(6, [&](int record) {
                               Features features{{"big", ints({INT64_MAX - record})}};
                               if (record < 5) features.emplace_back("x", values[record]);
                               return features;
                             })}).profile;
  const FeatureProfile& x = *profile->find("x");
  EXPECT_EQ(x.present, 5);
  EXPECT_EQ(x.withNoValues(), 2);
  EXPECT_EQ(x.numbers.nans, 1);
  EXPECT_EQ(x.numbers.zeros, 1);
  EXPECT_DOUBLE_EQ(x.numbers.mean, 3);
  EXPECT_DOUBLE_EQ(x.numbers.deviation, std::sqrt(12.8));
  EXPECT_EQ(x.values.percentiles.at(50).text(), "2.0");
  EXPECT_EQ(x.values.top.at(0).count, 2);
  EXPECT_EQ(profile->find("big")->numbers.least.text(), "9223372036854775802");
  EXPECT_EQ(profile->find("big")->values.distinct, 6);
}

TEST_F(Profiles, OfARepeatedKeyOnlyTheLastCounts) {
  const ProfilePtr profile = analysis({write(3, [](int record) {
                               return Features{{"x", ints({100})}, {"y", floats({1})}, {"x", ints({record})}};
                             })}).profile;
  EXPECT_EQ(profile->find("x")->present, 3);
  EXPECT_EQ(profile->find("x")->numbers.most.text(), "2");
  EXPECT_EQ(profile->find("y")->present, 3);
}

TEST_F(Profiles, AVarLenFeatureIsOfferedOnlyWhereItHelps) {
  const auto fixFor = [this](const std::string& empty) {
    const Maker make = [&](int record) { return Features{{"x", record == 3 ? empty : strings({"word"})}}; };
    return findingOf(check(200, make), Rule::EmptyFeature).fix;
  };
  EXPECT_THAT(fixFor(strings({})), testing::HasSubstr("VarLenFeature"));
  EXPECT_THAT(fixFor(strings({""})), testing::Not(testing::HasSubstr("VarLenFeature")));
}

TEST_F(Profiles, TheSentenceCountsEachForm) {
  const ProfilePtr profile = analysis({write(100, [](int record) {
                               const int width = record == 3 ? 27 : 28;
                               const std::string image =
                                   tensorOf(DType::UInt8, {28, width}, greyPixels(28, width, record));
                               return Features{{"raw_image", strings({record < 2 ? "" : image})}};
                             })}).profile;
  EXPECT_EQ(featureSentence(*profile, profile->features.at(0)),
            "`raw_image` is a uint8 28×28 tensor in 97 records, empty in 2, and a uint8 28×27 tensor in 1.");
}

TEST_F(Profiles, EveryBarLeadsToAsManyRecordsAsItCounts) {
  std::mt19937 random(3);
  const Path path = write(500, [&](int) {
    return Features{{"real", floats({std::normal_distribution<float>()(random)})},
                    {"whole", ints({static_cast<std::int64_t>(random() % 300)})},
                    {"word", strings({std::string(1 + random() % 5, '"')})}};
  });
  const DatasetPtr dataset = open({path});
  const ProfilePtr profile = analysis({path}).profile;
  int followed = 0;
  for (const FeatureProfile& feature : profile->features) {
    for (const Histogram& histogram : histogramsOf(*dataset, *profile, feature)) {
      for (const HistogramBar& bar : histogram.bars) {
        if (bar.filter.empty()) continue;
        ++followed;
        EXPECT_EQ(findRecords(*dataset, Filter::parse(bar.filter).value(), dataset->allRecords(), {})->size(),
                  bar.count)
            << bar.filter;
      }
    }
  }
  EXPECT_GT(followed, 20);
}

TEST_F(Profiles, AnOutlierAmongAFewFloatsStandsApart) {
  const Path path = write(
      16, [](int record) { return Features{{"x", floats({record < 15 ? static_cast<float>(record) / 16 : 3})}}; });
  const ProfilePtr profile = analysis({path}).profile;
  const std::vector<HistogramBar> bars = histogramsOf(*open({path}), *profile, profile->features[0])[0].bars;
  ASSERT_GE(bars.size(), 3);
  EXPECT_EQ(bars.back().count, 1);
  EXPECT_EQ(bars[bars.size() - 2].count, 0);
}

TEST_F(Profiles, ALengthDoesNotReadAsAShape) {
  const Path path = write(2, [](int) { return Features{{"x", floats(std::vector<float>(5120))}}; });
  EXPECT_EQ(typeText(analysis({path}).profile->features[0]), "float[5120]");
}

TEST_F(Profiles, ThreadsChangeNothingAndEstimatesAreMarked) {
  std::mt19937 random(4);
  std::vector<std::string> paths;
  paths.reserve(6);
  for (int file = 0; file < 6; ++file) {
    paths.push_back(write(3000, [&](int record) {
      return Features{{"id", ints({file * 3000 + record})},
                      {"x", record % 999 == 0 ? "" : floats({std::normal_distribution<float>()(random)})}};
    }));
  }
  const auto printed = [&](std::size_t threads) { return printedAnalysis(analysisWith(paths, {.threads = threads})); };
  const std::string alone = printed(1);
  EXPECT_EQ(printed(2), alone);
  EXPECT_EQ(printed(7), alone);
  const auto id = nlohmann::json::parse(alone)[0]["features"]["id"];
  EXPECT_EQ(id["approximate"][0], "distinct");
  EXPECT_NEAR(id["distinct"].get<double>(), 18'000, 900);
  EXPECT_EQ(id["max"], 17'999);
}

TEST_F(Profiles, ColumnsMeasureWhatTheGeneralParserDoes) {
  for (unsigned seed = 0; seed < 3; ++seed) {
    const std::vector<std::string> payloads = untidyTable(3000, seed);
    const Analysis quick = analysis({scratch.write("table", framed(payloads))});
    const Analysis general = analysis({scratch.write("table", framed(inUnusualLayout(payloads)))});
    ASSERT_GT(quick.profile->examples, 2800);
    ASSERT_LT(quick.profile->examples, 3000);
    const auto differences = nlohmann::json::diff(nlohmann::json::parse(printedAnalysis(general)),
                                                  nlohmann::json::parse(printedAnalysis(quick)));
    ASSERT_EQ(differences.size(), 1) << differences;
    // It gives a record's size, which the layout changes.
    EXPECT_EQ(differences[0]["value"], findingOf(quick.findings, Rule::Unparsable).message);
    for (const FeatureProfile& feature : general.profile->features)
      EXPECT_EQ(quick.profile->find(feature.key)->changes, feature.changes) << feature.key;
  }
}

TEST_F(Profiles, AnEstimatedPercentileHasNoMoreDigitsThanItsSampleSupports) {
  const ProfilePtr profile = analysis({write(20'000, [](int record) {
                               return Features{{"x", floats({static_cast<float>(record) / 200})}};
                             })}).profile;
  EXPECT_EQ(featureSentence(*profile, *profile->find("x")), "`x` is a float scalar in all 20,000 records.");
  EXPECT_THAT(featureFigures(*profile, *profile->find("x")),
              testing::Contains(testing::Pair("median", testing::MatchesRegex("≈ [45][0-9](\\.[0-9])?"))));
}

TEST_F(Profiles, ARepeatIsFoundWhicheverWayItWasRead) {
  std::vector<std::string> payloads;
  payloads.reserve(202);
  for (int record = 0; record < 200; ++record) {
    payloads.push_back(example({{"id", ints({record * 1'000'003})},
                                {"x", floats({static_cast<float>(record) / 7})},
                                {"word", strings({fmt::format("w{}", record)})}}));
  }
  payloads.push_back(payloads[0]);
  payloads.push_back(inUnusualLayout(payloads)[150]);
  EXPECT_EQ(recordsOf(findingOf(analysis({writePayloads(payloads)}).findings, Rule::Duplicate)), (Numbers{200, 201}));
}

TEST_F(Profiles, RecordsThatDifferOnlyInAKindOfNothingOrASignAreNoRepeats) {
  std::vector<std::string> payloads{example({})};
  for (const std::string& value : {std::string(), ints({}), floats({}), strings({}), strings({""}), strings({"", ""}),
                                   ints({0}), floats({0}), floats({-0.0F}), floats({0, 1}), floats({-0.0F, 1})}) {
    for (const char* key : {"a", "b"}) {
      payloads.push_back(example({{key, value}}));
      payloads.push_back(sequenceExample({}, {{key, {value}}}));
      payloads.push_back(sequenceExample({}, {{key, {"", value}}}));
    }
  }
  payloads.push_back(sequenceExample({}, {{"a", {}}}));
  payloads.push_back(payloads[4]);
  EXPECT_EQ(recordsOf(findingOf(analysis({writePayloads(payloads)}).findings, Rule::Duplicate)),
            Numbers{payloads.size() - 1});
}

TEST_F(Profiles, ARepeatInAnotherLayoutNamesItsOriginal) {
  const std::string unpacked = sizedField(3, "\x08\x05\x08\x06");
  const std::vector payloads{example({{"n", ints({5})}}), example({{"n", ints({5, 6})}}), example({{"n", unpacked}})};
  EXPECT_THAT(findingOf(analysis({writePayloads(inUnusualLayout(payloads))}).findings, Rule::Duplicate).message,
              testing::EndsWith("Record 2 repeats record 1."));
}

TEST_F(Profiles, TheScanFingerprintsEachRecordAsFingerprintOfDoesEvenPastTheCapOnKeys) {
  std::vector<std::string> payloads = untidyTable(1000, 4);
  for (std::size_t key = 0; key < Profile::kMaxFeatures + 20; ++key)
    payloads.push_back(example({{fmt::format("key{}", key), strings({std::string(key % 40, 'x')})}}));
  payloads.push_back(sequenceExample({{"n", ints({1})}}, {{"steps", {ints({1}), floats({2})}}}));
  const KnownFeatures none;
  const Readings readings;
  RecordProfiler profiler(none, readings, {});
  for (std::uint64_t number = 0; const std::string& payload : payloads) {
    const std::string frame = framed({payload});
    const SoundRecord record{{number++}, Bytes(frame).substr(kHeaderSize, payload.size())};
    ASSERT_EQ(profiler.measure(record).fingerprint, fingerprintOf(Example(payload))) << printable(payload);
  }
  EXPECT_TRUE(profiler.leftFeaturesOut());
}

TEST_F(Profiles, ANewKeyInEveryRecordReachesTheCapAndSaysSo) {
  const Analysis made = analysis({write(
      Profile::kMaxFeatures + 50, [](int record) { return Features{{fmt::format("key{}", record), ints({1})}}; })});
  EXPECT_EQ(made.profile->features.size(), Profile::kMaxFeatures);
  EXPECT_THAT(findingOf(made.findings, Rule::TooManyFeatures).message, HasSubstr("10,000"));
  EXPECT_THAT(alarmsOf(made.findings), testing::ElementsAre("too-many-features:"));
}

TEST_F(Profiles, RepeatsAreTheSameHoweverManyRunsWereSpilled) {
  const DatasetPtr dataset = open({writePayloads({""})});
  std::mt19937_64 random(4);
  std::vector<Fingerprint> all;
  std::map<std::uint64_t, std::uint64_t> originals;
  Numbers expected;
  for (std::uint64_t record = 0; record < 5000; ++record) {
    all.push_back({record % 3 == 0 ? 7 : mixBits(random() % 4000), record});
    if (!originals.emplace(all.back().hash, record).second) expected.push_back(record);
  }
  for (const std::size_t capacity : {1, 300, 4999, 5000, 100'000}) {
    FingerprintSorter sorter(capacity);
    FingerprintSorter other(capacity);
    for (std::size_t place = 0; place < all.size(); ++place) (place < 1234 ? sorter : other).add(all[place]);
    sorter.merge(other);
    const Repeats repeats = repeatsAmong(sorter, *dataset, {}).value();
    EXPECT_EQ(repeats.records.listed().first(SIZE_MAX), expected) << capacity;
    EXPECT_EQ(std::pair(repeats.first, repeats.original), std::pair(3UL, 0UL));
  }
}

TEST_F(Profiles, AStoppedAnalysisIsNotComplete) {
  const std::stop_source stop;
  stop.request_stop();
  EXPECT_FALSE(analysisWith({write(3, [](int) { return Features(); })}, {stop.get_token()}).complete);
}

TEST_F(Profiles, CommandsSelectSilenceAndFail) {
  const std::string path = write(100, [](int record) {
    return Features{{"id", ints({record})}, {"x", record == 5 ? floats({}) : floats({0.5})}};
  });
  const auto stats = nlohmann::json::parse(runProgram({"stats", path, "--where", "id < 10", "--json"}).out);
  EXPECT_EQ(stats["records"], 10);
  EXPECT_EQ(stats["features"]["x"]["empty"], 1);
  EXPECT_EQ(stats["features"]["id"]["mean"], 4.5);

  EXPECT_EQ(runProgram({"check", path}).status, 1);
  EXPECT_EQ(runProgram({"check", path, "--fail-on", "error"}).status, 0);
  EXPECT_EQ(runProgram({"check", path, "--ignore", "empty-feature:id"}).status, 1);
  const Outcome silenced = runProgram({"check", path, "--ignore", "empty-feature:x"});
  EXPECT_EQ(silenced.status, 0);
  EXPECT_THAT(silenced.out, HasSubstr("1 silenced"));
  EXPECT_THAT(runProgram({"check", path, "--ignore", "empty-featur"}).err, HasSubstr("did you mean `empty-feature`"));
}

TEST(Describe, AScoreIsNeverRoundedToCertainty) {
  EXPECT_EQ(scoreText(0.9996), "> 0.99");
  EXPECT_EQ(scoreText(0.0004), "< 0.01");
  EXPECT_EQ(scoreText(1), "1.00");
  EXPECT_EQ(scoreText(0), "0.00");
  EXPECT_EQ(scoreText(0.874), "0.87");
}

}  // namespace
}  // namespace rs::test
