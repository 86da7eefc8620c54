// However the records are split, and the parts merged, the accumulators give what one run gives.
#include <random>

#include "core/base/json_writer.h"
#include "core/checks/dry_run/preflight.h"
#include "core/profile/profile_json.h"
#include "core/profile/profiler.h"
#include "core/spec/read/spec_reader.h"
#include "tests/core/checks/analyzing.h"
#include "tests/support/untidy_table.h"

namespace rs::test {
namespace {

/// Cuts each file at random, forks at random times, and merges in a random order and grouping.
void accumulateAtRandom(const Dataset& dataset, Accumulator& total, unsigned seed) {
  std::mt19937 random(seed);
  std::vector<Range> ranges;
  for (std::size_t file = 0; file < dataset.shards().size(); ++file) {
    for (Range rest = dataset.recordsOf(file); rest.size() > 0; rest.begin = ranges.back().end)
      ranges.push_back({rest.begin, std::min(rest.end, rest.begin + 1 + random() % (random() % 2 == 0 ? 5 : 900))});
  }
  std::ranges::shuffle(ranges, random);
  const auto mergeInto = [](Accumulator& into, Accumulator& part) {
    ASSERT_TRUE(into.accepts(part));
    into.merge(part);
  };
  std::vector<std::unique_ptr<Accumulator>> parts;
  for (const Range range : ranges) {
    Piece piece(dataset, RecordSet(range), {});
    auto part = accumulatePiece(dataset, dataset.allRecords(), piece, total);
    if (const auto choice = random() % 3; choice == 0) {
      mergeInto(total, *part);
    } else if (choice == 1 && !parts.empty()) {
      mergeInto(*parts[random() % parts.size()], *part);
    } else {
      parts.push_back(std::move(part));
    }
  }
  for (const auto& part : parts) mergeInto(total, *part);
}

/// Every figure, and every finding with all its records.
std::string stateOf(const Profile* profile, const Findings& findings) {
  JsonWriter json;
  writeFindings(json, findings);
  std::string text = json.take();
  for (const Finding& finding : findings) text += fmt::format("\n{}", fmt::join(recordsOf(finding), " "));
  if (profile == nullptr) return text;
  JsonWriter figures;
  writeProfile(figures, *profile);
  for (const FeatureProfile& feature : profile->features) {
    text += fmt::format("\n{}: first {}, changes {}, by position {}, by file {}", feature.key, feature.firstRecord,
                        feature.changes, fmt::join(feature.byPosition, " "), fmt::join(feature.byFiles, " "));
  }
  return text + "\n" + figures.take();
}

class Merging : public AnalysisTest {
 protected:
  /// An irregular table, an empty file, and pictures with a fault for most rules.
  DatasetPtr untidyDataset() {
    std::mt19937 random(5);
    const auto make = [&](int record) {
      std::string pixels(record % 400 == 7 ? 63 : 64, '\0');
      for (std::size_t at = 0; at < pixels.size() && record % 300 != 9; ++at)
        pixels[at] = static_cast<char>(at / 8 * 20 + at % 8 + record % 50);
      return Features{
          {record % 500 == 3 ? "lable" : "label", ints({record / 200})},
          {"image", strings({pixels})},
          {"height", ints({8})},
          {"width", ints({8})},
          {"time", ints({1'700'000'000'000'000'000 + record % 700})},
          {"noise", floats(std::vector<float>(
                        1 + record % 16, record == 77 ? NAN : 1e6F / static_cast<float>(random() % 1'000'000 + 1)))},
          {"ids", ints({static_cast<std::int64_t>(random()), record, -record, 7, 8, 9, 10,
                        static_cast<std::int64_t>(random()), 12, record + 5000, record + 9000})}};
    };
    std::string damaged = framed(untidyTable(900, 2));
    damaged[damaged.size() / 2] ^= 1;
    return open(
        {writePayloads(untidyTable(1200, 1)), writePayloads({}), write(2400, make), scratch.write("later", damaged)});
  }
};

TEST_F(Merging, TheProfileAndTheRulesEqualOneRun) {
  const DatasetPtr dataset = untidyDataset();
  const Readings readings = inferReadings(*dataset);
  const auto stateAfter = [&](const std::function<void(Accumulator&)>& feed) {
    const Analyzer analyzer(*dataset, readings);
    feed(*analyzer.accumulator());
    const Analysis made = analyzer.finish(*dataset, {}).value();
    EXPECT_FALSE(made.profile->find("ids")->values.exact);
    EXPECT_GE(made.findings.size(), 8);
    return stateOf(made.profile.get(), made.findings);
  };
  const std::string whole =
      stateAfter([&](Accumulator& sums) { ASSERT_TRUE(scan(*dataset, dataset->allRecords(), sums)); });
  for (unsigned seed = 0; seed < 6; ++seed)
    EXPECT_EQ(stateAfter([&](Accumulator& sums) { accumulateAtRandom(*dataset, sums, seed); }), whole) << seed;
}

TEST_F(Merging, ADryRunAndAPreflightEqualOneRun) {
  const DatasetPtr dataset = untidyDataset();
  const ParseSpec spec =
      parseSpec(R"({"label": tf.io.FixedLenFeature([], tf.int64), "noise": tf.io.FixedLenFeature([3], tf.float32)})")
          .value();
  const Model model = Model::open(bundledFile("sample/model")).value();
  RunPlan plan = planRun(model, {}, *dataset, inferReadings(*dataset)).value();
  plan.bindings.push_back({.input = {.name = "extra", .dtype = DType::Float32, .shape = Shape{kUnknownSize, 2}},
                           .source = Binding::Source::Feature,
                           .from = "noise"});
  plan.ops.clear();
  const auto stateAfter = [&](const std::function<void(Accumulator&)>& feed) {
    const DryRunner runner(*dataset, spec);
    const Preflight preflight(*dataset, plan);
    feed(*groupOf({runner.accumulator(), preflight.accumulator()}));
    std::string text;
    for (const DryRun& run :
         {runner.finish(*dataset, dataset->allRecords(), {}), preflight.finish(*dataset, dataset->allRecords(), {})}) {
      EXPECT_GT(run.rejected, 0);
      text += dryRunSummary(run, "It") + stateOf(nullptr, run.findings);
      for (const SpecRow& row : run.rows) text += row.found;
    }
    return text;
  };
  const std::string whole =
      stateAfter([&](Accumulator& sums) { ASSERT_TRUE(scan(*dataset, dataset->allRecords(), sums)); });
  for (unsigned seed = 0; seed < 4; ++seed)
    EXPECT_EQ(stateAfter([&](Accumulator& sums) { accumulateAtRandom(*dataset, sums, seed); }), whole) << seed;
}

TEST_F(Merging, FinishingReadsNothing) {
  const Path path = write(200, [](int record) {
    return Features{{record == 150 ? "lable" : "label", ints({record % 7})}, {"n", ints({record})}};
  });
  const DatasetPtr dataset = open({path});
  const Analyzer analyzer(*dataset, {});
  const DryRunner runner(*dataset, parseSpec(R"({"label": tf.io.FixedLenFeature([], tf.int64)})").value());
  ASSERT_TRUE(scan(*dataset, dataset->allRecords(), *groupOf({analyzer.accumulator(), runner.accumulator()})));
  std::filesystem::remove(path);
  EXPECT_THAT(findingOf(analyzer.finish(*dataset, {}).value().findings, Rule::MissingFeature).message,
              testing::HasSubstr("1 record has `lable`"));
  EXPECT_THAT(runner.finish(*dataset, dataset->allRecords(), {}).findings.at(0).message,
              testing::HasSubstr("The nearest key there is `lable`"));
}

TEST_F(Merging, PositionsCountEveryRecordHoweverManyTheFiles) {
  for (const int files : {1, 3, 70, 300}) {
    std::vector<std::string> paths;
    for (int file = 0; file < files; ++file)
      paths.push_back(write(file % 5 == 4 ? 0 : 1001 / files + 1,
                            [](int record) { return Features{{record % 3 == 0 ? "third" : "rest", ints({record})}}; }));
    const DatasetPtr dataset = open(paths);
    const Profile profile = profileRecords(*dataset, dataset->allRecords(), {}).value();
    for (std::size_t place = 0; place < profile.positions.size(); ++place) {
      const Range records = profile.positions[place].records;
      std::uint64_t thirds = 0;
      for (std::uint64_t record = records.begin; record < records.end; ++record)
        thirds += dataset->idOf(record).numberInFile() % 3 == 0 ? 1 : 0;
      EXPECT_EQ(profile.positions[place].examples, records.size()) << files;
      EXPECT_EQ(profile.find("third")->byPosition[place], thirds) << files;
    }
    EXPECT_THAT(profile.positions.size(), testing::AllOf(testing::Ge(25), testing::Le(64))) << files;
  }
}

TEST_F(Merging, FlagsPastTheirLimitStillListTheFirstRecordsAndCountAll) {
  const DatasetPtr dataset = open({write(1, [](int) { return Features(); })});
  constexpr std::uint64_t kHalf = 600'000;
  std::array<FlagCounter, 2> halves;
  for (std::uint64_t flag = 0; flag < 2 * kHalf; ++flag)
    halves[flag / kHalf].raise("odd", "", {2 * flag}, [&] { return std::to_string(flag); });
  halves[1].merge(halves[0]);
  const FlaggedRecords flagged = halves[1].finish(*dataset).of("odd", "");
  EXPECT_EQ(flagged.tally.count, 2 * kHalf);
  EXPECT_EQ(flagged.detail, "0");
  EXPECT_EQ(flagged.records.size(), 1'000'000);
  EXPECT_EQ(flagged.records.ranges().back().begin, 2 * 999'999);
}

}  // namespace
}  // namespace rs::test
