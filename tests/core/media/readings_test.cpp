#include <absl/strings/escaping.h>

#include "tests/core/media/samples.h"

namespace rs::test {
namespace {

std::string rawScene(const Geometry& geometry, unsigned seed = 0) {
  return packed<std::uint8_t>(scene(geometry, seed));
}

TEST(Inference, FindsDTypeAndShapeFromContentAlone) {
  using Pack = std::string (*)(const std::vector<std::int64_t>&, double);
  const std::vector<std::tuple<DType, Pack, double>> types{
      {DType::UInt8, packed<std::uint8_t>, 1},     {DType::UInt16, packed<std::uint16_t>, 17},
      {DType::Int32, packed<std::int32_t>, 1},     {DType::Int64, packed<std::int64_t>, 1},
      {DType::Float32, packed<float>, 1 / 255.0},  {DType::Float32, packed<float>, 1},
      {DType::Float64, packed<double>, 1 / 255.0}, {DType::Float64, packed<double>, 1}};
  std::mt19937 random(5);
  for (int round = 0; round < 48; ++round) {
    const auto& [dtype, pack, scale] = types[round % types.size()];
    const Geometry geometry{1, 20 + random() % 40, 20 + random() % 40, round % 3 == 0 ? 1U : 3U, round % 3 == 2};
    Records records;
    for (int i = 0; i < 4; ++i) records.add({{"x", strings({pack(scene(geometry, random()), scale)})}});
    const Reading reading = records.readLast(records.infer());
    EXPECT_EQ(reading.dtype, dtype) << round;
    EXPECT_EQ(reading.geometry(), geometry) << round << ": " << reading.summary();
    EXPECT_EQ(reading.certainty, Certainty::Guessed);
  }
}

TEST(Inference, OpaqueRgbaIsNotSixteenBits) {
  std::string bytes = rawScene({1, 24, 40, 4});
  for (std::size_t at = 3; at < bytes.size(); at += 4) bytes[at] = '\xFF';
  EXPECT_EQ(readAlone({{"x", strings({bytes})}}).summary(), "uint8 24×40×4");
}

TEST(Inference, SignalsEmbeddingsAndTokensAreNoPictures) {
  std::mt19937 random(2);
  std::normal_distribution<float> normal;
  Records records;
  for (int i = 0; i < 6; ++i) {
    std::vector<float> noise, walk{0}, tone;
    std::vector<std::int64_t> tokens, mask;
    for (int at = 0, length = random() % 784; at < 784; ++at) {
      noise.push_back(normal(random));
      if (at > 0) walk.push_back(walk.back() + normal(random));
      tone.push_back(std::sin(at / 8.0 + i) + normal(random) / 10);
      tokens.push_back(at < length ? random() % 30000 : 0);
      mask.push_back(at < length ? 1 : 0);
    }
    records.add({{"noise", strings({packed<float>(noise)})},
                 {"walk", strings({packed<float>(walk)})},
                 {"tone", floats(tone)},
                 {"tokens", ints(tokens)},
                 {"mask", ints(mask)}});
  }
  const Readings readings = records.infer();
  for (const char* key : {"noise", "walk", "tone", "tokens", "mask"}) {
    EXPECT_EQ(records.readLast(readings, key).shape, Shape{784}) << key;
    EXPECT_EQ(records.readLast(readings, key).display, Display::Curve) << key;
  }
  EXPECT_EQ(readings.mainPicture(records.examples[0]), nullptr);
}

TEST(Inference, EachRecordGoesByItsOwnSizeFeatures) {
  Records records;
  const auto add = [&](std::int64_t height, std::int64_t width, const std::string& bytes) {
    records.add({{"x", strings({bytes})}, {"height", ints({height})}, {"width", ints({width})}});
  };
  add(24, 40, rawScene({1, 24, 40, 3}));
  const Readings readings = records.infer();
  EXPECT_THAT(records.readLast(readings).evidence, HasSubstr("24×40 from `height`, `width`"));
  add(30, 20, rawScene({1, 30, 20, 3}));
  EXPECT_EQ(records.readLast(readings).summary(), "uint8 30×20×3");
  add(24, 40, packed<float>(scene({1, 24, 40}, 1)));
  EXPECT_EQ(records.readLast(readings).summary(), "float32 24×40");
  add(25, 40, rawScene({1, 24, 40, 3}));
  EXPECT_EQ(records.readLast(readings).problem, "2,880 bytes do not fit 25×40 from `height`, `width`");
}

TEST(Inference, SeesPlanesBehindSizeFeatures) {
  const Features features{{"x", strings({rawScene({1, 24, 40, 3, true})})}, {"rows", ints({24})}, {"cols", ints({40})}};
  EXPECT_EQ(readAlone(features).summary(), "uint8 3×24×40 chw");
}

TEST(Inference, StudiesAValueOfAnUnseenSizeOnlyWhenAsked) {
  Records records;
  for (unsigned seed = 0; seed < 3; ++seed) records.add({{"x", strings({rawScene({1, 28, 28}, seed)})}});
  const Readings readings = records.infer();
  records.add({{"x", strings({packed<std::int64_t>(scene({1, 28, 28}, 9))})}});
  EXPECT_EQ(records.readLast(readings).summary(), "int64 28×28");
  const Example& odd = records.add({{"x", strings({rawScene({1, 30, 50})})}});
  EXPECT_THAT(records.readLast(readings).problem, HasSubstr("1,500 bytes, where the sampled values have 784"));
  EXPECT_EQ(readings.readClosely(odd, *odd.find("x")).shape, (Shape{30, 50}));
}

TEST(Inference, LooksInsideBase64ButNotInsideIds) {
  const auto summary = [](const std::string& value) { return readAlone({{"x", strings({value})}}).summary(); };
  EXPECT_EQ(summary(absl::WebSafeBase64Escape(rawScene({1, 24, 40, 3}))), "base64 uint8 24×40×3");
  EXPECT_EQ(summary(absl::Base64Escape(pictureFile("turned.jpg"))), "base64 JPEG 24×40×3");
  EXPECT_EQ(summary(absl::Base64Escape("some words in a row")), "base64 text");
  EXPECT_EQ(summary("9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08"), "text");
  EXPECT_EQ(summary("AnUnusuallyLongClassName"), "text");
  EXPECT_EQ(summary(varintField(1, 300) + sizedField(3, "chr1")), "protobuf");
}

TEST(Inference, StepsGoByTheContext) {
  Records records;
  const Example& record = records.addPayload(sequenceExample({{"video/height", ints({4})}, {"video/width", ints({6})}},
                                                             {{"video/data", {strings({std::string(72, '\xC8')})}}}));
  const Readings readings = records.infer();
  EXPECT_EQ(readings.read(record, *readings.mainPicture(record)).shape, (Shape{4, 6, 3}));
}

TEST(Inference, FollowsFeaturesJson) {
  const FeatureHints hints = parseFeatureHints(
                                 "\xEF\xBB\xBF"
                                 R"({"featuresDict": {"features": {
      "steps": {"sequence": {"feature": {"featuresDict": {"features": {
          "arm": {"tensor": {"shape": {"dimensions": ["3"]}, "dtype": "float32"}}}}}}},
      "x": {"tensor": {"shape": {"dimensions": ["-1", "2"]}, "dtype": "int16", "encoding": "zlib"}}}}})")
                                 .value();
  Records records;
  const Example& record =
      records.add({{"steps/arm", floats({1, 2, 3, 4, 5, 6})}, {"x", strings({zlibbed("abcdefgh")})}});
  const Readings readings = Readings::infer(records.examples, hints);
  EXPECT_EQ(records.readLast(readings, "steps/arm").shape, (Shape{2, 3}));
  EXPECT_EQ(decode(*record.find("x"), 0, records.readLast(readings))->array, (Array{DType::Int16, {2, 2}, "abcdefgh"}));
  EXPECT_THAT(parseFeatureHints(std::string(9999, '[')).error().message, HasSubstr("nested"));
}

TEST(Readings, PrefersTheImageToItsMask) {
  Records records;
  const Example& record =
      records.add({{"a_mask", strings({pictureFile("rgb.png")})}, {"b", strings({pictureFile("deep.png")})}});
  EXPECT_EQ(records.infer().mainPicture(record)->key, "b");
}

TEST(Readings, EveryCandidateDecodesAsOffered) {
  Records records;
  const Example& record = records.add({{"x", strings({rawScene({1, 32, 32, 3})})}});
  const Readings readings = records.infer();
  const std::vector<Candidate> candidates = readings.candidates(record, *record.find("x"));
  EXPECT_EQ(candidates.front().reading.summary(), "uint8 32×32×3");
  std::vector<std::string> views;
  for (const Candidate& candidate : candidates) {
    if (candidate.view) views.push_back(candidate.view->text());
    if (!candidate.reading.dtype) continue;
    const Reading reading = records.readLast(readings.with("x", candidate.view));
    EXPECT_EQ(decode(*record.find("x"), 0, reading)->array.shape, candidate.reading.shape);
  }
  EXPECT_THAT(views, testing::IsSupersetOf({"uint8:bgr", "uint8[3,32,32]:chw", "float32[-1]", "plain"}));
}

TEST(View, PrintsAsItIsTypedAndRefusesNonsense) {
  for (const char* typed : {"float32", "uint8[3,32,32]:chw", "uint8[image/height,-1,3]:bgr", "text", "plain"}) {
    EXPECT_EQ(View::parse(typed)->text(), typed);
  }
  EXPECT_EQ(View::parse(" uint8 [ 2, 3 ] : bgr")->text(), "uint8[2,3]:bgr");
  for (const char* typed :
       {"", "float", "string", "uint8[", "uint8[]", "uint8[0]", "uint8[-1,-1]", "uint8:x", "uint8[2]x"}) {
    EXPECT_FALSE(View::parse(typed)) << typed;
  }
}

TEST(View, FitsOrShowsTheArithmetic) {
  const Features tensor{{"x", strings({tensorOf(DType::UInt8, {28, 28}, std::string(784, 'a'))})}, {"n", ints({14})}};
  EXPECT_EQ(readAlone(tensor, "uint8[n,-1]").summary(), "tensor uint8 14×56");
  EXPECT_EQ(readAlone(tensor, "int64[28,28]").problem,
            "int64[28,28] does not fit: it needs 28×28 × 8 = 6,272 bytes, and there are 799. "
            "They are a serialized tensor uint8 28×28: use parse_tensor, not decode_raw");
  EXPECT_THAT(readAlone(tensor, "uint8[m]").problem, HasSubstr("no feature `m`"));
  EXPECT_THAT(readAlone(tensor, "float32").problem, HasSubstr("a multiple of 4 bytes"));
  EXPECT_EQ(readAlone(tensor, "plain").display, Display::Hex);
}

TEST(View, CastsAListOnlyWithoutLoss) {
  Records records;
  const Example& record = records.add({{"x", ints({1, 2, 3, 300})}});
  const auto as = [&](const char* view) {
    return decode(*record.find("x"), 0, records.readLast(Readings().with("x", *View::parse(view))));
  };
  EXPECT_EQ(as("uint16[2,2]")->array.data, (packed<std::uint16_t, int>({1, 2, 3, 300})));
  EXPECT_THAT(as("uint8[2,2]").error().message, HasSubstr("300"));
}

}  // namespace
}  // namespace rs::test
