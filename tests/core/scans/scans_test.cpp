// A saved scan answers as one run over its files would, however it was put together.
#include <random>

#include "core/checks/label_map.h"
#include "core/profile/profile_json.h"
#include "core/query/filter.h"
#include "core/spec/read/spec_reader.h"
#include "core/tasks/compare.h"
#include "core/tasks/scan.h"
#include "tests/core/checks/analyzing.h"

namespace rs::test {
namespace {

using Names = std::vector<std::string>;
using testing::ElementsAre;
using testing::HasSubstr;

class Scans : public AnalysisTest {
 protected:
  /// Person 7 has no `age`, 130 a NaN, and 211 a `label` of another type.
  static std::string person(int id) {
    Features features{{"id", ints({id})},
                      {"label", id == 211 ? floats({1}) : ints({id * 7 % 3})},
                      {"town", strings({fmt::format("town {}", id % 11)})}};
    if (id != 7) features.emplace_back("age", floats({id == 130 ? NAN : static_cast<float>(20 + id * 13 % 50)}));
    return example(features);
  }

  /// The last shard ends with persons 3 and 4 again.
  Names shards(int count, int each) {
    Names names;
    for (int shard = 0; shard < count; ++shard) {
      std::vector<std::string> payloads;
      payloads.reserve(each + 2);
      for (int id = shard * each; id < (shard + 1) * each; ++id) payloads.push_back(person(id));
      if (shard == count - 1) payloads.insert(payloads.end(), {person(3), person(4)});
      const std::string content = framed(payloads);
      names.push_back(scratch.write(fmt::format("data/part-{:05}-of-{:05}", shard, count), content));
    }
    return names;
  }

  std::string nextName() { return scratch / fmt::format("{}.rscan", scans_++); }

  std::string scanOf(const Names& files, ScanRequest request = {}) {
    request.check.data.names = files;
    request.output.path = nextName();
    const auto saved = runScan(request, {});
    EXPECT_TRUE(saved) << saved.error().message;
    return request.output.path;
  }

  std::string merged(const Names& scans, std::uint64_t partitions = 0) {
    const std::string name = nextName();
    const auto saved = runMerge(scans, {name, partitions}, {});
    EXPECT_TRUE(saved) << saved.error().message;
    return name;
  }

  std::string refusal(const Names& scans) {
    const auto saved = runMerge(scans, {nextName()}, {});
    return saved ? "it was merged" : saved.error().message;
  }

  static std::string answerOf(const Analysis& made) {
    JsonWriter findings;
    writeFindings(findings, made.findings);
    JsonWriter figures;
    writeProfile(figures, *made.profile);
    return findings.take() + '\n' + figures.take();
  }

  static ScanRequest withFingerprints() { return {.output = {.partitions = 1}}; }

 private:
  int scans_ = 0;
};

TEST_F(Scans, AnyOrderAndGroupingEqualsOneRun) {
  const Names files = shards(6, 60);
  const Analysis whole = analysis(files);
  EXPECT_THAT(recordsOf(findingOf(whole.findings, Rule::Duplicate)), ElementsAre(360, 361));
  EXPECT_EQ(answerOf(analysis({scanOf(files)})), answerOf(whole));
  Names single;
  for (const std::string& file : files) single.push_back(scanOf({file}, withFingerprints()));
  for (unsigned seed = 0; seed < 4; ++seed) {
    std::mt19937 random(seed);
    Names parts = single;
    while (parts.size() > 1) {
      std::ranges::shuffle(parts, random);
      const auto taken = static_cast<std::ptrdiff_t>(std::min<std::size_t>(parts.size(), 2 + random() % 2));
      Names group(parts.end() - taken, parts.end());
      // A shard that ran twice.
      group.push_back(group[0]);
      parts.erase(parts.end() - taken, parts.end());
      parts.push_back(merged(group, 1));
    }
    EXPECT_EQ(answerOf(analysis(parts)), answerOf(whole)) << seed;
  }
}

TEST_F(Scans, ManyFilesEqualOneRun) {
  const Names files = shards(300, 2);
  const std::string first = scanOf({files.begin(), files.begin() + 280}, withFingerprints());
  const std::string second = scanOf({files.begin() + 280, files.end()}, withFingerprints());
  EXPECT_EQ(answerOf(analysis({merged({second, first})})), answerOf(analysis(files)));
}

TEST_F(Scans, ASpecAndLabelsTravelWithIt) {
  const Names files = shards(2, 150);
  ScanRequest request = withFingerprints();
  request.specText = R"({"age": tf.io.FixedLenFeature([], tf.float32)})";
  request.check.labels = LabelMap::read(scratch.write("labels.txt", "cat\ndog\n")).value();
  const Analysis saved = analysis({merged({scanOf({files[1]}, request), scanOf({files[0]}, request)})});
  EXPECT_THAT(recordsOf(findingOf(saved.findings, Rule::SpecMismatch)), ElementsAre(7));
  request.check.spec = parseSpec(*request.specText).value();
  const Analysis whole = analysis(files, request.check);
  EXPECT_EQ(findingOf(saved.findings, Rule::UnknownLabel).count, findingOf(whole.findings, Rule::UnknownLabel).count);
  EXPECT_EQ(alarmsOf(saved.findings), alarmsOf(whole.findings));
}

TEST_F(Scans, WithoutFingerprintsRepeatsAcrossFilesAreNotJudged) {
  const Names files = shards(2, 100);
  const Findings findings = analysis({merged({scanOf({files[0]}), scanOf({files[1]})})}).findings;
  EXPECT_THAT(findingOf(findings, Rule::NotJudged).message, HasSubstr("Repeats across files"));
  EXPECT_EQ(std::ranges::count(findings, Rule::Duplicate, &Finding::rule), 0);
}

TEST_F(Scans, PartitionsOfFingerprintsAreSearchedApart) {
  Names scans;
  for (const std::string& file : shards(2, 100)) scans.push_back(scanOf({file}, {.output = {.partitions = 2}}));
  Names all = scans;
  for (const int partition : {0, 1}) {
    Names prints;
    for (const std::string& scan : scans)
      prints.push_back(Path(scan).replace_extension(fmt::format(".rprints-0000{}-of-00002", partition)));
    all.push_back(merged(prints));
    if (partition == 0) {
      EXPECT_THAT(refusal(all), HasSubstr("only 1 were given"));
    }
  }
  EXPECT_THAT(recordsOf(findingOf(analysis({merged(all)}).findings, Rule::Duplicate)), ElementsAre(200, 201));
}

TEST_F(Scans, WhatCannotBeMergedIsRefusedWithItsCause) {
  const Names files = shards(3, 20);
  const std::string first = scanOf({files[0], files[1]});
  EXPECT_THAT(refusal({first, scanOf({files[1], files[2]})}), HasSubstr("overlap"));
  const ScanRequest filtered{.check = {.data = {.where = Filter::parse("id > 3").value()}}};
  EXPECT_THAT(refusal({first, scanOf({files[2]}, filtered)}), HasSubstr("different options: --where"));
  scratch.write(files[1], framed({person(1)}));
  EXPECT_THAT(refusal({first, scanOf({files[1]})}), HasSubstr("different versions"));

  std::string bytes = readFile(first, 1 << 20).value();
  EXPECT_THAT(refusal({scratch.write("cut.rscan", bytes.substr(0, bytes.size() - 3))}), HasSubstr("cut short"));
  EXPECT_THAT(refusal({scratch.write("other.rscan", framed({person(1)}))}), HasSubstr("not a saved scan"));
  ++bytes[std::string_view("recordscope scan").size()];
  EXPECT_THAT(refusal({scratch.write("newer.rscan", bytes)}), HasSubstr("newer recordscope"));
}

TEST_F(Scans, AFileThatWasUnreadableIsMadeUpForLater) {
  const Names files = shards(2, 100);
  const std::string partial = merged({scanOf({files[0]}, {.problem = "it was denied"}), scanOf({files[1]})});
  EXPECT_THAT(findingOf(analysis({partial}).findings, Rule::UnreadableFile).message, HasSubstr("denied"));
  const Analysis whole = analysis({merged({partial, scanOf({files[0]})})});
  EXPECT_EQ(whole.profile->records, 202);
  EXPECT_EQ(std::ranges::count(whole.findings, Rule::UnreadableFile, &Finding::rule), 0);
}

TEST_F(Scans, AShardNeedNotHaveTheKeysOfTheFilter) {
  const ScanRequest filtered{.check = {.data = {.where = Filter::parse("rare == 1").value()}}};
  const Findings findings = analysis({scanOf(shards(1, 20), filtered)}).findings;
  EXPECT_THAT(findingOf(findings, Rule::NotJudged).message, HasSubstr("No record was chosen"));
}

TEST_F(Scans, AnOriginalLosesItsSecrets) {
  const std::string scan = scanOf(shards(1, 20), {.original = "hdfs://me:s3cret@host/a?token=s3cret"});
  EXPECT_EQ(runCheck({.data = {.names = {scan}}}, {}).value().data.dataset->shard(0).file.path, "hdfs://host/a");
}

TEST_F(Scans, TwoAreComparedWithoutTheirData) {
  const auto trips = [&](int from, const char* payment) {
    return write(400, [&](int id) {
      return Features{{"id", ints({from + id})}, {"payment", strings({from + id < 400 ? "cash" : payment})}};
    });
  };
  const Names files{trips(0, "cash"), trips(397, "card")};
  CompareRequest request;
  request.sides[0].names = {scanOf({files[0]}, withFingerprints())};
  request.sides[1].names = {scanOf({files[1]}, withFingerprints())};
  for (const std::string& file : files) std::filesystem::remove(file);
  const Findings findings = runCompare(request, {}).value().comparison.findings;
  EXPECT_THAT(findingOf(findings, Rule::ValueDrift).message, HasSubstr("card"));
  EXPECT_THAT(recordsOf(findingOf(findings, Rule::Leak)), ElementsAre(0, 1, 2));
}

TEST_F(Scans, TheFirstFormatStillOpens) {
  const Analysis saved = analysis({fixture("scans/version1.rscan")});
  EXPECT_EQ(saved.profile->records, 500);
  EXPECT_THAT(recordsOf(findingOf(saved.findings, Rule::EmptyFeature)), ElementsAre(13, 207, 388));
  EXPECT_THAT(recordsOf(findingOf(saved.findings, Rule::OddShape)), ElementsAre(41, 316));
}

}  // namespace
}  // namespace rs::test
