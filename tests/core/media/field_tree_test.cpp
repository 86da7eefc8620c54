#include "core/media/codecs/field_tree.h"

#include "tests/core/media/samples.h"

namespace rs::test {
namespace {

TEST(FieldTree, KeepsNumbersValuesAndSpans) {
  const std::string message = varintField(2, 4243) + sizedField(5, sizedField(1, "train/loss")) + "\xFF";
  const FieldTree tree = fieldTreeOf(message);
  ASSERT_EQ(tree.fields.size(), 2);
  EXPECT_EQ(tree.fields[0].valueText(), "4243");
  EXPECT_EQ(tree.fields[1].children.at(0).valueText(), "\"train/loss\"");
  EXPECT_EQ(tree.fields[1].children.at(0).field.bytes.data(), message.data() + 7);
  EXPECT_EQ(tree.rest, "\xFF");
  EXPECT_THAT(tree.problem, HasSubstr("offset 17"));
}

TEST(FieldTree, StopsAtItsLimits) {
  std::string deep = varintField(1, 1);
  for (std::size_t depth = 1; depth < kMaxNesting; ++depth) deep = sizedField(3, deep);
  EXPECT_EQ(fieldTreeOf(deep).problem, "");
  EXPECT_THAT(fieldTreeOf(sizedField(3, deep)).problem, HasSubstr("nested"));
  const std::string wide(kMaxFields * 2 + 2, '\x08');
  EXPECT_EQ(fieldTreeOf(wide).fields.size(), kMaxFields);
  EXPECT_THAT(fieldTreeOf(wide).problem, HasSubstr("only the first"));
  EXPECT_FALSE(looksLikeMessage(wide));
}

}  // namespace
}  // namespace rs::test
