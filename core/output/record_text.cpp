#include "core/output/record_text.h"

#include <algorithm>

#include <absl/strings/escaping.h>
#include <fmt/format.h>

#include "core/base/text.h"
#include "core/example/doubles.h"

namespace rs {
namespace {

/// Stored order differs from one record to the next.
template <class Keyed>
std::vector<const Keyed*> inKeyOrder(std::span<const Keyed> entries) {
  std::vector<const Keyed*> sorted;
  sorted.reserve(entries.size());
  for (const Keyed& entry : entries) sorted.push_back(&entry);
  std::ranges::sort(sorted, {}, &Keyed::key);
  return sorted;
}

std::string quotedBase64(Bytes bytes) {
  return '"' + absl::Base64Escape({bytes.data(), bytes.size()}) + '"';
}

class TextProto {
 public:
  void open(std::string_view name) {
    line(fmt::format("{} {{", name));
    ++depth_;
  }
  void close(int levels = 1) {
    for (; levels > 0; --levels) {
      --depth_;
      line("}");
    }
  }
  void addString(std::string_view name, Bytes value) {
    line(fmt::format("{}: \"{}\"", name, absl::CEscape({value.data(), value.size()})));
  }

  void addFeature(std::string_view name, const Feature& feature) {
    open(name);
    if (feature.type == FeatureType::None) return close();
    open(fmt::format("{}_list", typeName(feature.type)));
    feature.forEachInt([this](std::int64_t value, Bytes) { line(fmt::format("value: {}", value)); });
    feature.forEachFloat([this](float value, Bytes) { line(fmt::format("value: {}", value)); });
    feature.forEachString([this](Bytes value) { addString("value", value); });
    close(2);
  }

  std::string text;

 private:
  void line(const std::string& content) { text += std::string(depth_ * 2, ' ') + content + '\n'; }

  std::size_t depth_ = 0;
};

}  // namespace

void writeFeatureValues(JsonWriter& json, const Feature& feature) {
  if (feature.type == FeatureType::None) {
    json.null();
    return;
  }
  if (const std::vector<double> doubles = doublesIn(feature); !doubles.empty()) return void(json.list(doubles));
  json.beginList();
  feature.forEachInt([&](std::int64_t value, Bytes) { json.value(value); });
  feature.forEachFloat([&](float value, Bytes) { json.value(value); });
  feature.forEachString([&](Bytes value) {
    isText(value) ? json.value(value) : json.beginObject().key("base64").raw(quotedBase64(value)).endObject();
  });
  json.endList();
}

void writeSteps(JsonWriter& json, const FeatureList& list) {
  json.beginList();
  for (const Feature& step : list.steps) writeFeatureValues(json, step);
  json.endList();
}

void writeRecordMembers(JsonWriter& json, const Example& example) {
  if (example.kind() == PayloadKind::Other) {
    json.key("base64").raw(quotedBase64(example.payload()));
    return;
  }
  json.key("features").beginObject();
  for (const Feature* feature : inKeyOrder(example.features())) writeFeatureValues(json.key(feature->key), *feature);
  json.endObject();
  if (example.kind() != PayloadKind::SequenceExample) return;
  json.key("feature_lists").beginObject();
  for (const FeatureList* list : inKeyOrder(example.featureLists())) writeSteps(json.key(list->key), *list);
  json.endObject();
}

std::string recordJson(const Example& example) {
  JsonWriter json;
  writeRecordMembers(json.beginObject(), example);
  return json.endObject().take();
}

std::string recordTextProto(const Example& example) {
  if (example.kind() == PayloadKind::Other) return {};
  const bool sequence = example.kind() == PayloadKind::SequenceExample;
  TextProto proto;
  proto.open(sequence ? "context" : "features");
  for (const Feature* feature : inKeyOrder(example.features())) {
    proto.open("feature");
    proto.addString("key", feature->key);
    proto.addFeature("value", *feature);
    proto.close();
  }
  proto.close();
  if (!sequence) return proto.text;
  proto.open("feature_lists");
  for (const FeatureList* list : inKeyOrder(example.featureLists())) {
    proto.open("feature_list");
    proto.addString("key", list->key);
    proto.open("value");
    for (const Feature& step : list->steps) proto.addFeature("feature", step);
    proto.close(2);
  }
  proto.close();
  return proto.text;
}

}  // namespace rs
