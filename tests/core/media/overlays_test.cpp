#include "core/media/render/overlays.h"

#include "tests/core/media/samples.h"

namespace rs::test {
namespace {

Overlays overlaysFor(Features features, const ClassNames& names = {}) {
  features.emplace_back("image/encoded", strings({pictureFile("rgb.png")}));
  Records records;
  const Example& record = records.add(features);
  return overlaysOf(record, *record.find("image/encoded"), records.infer(), names);
}

TEST(Overlays, BadBoxesAreFlaggedAndNotClipped) {
  const Overlays overlays = overlaysFor({{"image/object/bbox/xmin", floats({0.1F, 0.9F, 0})},
                                         {"image/object/bbox/xmax", floats({1.5F, 0.2F})},
                                         {"image/object/bbox/ymin", floats({0, 0})},
                                         {"image/object/bbox/ymax", floats({1, 1})},
                                         {"image/object/class/text", strings({"cat"})},
                                         {"image/object/class/label", ints({1, 2})}},
                                        {{1, "unused"}, {2, "dog"}});
  ASSERT_EQ(overlays.boxes.size(), 2);
  const auto facts = [](const Box& box) {
    return std::tuple(box.right, box.object.label, box.outOfRange, box.inverted);
  };
  EXPECT_EQ(facts(overlays.boxes[0]), std::tuple(1.5F, "cat", true, false));
  EXPECT_EQ(facts(overlays.boxes[1]), std::tuple(0.2F, "dog", false, true));
  EXPECT_THAT(overlays.problems, testing::ElementsAre(HasSubstr("from 2 to 3 values")));
}

TEST(Overlays, TfdsBoxesStartWithTheTop) {
  const Box box =
      overlaysFor({{"objects/bbox", floats({0.1F, 0.2F, 0.3F, 0.4F})}, {"objects/label", ints({7})}}).boxes.at(0);
  EXPECT_EQ(std::tuple(box.top, box.left, box.bottom, box.right), std::tuple(0.1F, 0.2F, 0.3F, 0.4F));
  EXPECT_EQ(box.object.label, "7");
}

TEST(Overlays, APalettesIndicesAreClasses) {
  const Mask mask =
      overlaysFor({{"image/segmentation/class/encoded", strings({pictureFile("classes.png")})}}, {{2, "road"}})
          .masks.at(0);
  ASSERT_EQ(mask.legend.size(), 2);
  EXPECT_EQ(mask.legend[1].object.label, "road");
  EXPECT_EQ(mask.legend[1].pixels, 12 * 20);
  EXPECT_EQ(mask.regions.front(), 0);
  EXPECT_EQ(mask.regions.back(), mask.legend[1].region);
}

TEST(Overlays, EachInstanceMaskHasItsObjectsClass) {
  const Mask mask = overlaysFor({{"image/object/mask", strings({pictureFile("classes.png")})},
                                 {"image/object/class/text", strings({"cat"})}})
                        .masks.at(0);
  ASSERT_EQ(mask.legend.size(), 1);
  EXPECT_EQ(mask.legend[0].object.label, "cat");
  EXPECT_EQ(mask.legend[0].pixels, 24 * 20);
}

TEST(Overlays, KeypointsKeepTheirVisibility) {
  const Overlays overlays = overlaysFor({{"image/object/keypoint/x", floats({0.5F, 2})},
                                         {"image/object/keypoint/y", floats({0.25F, 0})},
                                         {"image/object/keypoint/visibility", ints({2, 0})}});
  ASSERT_EQ(overlays.keypoints.size(), 2);
  EXPECT_EQ(overlays.keypoints[0].y, 0.25F);
  EXPECT_TRUE(overlays.keypoints[0].visible);
  EXPECT_FALSE(overlays.keypoints[1].visible);
  EXPECT_TRUE(overlays.keypoints[1].outOfRange);
}

}  // namespace
}  // namespace rs::test
