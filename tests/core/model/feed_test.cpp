#include <gmock/gmock.h>

#include "core/media/render/render.h"
#include "core/model/feed/edited_record.h"
#include "core/model/feed/run_plan.h"
#include "tests/support/builders.h"
#include "tests/support/scratch.h"

namespace rs::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Result<Fed> fedAs(DType dtype, const Shape& shape, const std::string& feature, std::optional<PixelRange> range = {}) {
  const std::string payload = example({{"x", feature}});
  return feedOf({{"in", "in:0", dtype, shape}, Binding::Source::Feature, "x", range}, Example(payload), {});
}

std::string valuesJson(const Result<Fed>& fed) {
  if (!fed) return fed.error().message;
  JsonWriter json;
  writeValues(json, fed->value);
  return json.take();
}

TEST(Feeding, CastsAndReshapesButRescalesOnlyWhenAsked) {
  const std::string raw = strings({std::string("\0\xFF\xFF\0", 4)});
  EXPECT_EQ(valuesJson(fedAs(DType::Int32, {-1, 2, 2}, raw)), "[[[0,255],[255,0]]]");
  const auto scaled = fedAs(DType::Float32, {-1, 2, 2}, raw, PixelRange{-1, 1});
  EXPECT_THAT(scaled->steps,
              ElementsAre("read 4 bytes as uint8", "reshape to 2×2", "cast to float32", "map 0…255 to -1…1"));
  EXPECT_EQ(scaled->value.number(0), -1);
  EXPECT_EQ(scaled->value.number(1), 1);
}

TEST(Feeding, NeverRoundsOrWrapsAnInteger) {
  EXPECT_EQ(valuesJson(fedAs(DType::Int64, {-1}, ints({INT64_MAX}))), "[9223372036854775807]");
  EXPECT_EQ(valuesJson(fedAs(DType::UInt8, {-1}, ints({256}))), "uint8 cannot hold the value 256");
  EXPECT_EQ(valuesJson(fedAs(DType::Int32, {-1}, floats({1.5}))), "int32 cannot hold the value 1.5");
  EXPECT_THAT(valuesJson(fedAs(DType::Float32, {-1, 3}, floats({1, 2}))), HasSubstr("2 values"));
}

TEST(Feeding, MakesHalfFloats) {
  const Array halves = fedAs(DType::Float16, {-1, 5}, floats({0, -2.5, 65504, 0x1p-24F, 1e9}))->value;
  EXPECT_THAT((std::array{halves.number(0), halves.number(1), halves.number(2), halves.number(3), halves.number(4)}),
              ElementsAre(0, -2.5, 65504, 0x1p-24, INFINITY));
}

TEST(Feeding, CutsOrPadsText) {
  EXPECT_EQ(valuesJson(fedAs(DType::UInt8, {-1, 3}, strings({"A"}))), "[[65,0,0]]");
  EXPECT_EQ(valuesJson(fedAs(DType::UInt8, {-1, 3}, strings({""}))), "[[0,0,0]]");
  EXPECT_TRUE(fedAs(DType::UInt8, {-1, 3}, strings({"ABCD"}))->cut);
}

TEST(Feeding, ResizesAPictureAsTensorFlowDoes) {
  const std::string png = encodePng({2, 1, {0, 0, 0, 255, 200, 200, 200, 255}}).value();
  const auto fed = fedAs(DType::UInt8, {-1, 1, 4, 3}, strings({png}));
  EXPECT_EQ(valuesJson(fed), "[[[[0,0,0],[50,50,50],[150,150,150],[200,200,200]]]]");
  EXPECT_TRUE(fed->resized);
}

TEST(Planning, BindsTheOnlyFitAndDoesNotGuessBetweenTwo) {
  const Model model = Model::open(fixture("models/forms")).value();
  const auto planFor = [&](const Features& features) {
    return planRun(model, {"add_one"}, std::array{example(features)}, {}).value();
  };
  EXPECT_EQ(planFor({{"a", floats({1, 2})}, {"b", floats({1})}}).bindings.at(0).from, "a");
  EXPECT_EQ(planFor({{"a", floats({1, 2})}, {"x", floats({1, 2})}}).bindings.at(0).from, "x");
  EXPECT_THAT(planFor({{"a", floats({1, 2})}, {"b", ints({1, 2})}}).ready().error().message,
              HasSubstr("`a`, `b` all fit"));
}

TEST(EditedRecord, ReplacesOneFeatureAndKeepsTheRest) {
  const FeatureLists lists{{"steps", {ints({1})}}};
  const std::string payload = sequenceExample({{"word", strings({"a"})}, {"n", ints({1})}}, lists);
  EXPECT_EQ(withTypedValues(payload, "n", "[-3, 4]").value(),
            sequenceExample({{"word", strings({"a"})}, {"n", ints({-3, 4})}}, lists));
  EXPECT_EQ(withTypedValues(payload, "n", "1.5").error().message, "`1.5` is not an int64");
  for (const std::string& feature :
       {strings({"a, b"}), strings({"a", "b"}), strings({R"(["a"])"}), floats({0.1F, 2})}) {
    const std::string one = example({{"k", feature}});
    EXPECT_EQ(withTypedValues(one, "k", editableText(*Example(one).find("k")).value()).value(), one);
  }
}

}  // namespace
}  // namespace rs::test
