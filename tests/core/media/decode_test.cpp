#include "core/media/codecs/codec.h"
#include "core/media/codecs/verify.h"
#include "core/media/render/render.h"
#include "tests/core/media/samples.h"

namespace rs::test {
namespace {

using Verdict = PictureVerdict::Outcome;

double sumOf(const Array& array) {
  double sum = 0;
  for (std::size_t i = 0; i < array.size(); ++i) sum += array.number(i);
  return sum;
}

std::string npyOf(const std::string& dict, Bytes content) {
  std::string bytes("\x93NUMPY\x01\x00", 8);
  appendRaw(bytes, static_cast<std::uint16_t>(dict.size()));
  return bytes + dict + std::string(content);
}

std::string wavOf(std::uint16_t channels, std::uint16_t bits, const std::string& samples) {
  return "RIFF....WAVEfmt " + packed<std::uint16_t, int>({16, 0, 1, channels, 8000, 0, 0, 0, 0, bits}) + "data" +
         packed<std::uint32_t, std::size_t>({samples.size()}) + samples;
}

TEST(Codecs, HaveDistinctNames) {
  for (const Kind kind : codecKinds()) {
    const MediaFormat& format = mediaFormat(kind);
    SCOPED_TRACE(format.name);
    EXPECT_EQ(kindNamed(format.name), kind);
    EXPECT_EQ(kindNamed(format.extension), kind);
    for (const std::string_view alias : format.aliases) EXPECT_TRUE(alias.empty() || kindNamed(alias) == kind);
    for (const Kind plain : {Kind::Unknown, Kind::Text, Kind::Raw, Kind::Protobuf, Kind::List})
      EXPECT_NE(format.name, kindName(plain));
    EXPECT_EQ(format.medium == Medium::None, kind == Kind::Pickle);
    EXPECT_EQ(isEncodedPicture(kind), dynamic_cast<const PictureCodec*>(&codecOf(kind)) != nullptr);
  }
}

TEST(Codecs, SniffOnlyTheirOwnSamples) {
  std::vector<std::pair<Kind, std::string>> samples{
      {Kind::Wav, wavOf(1, 16, "01")},
      {Kind::Pickle, std::string("\x80\x04\x95\x05\0\0\0\0\0\0\0]\x94K\x01.", 16)},
      {Kind::Tensor, tensorOf(DType::UInt8, {2}, "01")},
      {Kind::Npy, npyOf("{'descr': '|u1', 'fortran_order': False, 'shape': (2,), }", "01")}};
  for (const auto& file : std::filesystem::directory_iterator(fixture("media"))) {
    const Kind kind = kindNamed(file.path().extension().string().erase(0, 1));
    if (kind != Kind::Unknown) samples.emplace_back(kind, pictureFile(file.path().filename()));
  }
  for (const auto& [own, bytes] : samples) {
    EXPECT_EQ(sniff(bytes), own);
    for (const Kind kind : codecKinds()) {
      EXPECT_EQ(bytes.starts_with(mediaFormat(kind).magic) && codecOf(kind).sniff(bytes), kind == own)
          << kindName(kind) << " on a sample of " << kindName(own);
    }
  }
}

TEST(Decode, GivesTheValuesThatTensorFlowGives) {
  const std::vector<std::tuple<std::string, Shape, double>> cases{
      {"turned.jpg", {24, 40, 3}, 315980}, {"cmyk.jpg", {24, 40, 3}, 316617},    {"rgb.png", {24, 40, 3}, 318192},
      {"rgb.bmp", {24, 40, 3}, 318192},    {"rgb.webp", {24, 40, 3}, 318192},    {"two.gif", {2, 24, 40, 3}, 622732},
      {"rgb.tiff", {24, 40, 3}, 318192},   {"deep.tiff", {24, 40, 1}, 18731040}, {"deep.png", {24, 40, 1}, 18731040},
      {"classes.png", {24, 40, 3}, 96000}};
  for (const auto& [name, shape, sum] : cases) {
    SCOPED_TRACE(name);
    const std::string bytes = pictureFile(name);
    const Header header = probe(bytes);
    const Array array = decode(bytes).value().array;
    EXPECT_THAT(shape, testing::ElementsAreArray(header.shape()));
    EXPECT_EQ(array.shape, shape);
    EXPECT_EQ(sumOf(array), sum);
    EXPECT_EQ(verify(bytes).outcome, Verdict::Sound);
    EXPECT_FALSE(verify(bytes).flat);
  }
}

TEST(Decode, ReportsWhatIsStoredAndHowExifWouldTurnIt) {
  EXPECT_EQ(probe(pictureFile("cmyk.jpg")).storedChannels, 4);
  EXPECT_TRUE(probe(pictureFile("classes.png")).palette);
  EXPECT_THAT(orientationNote(decode(pictureFile("turned.jpg"))->orientation), HasSubstr("90° clockwise"));
}

TEST(Decode, ThumbnailsAreAtLeastTheTargetAndUnderTwiceIt) {
  for (const char* name : {"turned.jpg", "rgb.png", "two.gif", "deep.png"}) {
    for (const std::size_t target : {3, 9, 20, 39}) {
      const Geometry geometry = *decode(pictureFile(name), {.targetSize = target})->geometry();
      EXPECT_THAT(geometry.width, testing::AllOf(testing::Ge(target), testing::Lt(target * 2))) << name;
      EXPECT_EQ(geometry.frames, 1);
    }
  }
}

TEST(Decode, ACutPictureGivesItsStartAndAComplaint) {
  for (const char* name : {"turned.jpg", "rgb.png", "two.gif"}) {
    const std::string bytes = pictureFile(name);
    const Decoded part = decode(bytes.substr(0, bytes.size() - 60)).value();
    EXPECT_NE(part.complaint, "") << name;
    EXPECT_EQ(part.array.data.substr(0, 120), decode(bytes)->array.data.substr(0, 120)) << name;
  }
}

TEST(Verify, FailsWhereTensorFlowDoes) {
  const auto cut = [](const char* name, std::size_t lost) {
    const std::string bytes = pictureFile(name);
    return verify(bytes.substr(0, bytes.size() - lost)).outcome;
  };
  EXPECT_EQ(cut("turned.jpg", 2), Verdict::Broken);
  EXPECT_EQ(cut("rgb.png", 1), Verdict::Broken);
  EXPECT_EQ(cut("rgb.bmp", 1), Verdict::Broken);
  EXPECT_EQ(cut("two.gif", 20), Verdict::Blemished);
  EXPECT_EQ(cut("two.gif", pictureFile("two.gif").size() - 100), Verdict::Broken);
  EXPECT_EQ(verify(pictureFile("turned.jpg") + "tail").outcome, Verdict::Sound);
  EXPECT_EQ(verify(pictureFile("rgb.bmp") + "tail").outcome, Verdict::Broken);
  EXPECT_EQ(verify("words").outcome, Verdict::Broken);
}

TEST(Verify, SeesOneFlatColour) {
  Bitmap bitmap{.width = 4, .height = 4, .rgba = std::vector<std::uint8_t>(64, 9)};
  EXPECT_TRUE(verify(*encodePng(bitmap)).flat);
  bitmap.rgba.back() = 8;
  EXPECT_FALSE(verify(*encodePng(bitmap)).flat);
}

TEST(Decode, RefusesVastClaims) {
  std::string png = pictureFile("rgb.png");
  png.replace(16, 8, std::string("\0\1\0\0\0\1\0\0", 8));
  EXPECT_THAT(decode(png).error().message, HasSubstr("limit of 134,217,728 pixels"));
  EXPECT_EQ(verify(png).outcome, Verdict::TooLarge);
  png.replace(16, 8, std::string("\0\0\x27\0\0\0\x27\0", 8));
  EXPECT_THAT(decode(png).error().message, HasSubstr("cannot fit"));
  EXPECT_THAT(decode(tensorStart(DType::Float32, {1 << 30, 1 << 30, 1 << 30})).error().message, HasSubstr("limit"));
}

TEST(Decode, ReadsTensorsWithContentOrListedValues) {
  EXPECT_EQ(decode(tensorOf(DType::UInt8, {2, 2}, "abcd"))->array, (Array{DType::UInt8, {2, 2}, "abcd"}));
  const std::string listed = tensorStart(DType::Int16, {3}) + sizedField(7, varint(5) + varint(-2));
  EXPECT_EQ(decode(listed)->array.data, (packed<std::int16_t, int>({5, -2, -2})));
  EXPECT_THAT(decode(tensorStart(DType::String, {1}) + sizedField(8, "hi"))->array.strings, testing::ElementsAre("hi"));
  EXPECT_THAT(decode(tensorOf(DType::UInt8, {2, 2}, "abc")).error().message, HasSubstr("not the size"));
}

TEST(Decode, PutsNpyInRowMajorLittleEndianOrder) {
  const std::string npy = npyOf("{'descr': '>u2', 'fortran_order': True, 'shape': (2, 3), }",
                                packed<std::uint16_t, int>({1, 4, 2, 5, 3, 6}, 256));
  EXPECT_EQ(decode(npy)->array, (Array{DType::UInt16, {2, 3}, packed<std::uint16_t, int>({1, 2, 3, 4, 5, 6})}));
}

TEST(Decode, ReadsSound) {
  const Decoded stereo = decode(wavOf(2, 16, packed<std::int16_t, int>({1, -1, 2, -2, 3, -3}))).value();
  EXPECT_EQ(stereo.array.shape, (Shape{3, 2}));
  EXPECT_EQ(stereo.sampleRate, 8000);
  EXPECT_EQ(decode(wavOf(1, 24, "\xFE\xFF\xFF"))->array.number(0), -2);
}

TEST(Decode, DamageNeverGivesAnArrayAtOddsWithItsShape) {
  std::vector<std::string> seeds{tensorOf(DType::Int32, {2, 2}, "0123456789abcdef"), wavOf(2, 24, "0123456789ab"),
                                 npyOf("{'descr': '>f4', 'fortran_order': True, 'shape': (1, 2), }", "01234567")};
  for (const char* name :
       {"turned.jpg", "cmyk.jpg", "rgb.png", "classes.png", "rgb.bmp", "rgb.webp", "two.gif", "rgb.tiff"}) {
    seeds.push_back(pictureFile(name));
  }
  std::mt19937 random(1);
  for (int round = 0; round < 3000; ++round) {
    std::string bytes = seeds[round % seeds.size()];
    bytes[random() % std::min<std::size_t>(bytes.size(), round % 3 == 0 ? 64 : 4096)] ^= 1 << random() % 8;
    if (round % 7 == 0) bytes.resize(random() % bytes.size());
    if (const auto decoded = decode(bytes)) {
      ASSERT_EQ(elementCount(decoded->array.shape), decoded->array.size()) << round;
    } else {
      ASSERT_NE(verify(bytes).outcome, Verdict::Sound) << round;
    }
  }
}

TEST(Render, MapsFloatsFromLeastToGreatest) {
  const Bitmap bitmap = *render({.array = {DType::Float32, {1, 4}, packed<float, double>({-1, 0, 3, NAN})}});
  EXPECT_EQ(bitmap.range, (DisplayRange{-1, 3}));
  EXPECT_THAT(bitmap.rgba, testing::ElementsAre(0, 0, 0, 255, 64, 64, 64, 255, 255, 255, 255, 255, 0, 0, 0, 255));
}

TEST(Render, FollowsLayoutFrameAndChannel) {
  const Decoded planes{.array = {DType::UInt8, {2, 3, 1, 1}, "\1\2\3\4\5\6"}, .layout = {Axes::ChannelsFirst, true}};
  EXPECT_THAT(render(planes, {.frame = 1})->rgba, testing::ElementsAre(6, 5, 4, 255));
  EXPECT_THAT(render(planes, {.channel = 1})->rgba, testing::ElementsAre(2, 2, 2, 255));
  EXPECT_THAT(render(planes, {.frame = 2}).error().message, HasSubstr("has 2 frames"));
  EXPECT_THAT(render(planes, {.channel = 3}).error().message, HasSubstr("has 3 channels"));
}

TEST(Render, PngKeepsEveryValue) {
  const Decoded picture = *decode(pictureFile("rgb.png"));
  EXPECT_EQ(decode(*encodePng(*render(picture)))->array, picture.array);
}

}  // namespace
}  // namespace rs::test
