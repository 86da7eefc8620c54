// The rules for text, episodes, long tails and objects, each beside data that only looks like its fault.
#include <random>

#include "core/tasks/check.h"
#include "tests/core/media/samples.h"
#include "tests/support/builders.h"
#include "tests/support/scratch.h"

namespace rs::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

/// The records of a rule's warnings.
std::vector<std::uint64_t> warnedOf(Rule rule, int count, const std::function<Features(int)>& featuresOf) {
  const Scratch scratch;
  std::vector<std::string> payloads(count);
  for (int number = 0; number < count; ++number) payloads[number] = example(featuresOf(number));
  RecordSet records;
  const CheckOutcome outcome = runCheck({.data = {.names = {scratch.write("data", framed(payloads))}}}, {}).value();
  for (const Finding& finding : outcome.analysis.findings) {
    if (finding.rule == rule && finding.severity != Severity::Note) records.add(finding.records);
  }
  return records.first(1000);
}

TEST(Kinds, AMaskMustMatchItsPaddingWhateverIdPads) {
  for (const std::int64_t pad : {0, 1, 50'256}) {
    const auto text = [pad](int number) {
      // An end token may be the padding's id.
      return Features{
          {"input_ids", ints({100 + number, 7, pad == 50'256 ? pad : 8, pad, pad, pad})},
          {"attention_mask", ints({1, number == 9 ? 0 : 1, 1, number == 4 ? 1 : 0, number == 4 ? 1 : 0, 0})}};
    };
    EXPECT_THAT(warnedOf(Rule::BadMask, 50, text), ElementsAre(4, 9)) << pad;
  }
}

TEST(Kinds, PaddingIsLearntFromTheFewRecordsThatHaveItAndFromEitherEnd) {
  const auto rare = [](int number) {
    return Features{{"input_ids", ints({0, 100 + number, number == 7 ? 1 : 8, number == 7 ? 1 : 2})},
                    {"attention_mask", ints({1, 1, number == 7 ? 0 : 1, number == 7 ? 0 : 1})}};
  };
  EXPECT_THAT(warnedOf(Rule::BadMask, 100, rare), IsEmpty());
  const auto inFront = [](int number) {
    return Features{{"input_ids", ints({0, 0, 100 + number, 8})},
                    {"attention_mask", ints({number == 7 ? 1 : 0, number == 7 ? 1 : 0, 1, 1})}};
  };
  EXPECT_THAT(warnedOf(Rule::BadMask, 100, inFront), ElementsAre(7));
}

TEST(Kinds, ACodeForMissingIsAnOutlierAndALabelIsNoMask) {
  const auto person = [](int number) {
    return Features{{"age", ints({number % 50 == 1 ? -999 : 18 + number % 60})},
                    {"stars", ints({number == 2 ? 999'999 : 1 + number % 5})},
                    {"photo", strings({pictureFile("turned.jpg")})},
                    {"label", ints({number % 2})}};
  };
  EXPECT_THAT(warnedOf(Rule::Outlier, 150, person), ElementsAre(1, 2, 51, 101));
  EXPECT_THAT(warnedOf(Rule::ExifRotation, 5, person), IsEmpty());
}

TEST(Kinds, AnEmptyTextIsNoted) {
  const Scratch scratch;
  const std::string empty =
      example({{"input_ids", ints({101, 102, 0, 0, 0, 0, 0, 0})}, {"input_mask", ints({1, 1, 0, 0, 0, 0, 0, 0})}});
  const Findings findings =
      runCheck({.data = {.names = {scratch.write("data", framed({empty}))}}}, {}).value().analysis.findings;
  ASSERT_EQ(findings.size(), 1);
  EXPECT_EQ(findings[0].rule, Rule::EmptyFeature);
}

TEST(Kinds, EqualInputsConflictOnlyIfTheyAreRich) {
  const auto text = [](int number) {
    return Features{
        {"text", strings({"a sentence that is long enough, number " + std::to_string(number == 30   ? 3
                                                                                     : number == 31 ? 5
                                                                                                    : number)})},
        {"id", ints({number})},
        {"label", ints({number % 2})}};
  };
  EXPECT_THAT(warnedOf(Rule::ConflictingLabels, 50, text), ElementsAre(3, 30));
  const auto table = [](int number) { return Features{{"age", ints({number % 45})}, {"label", ints({number % 2})}}; };
  EXPECT_THAT(warnedOf(Rule::ConflictingLabels, 50, table), IsEmpty());
  const auto someEmpty = [&](int number) {
    return number < 2 ? Features{{"text", strings({""})}, {"label", ints({number})}} : text(number + 40);
  };
  EXPECT_THAT(warnedOf(Rule::ConflictingLabels, 50, someEmpty), IsEmpty());
}

TEST(Kinds, AFewEpisodesMayNotStandStill) {
  const auto episode = [](int number) {
    const float last = number == 6 ? 1 : 2 + static_cast<float>(number);
    return Features{{"steps/is_first", ints({1, 0, 0, 0})},
                    {"steps/action", floats({3, 1, 3, 1, 3, 1, 3, last})},
                    {"steps/reward", floats({0, 0, 0, number == 2 ? 0.0F : 1.0F})}};
  };
  EXPECT_THAT(warnedOf(Rule::Frozen, 20, episode), ElementsAre(6));
}

TEST(Kinds, NoLongTailIsAnOutlier) {
  std::mt19937 random(1);
  std::normal_distribution<float> normal;
  std::uniform_real_distribution<float> uniform(1e-7F, 1);
  for (int round = 0; round < 5; ++round) {
    const auto tails = [&](int number) {
      return Features{{"price", floats({std::exp(2 * normal(random))})},
                      {"wealth", floats({1 / uniform(random)})},
                      {"celsius", floats({number == 77 ? -9999 : 15 + 5 * normal(random)})}};
    };
    EXPECT_THAT(warnedOf(Rule::Outlier, 2000, tails), ElementsAre(77));
  }
}

TEST(Kinds, BoxesAreJudgedWithTheirPictureAndClass) {
  const auto scene = [](int number) {
    const bool doubled = number == 1 || number == 2;
    return Features{{"image/encoded", strings({pictureFile(number == 4 ? "turned.jpg" : "rgb.png")})},
                    {"image/object/bbox/xmin", floats({0.1F, doubled ? 0.1F : 0.5F})},
                    {"image/object/bbox/xmax", floats({0.9F, number == 3 ? 0.5001F : 0.9F})},
                    {"image/object/bbox/ymin", floats({0, 0})},
                    {"image/object/bbox/ymax", floats({1, 1})},
                    {"image/object/class/label", ints({1, number == 1 ? 1 : 2})},
                    {"image/object/class/text", strings({"cat", number == 1 || number == 5 ? "cat" : "dog"})}};
  };
  EXPECT_THAT(warnedOf(Rule::BadBox, 40, scene), ElementsAre(1, 3));
  EXPECT_THAT(warnedOf(Rule::ExifRotation, 40, scene), ElementsAre(4));
  EXPECT_THAT(warnedOf(Rule::ConflictingLabels, 40, scene), ElementsAre(5));
}

TEST(Kinds, AResizedPictureIsANearCopyAndNoOtherIs) {
  const auto picture = [](int seed, int side) {
    std::string pixels;
    for (int at = 0; at < side * side; ++at) {
      const int row = at / side;
      const double wave =
          std::sin(seed + (3 + seed % 7) * (at % side + 0.5) / side) * std::cos((2 + seed % 11) * (row + 0.5) / side);
      pixels += static_cast<char>(static_cast<std::uint8_t>(128 + 100 * wave));
    }
    return example({{"image", strings({tensorOf(DType::UInt8, {side, side}, pixels)})}});
  };
  const Scratch scratch;
  std::vector<std::string> train(60);
  for (int seed = 0; seed < 60; ++seed) train[seed] = picture(seed, 64);
  scratch.write("set/train.tfrecord", framed(train));
  scratch.write("set/val.tfrecord", framed({picture(61, 64), picture(17, 40)}));
  const Findings findings =
      runCheck({.data = {.names = {scratch / "set"}}, .nearCopies = true}, {}).value().analysis.findings;
  const auto leak = std::ranges::find(findings, Rule::Leak, &Finding::rule);
  ASSERT_NE(leak, findings.end());
  EXPECT_THAT(leak->records.first(9), ElementsAre(17, 61));
  EXPECT_EQ(std::ranges::count(findings, Rule::Duplicate, &Finding::rule), 0);
}

}  // namespace
}  // namespace rs::test
