#include "core/example/example_builder.h"

#include "core/example/doubles.h"
#include "core/proto/example.pb.h"

namespace rs {

struct ExampleBuilder::Parts {
  std::map<std::string, tf::Feature> features;
  std::map<std::string, std::vector<double>> doubles;
  std::map<std::string, tf::FeatureSteps> lists;
  int steps = 0;
};

ExampleBuilder::ExampleBuilder() : parts_(std::make_unique<Parts>()) {}
ExampleBuilder::~ExampleBuilder() = default;

void ExampleBuilder::add(const std::string& key, std::int64_t value) {
  parts_->features[key].mutable_int64_list()->add_value(value);
}

void ExampleBuilder::add(const std::string& key, float value) {
  parts_->features[key].mutable_float_list()->add_value(value);
}

void ExampleBuilder::add(const std::string& key, double value) {
  parts_->doubles[key].push_back(value);
}

void ExampleBuilder::add(const std::string& key, Bytes value) {
  parts_->features[key].mutable_bytes_list()->add_value(value.data(), value.size());
}

void ExampleBuilder::declare(const std::string& key, FeatureType type) {
  tf::Feature& feature = parts_->features[key];
  if (type == FeatureType::Binary) feature.mutable_bytes_list();
  if (type == FeatureType::Float) feature.mutable_float_list();
  if (type == FeatureType::Int64) feature.mutable_int64_list();
}

void ExampleBuilder::addFeatures(const std::string& prefix, const Example& example) {
  for (const Feature& feature : example.features())
    parts_->features[prefix + std::string(feature.key)].MergeFromString(std::string(feature.lists));
}

void ExampleBuilder::addStep(const std::string& prefix, const Example& example) {
  for (const Feature& feature : example.features()) {
    tf::FeatureSteps& list = parts_->lists[prefix + std::string(feature.key)];
    while (list.feature_size() < parts_->steps) list.add_feature();
    list.add_feature(feature.lists.data(), feature.lists.size());
  }
  ++parts_->steps;
}

std::string ExampleBuilder::finish() {
  for (const auto& [key, values] : parts_->doubles) add(key, Bytes(packDoubles(values)));
  const auto entryOf = [](const std::string& key, const google::protobuf::Message& value) {
    tf::OpaqueEntry entry;
    entry.set_key(key);
    entry.add_value(value.SerializeAsString());
    return entry.SerializeAsString();
  };
  tf::OpaqueExample example;
  for (const auto& [key, feature] : parts_->features) example.mutable_features()->add_entry(entryOf(key, feature));
  for (auto& [key, list] : parts_->lists) {
    while (list.feature_size() < parts_->steps) list.add_feature();
    example.mutable_feature_lists()->add_entry(entryOf(key, list));
  }
  return example.SerializeAsString();
}

}  // namespace rs
