// Our parser against libprotobuf's, on seeded random and mutated messages.
#include <map>

#include <google/protobuf/descriptor.pb.h>
#include <google/protobuf/dynamic_message.h>
#include <google/protobuf/text_format.h>

#include "tests/core/records/reading.h"

namespace rs::test {
namespace {

namespace pb = google::protobuf;

// A map is stored as a list of entries. Keys are bytes here, since TensorFlow's own parser takes any.
constexpr const char* kSchema = R"(name: "oracle.proto" syntax: "proto3"
  message_type { name: "Strings" field { name: "v" number: 1 label: LABEL_REPEATED type: TYPE_BYTES } }
  message_type { name: "Floats" field { name: "v" number: 1 label: LABEL_REPEATED type: TYPE_FLOAT } }
  message_type { name: "Ints" field { name: "v" number: 1 label: LABEL_REPEATED type: TYPE_INT64 } }
  message_type { name: "Feature" oneof_decl { name: "kind" }
    field { name: "s" number: 1 type_name: "Strings" oneof_index: 0 }
    field { name: "f" number: 2 type_name: "Floats" oneof_index: 0 }
    field { name: "i" number: 3 type_name: "Ints" oneof_index: 0 } }
  message_type { name: "Entry" field { name: "k" number: 1 type: TYPE_BYTES } field { name: "v" number: 2 type_name: "Feature" } }
  message_type { name: "Features" field { name: "e" number: 1 label: LABEL_REPEATED type_name: "Entry" } }
  message_type { name: "Example" field { name: "f" number: 1 type_name: "Features" } })";

/// For each key: the type's number, then the values as stored in memory.
using Content = std::map<std::string, std::vector<std::string>>;

template <class T>
std::string rawOf(T value) {
  std::string raw;
  appendRaw(raw, value);
  return raw;
}

class Oracle {
 public:
  Oracle() {
    pb::FileDescriptorProto file;
    EXPECT_TRUE(pb::TextFormat::ParseFromString(kSchema, &file));
    message_.reset(factory_.GetPrototype(pool_.BuildFile(file)->FindMessageTypeByName("Example"))->New());
  }

  std::optional<Content> read(const std::string& payload) {
    if (!message_->ParseFromString(payload)) return std::nullopt;
    Content content;
    const pb::Message& map = child(*message_, 0);
    for (int index = 0; index < map.GetReflection()->FieldSize(map, field(map, 0)); ++index) {
      const pb::Message& entry = map.GetReflection()->GetRepeatedMessage(map, field(map, 0), index);
      content[entry.GetReflection()->GetString(entry, field(entry, 0))] = valuesOf(child(entry, 1));
    }
    return content;
  }

 private:
  static const pb::FieldDescriptor* field(const pb::Message& message, int index) {
    return message.GetDescriptor()->field(index);
  }
  static const pb::Message& child(const pb::Message& message, int index) {
    return message.GetReflection()->GetMessage(message, field(message, index));
  }
  static std::vector<std::string> valuesOf(const pb::Message& feature) {
    const auto* kind =
        feature.GetReflection()->GetOneofFieldDescriptor(feature, feature.GetDescriptor()->oneof_decl(0));
    if (kind == nullptr) return {"0"};
    std::vector values{std::to_string(kind->number())};
    const pb::Message& list = child(feature, kind->index());
    const pb::Reflection& access = *list.GetReflection();
    for (int index = 0; index < access.FieldSize(list, field(list, 0)); ++index) {
      if (kind->number() == 1) values.push_back(access.GetRepeatedString(list, field(list, 0), index));
      if (kind->number() == 2) values.push_back(rawOf(access.GetRepeatedFloat(list, field(list, 0), index)));
      if (kind->number() == 3) values.push_back(rawOf(access.GetRepeatedInt64(list, field(list, 0), index)));
    }
    return values;
  }

  pb::DescriptorPool pool_;
  pb::DynamicMessageFactory factory_;
  std::unique_ptr<pb::Message> message_;
};

Content contentOf(const Example& parsed) {
  Content content;
  for (const Feature& feature : parsed.features()) {
    std::vector values{std::to_string(static_cast<int>(feature.type))};
    for (const Bytes value : feature.strings()) values.emplace_back(value);
    for (const float value : feature.floats()) values.push_back(rawOf(value));
    for (const std::int64_t value : feature.ints()) values.push_back(rawOf(value));
    EXPECT_EQ(feature.count, values.size() - 1);
    EXPECT_TRUE(content.emplace(feature.key, values).second);
  }
  return content;
}

/// Lists that are packed, unpacked, repeated or of several types, with unknown fields between them.
std::string randomFeature(Dice& dice) {
  std::string feature;
  for (std::size_t lists = dice.below(4); lists > 0; --lists) {
    const auto number = [&] { return static_cast<std::int64_t>(dice.any() >> dice.below(64)); };
    switch (dice.below(8)) {
      case 0: feature += ints({number(), -number()}); break;
      case 1: feature += sizedField(3, varintField(1, number()) + varintField(7, 1) + varintField(1, number())); break;
      case 2: feature += floats({std::bit_cast<float>(static_cast<std::uint32_t>(dice.any())), 1.5F}); break;
      case 3: feature += sizedField(2, "\x0D" + dice.bytes(4)); break;
      case 4: feature += strings({dice.bytes(dice.below(200))}); break;
      case 5: feature += strings({"", dice.bytes(3)}); break;
      case 6: feature += sizedField(1 + dice.below(3), ""); break;
      default: feature += varintField(9, number());
    }
  }
  return feature;
}

std::string randomExample(Dice& dice) {
  Features features(1 + dice.below(5));
  for (auto& [key, feature] : features) {
    key = std::string(dice.below(3), static_cast<char>('a' + dice.below(3)));
    feature = randomFeature(dice);
  }
  return example(features);
}

TEST(ExampleParsing, AgreesWithLibprotobuf) {
  Oracle oracle;
  Example parsed;
  Dice dice(1);
  for (int round = 0; round < 3000; ++round) {
    // Messages that are joined are merged.
    const std::string payload = randomExample(dice) + (round % 4 == 0 ? randomExample(dice) + varintField(5, 1) : "");
    ASSERT_EQ(parsed.parse(payload), PayloadKind::Example) << round;
    ASSERT_EQ(contentOf(parsed), oracle.read(payload)) << round;
  }
}

TEST(ExampleParsing, NeverReadsAMutatedMessageOtherwiseThanLibprotobuf) {
  Oracle oracle;
  Example parsed;
  Dice dice(2);
  int accepted = 0;
  for (int round = 0; round < 20'000; ++round) {
    std::string payload = randomExample(dice);
    for (std::size_t edits = 1 + dice.below(2); edits > 0; --edits) {
      payload.replace(dice.below(payload.size()), round % 8 == 0 ? dice.below(3) : 1, dice.bytes(1));
    }
    // Like TensorFlow, we refuse some messages that libprotobuf reads, such as an entry with no value.
    if (parsed.parse(payload) == PayloadKind::Other) continue;
    ++accepted;
    ASSERT_EQ(contentOf(parsed), oracle.read(payload)) << testing::PrintToString(payload);
  }
  EXPECT_GT(accepted, 2000);
}

TEST(ExampleParsing, ReadsSequences) {
  const std::string payload =
      sequenceExample({{"id", ints({7})}}, {{"x", {ints({0})}}, {"y", {}}, {"x", {floats({1, 2}), "", floats({3})}}});
  const Example parsed(payload);
  EXPECT_EQ(parsed.kind(), PayloadKind::SequenceExample);
  EXPECT_EQ(parsed.find("id")->onlyInt(), 7);
  EXPECT_EQ(parsed.featureLists().size(), 2);
  ASSERT_EQ(parsed.findList("x")->steps.size(), 3);
  EXPECT_THAT(parsed.findList("x")->steps[2].floats(), ElementsAre(3));
  EXPECT_TRUE(parsed.findList("y")->steps.empty());
}

TEST(ExampleParsing, TellsTheKindsOfNothingApart) {
  const std::string payload = example({{"a", ""}, {"b", ints({})}, {"c", strings({""})}, {"d", strings({"", ""})}});
  const Example parsed(payload);
  EXPECT_EQ(parsed.find("a")->emptiness(), Emptiness::NoKind);
  EXPECT_EQ(parsed.find("b")->emptiness(), Emptiness::NoValues);
  EXPECT_EQ(parsed.find("c")->emptiness(), Emptiness::EmptyString);
  EXPECT_EQ(parsed.find("d")->emptiness(), Emptiness::NotEmpty);
  EXPECT_EQ(parsed.find("e"), nullptr);
}

TEST(ExampleParsing, OtherMessagesAreNotExamples) {
  EXPECT_EQ(Example("").kind(), PayloadKind::Example);
  for (const std::string& payload :
       {std::string("plain text"), varintField(3, 1), sizedField(1, example({{"a", ints({1})}})),
        sizedField(1, sizedField(1, sizedField(1, "key with no value")))}) {
    EXPECT_EQ(Example(payload).kind(), PayloadKind::Other) << testing::PrintToString(payload);
  }
}

}  // namespace
}  // namespace rs::test
