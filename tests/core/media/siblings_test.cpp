#include "core/media/infer/siblings.h"

#include "tests/core/media/samples.h"

namespace rs::test {
namespace {

TEST(Siblings, TheClosestPrefixWins) {
  const std::vector<std::string> keys{"height",       "width",      "image/height",           "image/width",
                                      "image/format", "mask_shape", "image/object/bbox/width"};
  const SiblingKeys image = SiblingKeys::resolve("image/encoded", keys);
  EXPECT_EQ(image.width, "image/width");
  EXPECT_EQ(image.format, "image/format");
  EXPECT_EQ(image.shape, "");
  EXPECT_TRUE(image.own);
  EXPECT_EQ(SiblingKeys::resolve("imgRaw", keys).height, "image/height");
  EXPECT_EQ(SiblingKeys::resolve("mask_raw", keys).shape, "mask_shape");
  EXPECT_EQ(SiblingKeys::resolve("other", keys).height, "height");
  EXPECT_FALSE(SiblingKeys::resolve("other", keys).own);
}

TEST(Siblings, SizesMayBeStoredAsFloatsTextOrBytes) {
  const std::string payload = example({{"h", floats({24})},
                                       {"w", strings({"40"})},
                                       {"num_channels", ints({3})},
                                       {"shape", strings({packed<std::int32_t, int>({24, 40, 3})})}});
  const SiblingValues values =
      SiblingKeys::resolve("x", std::vector<std::string>{"h", "w", "num_channels", "shape"}).lookUp(Example(payload));
  EXPECT_EQ(values.height, 24);
  EXPECT_EQ(values.width, 40);
  EXPECT_EQ(values.channels, 3);
  EXPECT_THAT((Shape{24, 40, 3}), testing::ElementsAreArray(values.shape()));
}

}  // namespace
}  // namespace rs::test
