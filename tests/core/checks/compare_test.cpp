#include "core/checks/compare/compare.h"

#include "core/checks/compare/drift.h"
#include "core/checks/compare/overlay.h"
#include "core/checks/compare/value_drift.h"
#include "tests/core/checks/analyzing.h"

namespace rs::test {
namespace {

class Comparing : public AnalysisTest {
 protected:
  Comparison compare(int firstCount, const Maker& makeFirst, int secondCount, const Maker& makeSecond) {
    const DatasetPtr first = open({write(firstCount, makeFirst)});
    const DatasetPtr second = open({write(secondCount, makeSecond)});
    return compareDatasets({*first, first->allRecords(), inferReadings(*first)},
                           {*second, second->allRecords(), inferReadings(*second)})
        .value();
  }

  Features person(float scale = 1) {
    Features features{{"age", floats({scale * std::normal_distribution<float>(40, 9)(random)})},
                      {"town", strings({fmt::format("town {}", random() % (1 + random() % 150))})},
                      {"tokens", ints(std::vector<std::int64_t>(1 + random() % 9, random() % 50))}};
    if (random() % 100 == 0) features.emplace_back("rare", ints({1}));
    return features;
  }

  std::mt19937 random{8};
};

TEST_F(Comparing, HonestSplitsRaiseNothing) {
  const Maker make = [this](int) { return person(); };
  for (int round = 0; round < 30; ++round) {
    for (const Finding& finding : compare(400, make, 5 + round * 10, make).findings) ADD_FAILURE() << finding.message;
  }
}

TEST_F(Comparing, RecordsThatRepeatNaturallyAreNoLeak) {
  const Maker make = [this](int) {
    return Features{{"a", ints({static_cast<std::int64_t>(random() % 40)})},
                    {"b", ints({static_cast<std::int64_t>(random() % 40)})}};
  };
  EXPECT_EQ(findingOf(compare(300, make, 100, make).findings, Rule::Leak).severity, Severity::Note);
}

TEST_F(Comparing, NeitherALargeNorAnOversampledFirstMakesALeakNatural) {
  const auto measured = [](int source) {
    return Features{{"x", floats({std::sqrt(source + 0.5F)})}, {"label", ints({source % 2})}};
  };
  const Maker leaking = [&](int record) { return measured(record % 10 == 0 ? record : 1'000'000 + record); };
  EXPECT_THAT(alarmsOf(compare(12'000, measured, 100, leaking).findings), testing::Contains("leak:"));
  const Maker oversampled = [&](int record) { return measured(record / 6); };
  EXPECT_THAT(alarmsOf(compare(1200, oversampled, 100, leaking).findings), testing::Contains("leak:"));
  EXPECT_THAT(alarmsOf(compare(1200, oversampled, 200, measured).findings), testing::ElementsAre("leak:"));
}

TEST_F(Comparing, NoAmountOfOversamplingMakesALeakNatural) {
  const std::vector<Maker> makers{
      [](int source) { return Features{{"user", ints({source * 7'919'113L % 1'000'000'007})}}; },
      [](int source) { return Features{{"id", ints({source})}, {"label", ints({source % 2})}}; },
      [](int source) {
        return Features{{"a", ints({source % 47})}, {"b", ints({source % 43})}, {"c", ints({source % 41})}};
      },
      [](int source) {
        return Features{{"image", strings({tensorOf(DType::UInt8, {28, 28}, greyPixels(28, 28, source))})}};
      }};
  for (const Maker& make : makers) {
    const Comparison made = compare(6000, [&](int record) { return make(record % 100); }, 40, make);
    EXPECT_THAT(alarmsOf(made.findings), testing::Contains(testing::StartsWith("leak:")));
  }
}

TEST_F(Comparing, WhatIsNotComparedIsNamed) {
  const auto measured = [this](float scale, int from) {
    return [=, this](int record) {
      return Features{{"id", ints({from + record})},
                      {"mass_index", floats({scale * std::normal_distribution<float>(25, 3)(random)})},
                      {"scan", strings({tensorOf(DType::UInt8, {28, 28}, greyPixels(28, 28, from + record))})}};
    };
  };
  const Comparison made = compare(100, measured(1, 0), 100, measured(2, 100));
  EXPECT_THAT(alarmsOf(made.findings), testing::ElementsAre("value-drift:mass_index"));
  EXPECT_EQ(findingOf(made.findings, Rule::NotJudged).message,
            "Not compared for drift: the numbers inside `scan`; the values of what is taken for an id, `id`.");
}

TEST_F(Comparing, FeaturesThatFollowFromOneAnotherLeaveFewRecords) {
  const Maker make = [this](int) {
    const auto kind = static_cast<std::int64_t>(random() % 80);
    return Features{{"label", ints({kind})}, {"text", strings({fmt::format("class {}", kind)})}};
  };
  EXPECT_THAT(alarmsOf(compare(2000, make, 500, make).findings), IsEmpty());
}

TEST_F(Comparing, OversampledPicturesLeakAndAPlaceholderIsNamed) {
  const auto pictured = [](int seed, int id) {
    return Features{{"image", strings({tensorOf(DType::UInt8, {28, 28}, greyPixels(28, 28, seed))})},
                    {"id", ints({id})}};
  };
  const Comparison made = compare(
      220, [&](int record) { return pictured(record < 120 ? record / 6 : 99, record); }, 10,
      [&](int record) {
        return pictured(record == 3 ? 7 : record == 5 ? 99 : 30 + record, 1000 + record);
      });
  EXPECT_EQ(recordsOf(findingOf(made.findings, Rule::Leak)), Numbers{3});
  EXPECT_EQ(recordsOf(findingOf(made.findings, Rule::NotJudged)), Numbers{5});
}

TEST_F(Comparing, ANewCategoryIsAWarningButANewNameIsNot) {
  const auto trips = [](int from, bool coins) {
    return [=](int record) {
      const std::string pay = coins && record % 25 == 0 ? "coin" : record % 2 == 0 ? "cash" : "card";
      return Features{{"id", ints({from + record})},
                      {"pay", strings({pay})},
                      {"card_name", strings({pay})},
                      {"driver_name", strings({coins ? "Bo" : "Al"})}};
    };
  };
  const Comparison made = compare(1000, trips(0, false), 300, trips(1000, true));
  EXPECT_THAT(alarmsOf(made.findings), testing::ElementsAre("value-drift:card_name", "value-drift:pay"));
  EXPECT_EQ(made.findings.at(1).message,
            "`pay` has the new value `coin` in 4.0% of the second dataset's values, and never in the first.");
}

TEST_F(Comparing, ADifferenceThatChanceExplainsIsStillPutInWords) {
  const auto labelled = [](int ones) {
    return [=](int record) {
      return Features{{"id", ints({ones * 100 + record})}, {"label", ints({record % 50 < ones})}};
    };
  };
  const Comparison few = compare(50, labelled(43), 50, labelled(30));
  EXPECT_THAT(valueDrift(*few.first, *few.first->find("label"), *few.second, *few.second->find("label")).remark,
              testing::AllOf(testing::ContainsRegex("86.0%|14.0%"), HasSubstr("chance could explain that")));
  EXPECT_EQ(findingOf(compare(200, labelled(43), 200, labelled(30)).findings, Rule::ValueDrift).feature, "label");
}

TEST_F(Comparing, ALeakIsGivenInPairs) {
  const auto pictured = [](int seed, int label) {
    return Features{{"image", strings({seed % 10 == 9 ? std::string(784, '\0') : greyPixels(28, 28, seed)})},
                    {"id", ints({label})}};
  };
  const Comparison pictures = compare(
      30, [&](int record) { return pictured(record, record); }, 20,
      [&](int record) { return pictured(record == 4 ? 11 : record + 30, record + 30); });
  EXPECT_THAT(alarmsOf(pictures.findings), testing::ElementsAre("leak:image"));
  ASSERT_EQ(pictures.pairs.size(), 1);
  EXPECT_EQ(std::pair(pictures.pairs[0].first, pictures.pairs[0].second), std::pair(11UL, 4UL));

  const Comparison records = compare(
      50, [](int record) { return Features{{"id", ints({record})}}; }, 50,
      [](int record) { return Features{{"id", ints({record + 48})}}; });
  EXPECT_THAT(alarmsOf(records.findings), testing::ElementsAre("leak:"));
  EXPECT_EQ(recordsOf(records.findings[0]), (Numbers{0, 1}));
}

TEST_F(Comparing, LostGainedAndRetypedFeaturesAreNamed) {
  const Comparison made = compare(
      30, [](int record) { return Features{{"a", ints({record})}, {"lost", ints({1})}, {"wide", ints({1, 2})}}; }, 30,
      [](int record) {
        return Features{{"a", floats({1.F * record})}, {"new", ints({1})}, {"wide", ints({1, 2, 3})}};
      });
  EXPECT_THAT(alarmsOf(made.findings), testing::UnorderedElementsAre("schema-drift:a", "schema-drift:lost",
                                                                     "schema-drift:new", "schema-drift:wide"));
}

TEST_F(Comparing, AnEmptiedFeatureIsNotCalledRetyped) {
  const Comparison made = compare(
      30, [](int record) { return Features{{"a", ints({record})}}; }, 40, [](int) { return Features{{"a", ""}}; });
  EXPECT_EQ(findingOf(made.findings, Rule::SchemaDrift).message,
            "`a` is filled in the first dataset, and empty in all 40 records of the second that have it.");
}

TEST_F(Comparing, ShapesThatVaryFreelyAreOneBar) {
  const Maker make = [this](int) {
    const int length = 1 + static_cast<int>(random() % 90);
    return Features{{"x", strings({tensorOf(DType::UInt8, {length}, std::string(length, 'a'))})}};
  };
  const Comparison made = compare(40, make, 40, make);
  EXPECT_EQ(overlayOf(made.first->features.at(0), made.second->features.at(0)).bars.size(), 1);
}

TEST_F(Comparing, NothingIsNoMatchForAnything) {
  const DatasetPtr dataset = open({write(3, [this](int) { return person(); })});
  EXPECT_THAT(compareDatasets({*dataset, dataset->allRecords()}, {*dataset}).error().message,
              HasSubstr("no undamaged record"));
}

TEST_F(Comparing, AChangeOfUnitsIsDrift) {
  const Comparison made = compare(200, [this](int) { return person(); }, 200, [this](int) { return person(12); });
  ASSERT_EQ(made.findings.size(), 1);
  EXPECT_EQ(findingOf(made.findings, Rule::ValueDrift).feature, "age");
  EXPECT_EQ(made.findings[0].severity, Severity::Warning);
  const Overlay overlay = overlayOf(*made.first->find("age"), *made.second->find("age"));
  EXPECT_GT(overlay.bars.at(0).shares[0].value, 0.5);
  EXPECT_EQ(overlay.bars.at(0).shares[1].value, 0);
}

TEST_F(Comparing, LongValuesThatAreShownAlikeStayApart) {
  const auto urls = [](int rareIn100) {
    return [rareIn100](int record) {
      const std::size_t length = record % 100 < rareIn100 ? 300 : 200;
      return Features{{"id", ints({rareIn100 * 1000 + record})},
                      {"url", strings({"site/" + std::string(length, 'a')})}};
    };
  };
  const Comparison made = compare(1000, urls(10), 1000, urls(90));
  EXPECT_THAT(findingOf(made.findings, Rule::ValueDrift).message,
              testing::AnyOf(HasSubstr("90.0% of its values in the first dataset, and in 10.0%"),
                             HasSubstr("10.0% of its values in the first dataset, and in 90.0%")));
  EXPECT_EQ(overlayOf(*made.first->find("url"), *made.second->find("url")).bars.size(), 2);
}

TEST_F(Comparing, AShareThatWasNotCountedIsGivenAsABound) {
  const Comparison made = compare(
      1000,
      [](int record) { return Features{{"id", ints({record})}, {"town", strings({record < 996 ? "Leeds" : "York"})}}; },
      1000,
      [](int record) {
        return Features{{"id", ints({~record})}, {"town", strings({fmt::format("town {}", record % 250)})}};
      });
  EXPECT_EQ(findingOf(made.findings, Rule::ValueDrift).message,
            "`town` is Leeds in 99.6% of its values in the first dataset, and in at most 0.4% in the second.");
  EXPECT_THAT(overlayOf(*made.first->find("town"), *made.second->find("town")).caveat, HasSubstr("not counted"));
}

TEST_F(Comparing, KeysPastTheLimitAreSaidToBeLeftOut) {
  const Maker wide = [](int record) {
    Features features;
    for (int key = 0; key < 6000; ++key) features.emplace_back(fmt::format("k{}_{}", record, key), ints({1}));
    return features;
  };
  EXPECT_EQ(findingOf(compare(2, wide, 1, wide).findings, Rule::TooManyFeatures).message,
            "There are more than 10,000 keys. Those met later were not compared.");
}

}  // namespace
}  // namespace rs::test
