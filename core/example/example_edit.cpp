#include "core/example/example_edit.h"

#include <absl/functional/function_ref.h>

#include "core/proto/example.pb.h"

namespace rs {
namespace {

/// `change` gets each entry of that key, and says whether to keep it.
bool changeEntries(tf::OpaqueExample::Features& map, Bytes key, absl::FunctionRef<bool(std::string&)> change) {
  bool found = false;
  auto& entries = *map.mutable_entry();
  for (auto entry = entries.begin(); entry != entries.end();) {
    tf::OpaqueEntry parsed;
    const bool isIt = parsed.ParseFromString(*entry) && parsed.key() == key;
    found = found || isIt;
    entry = isIt && !change(*entry) ? entries.erase(entry) : entry + 1;
  }
  return found;
}

std::string withEntriesChanged(Bytes payload, Bytes key, absl::FunctionRef<bool(std::string&)> change) {
  tf::OpaqueExample example;
  example.ParseFromArray(payload.data(), static_cast<int>(payload.size()));
  if (example.has_features()) changeEntries(*example.mutable_features(), key, change);
  if (example.has_feature_lists()) changeEntries(*example.mutable_feature_lists(), key, change);
  return example.SerializeAsString();
}

void putValues(tf::Feature& feature, const Array& values) {
  if (values.dtype == DType::String) {
    feature.mutable_bytes_list()->mutable_value()->Assign(values.strings.begin(), values.strings.end());
  } else if (values.dtype == DType::Float32) {
    tf::FloatList& list = *feature.mutable_float_list();
    list.clear_value();
    for (std::size_t i = 0; i < values.size(); ++i) list.add_value(load<float>(&values.data[4 * i]));
  } else {
    tf::Int64List& list = *feature.mutable_int64_list();
    list.clear_value();
    for (std::size_t i = 0; i < values.size(); ++i) list.add_value(load<std::int64_t>(&values.data[8 * i]));
  }
}

}  // namespace

std::string withValues(Bytes payload, Bytes key, const Array& values) {
  tf::OpaqueExample example;
  example.ParseFromArray(payload.data(), static_cast<int>(payload.size()));
  const auto fill = [&](std::string& serialized) {
    tf::FeatureEntry entry;
    entry.ParseFromString(serialized);
    entry.set_key(std::string(key));
    putValues(*entry.mutable_value(), values);
    serialized = entry.SerializeAsString();
    return true;
  };
  if (!changeEntries(*example.mutable_features(), key, fill)) fill(*example.mutable_features()->add_entry());
  return example.SerializeAsString();
}

std::string withoutKey(Bytes payload, Bytes key) {
  return withEntriesChanged(payload, key, [](std::string&) { return false; });
}

std::string withKeyRenamed(Bytes payload, Bytes key, Bytes name) {
  return withEntriesChanged(payload, key, [name](std::string& serialized) {
    tf::OpaqueEntry entry;
    entry.ParseFromString(serialized);
    entry.set_key(std::string(name));
    serialized = entry.SerializeAsString();
    return true;
  });
}

}  // namespace rs
