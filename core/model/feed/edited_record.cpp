#include "core/model/feed/edited_record.h"

#include <algorithm>

#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>

#include "core/base/text.h"
#include "core/model/feed/arrays.h"
#include "core/proto/example.pb.h"

namespace rs {
namespace {

std::string serializedEntry(std::string_view key, const Array& values) {
  tf::FeatureEntry entry;
  entry.set_key(std::string(key));
  tf::Feature& feature = *entry.mutable_value();
  if (values.dtype == DType::String) {
    feature.mutable_bytes_list()->mutable_value()->Add(values.strings.begin(), values.strings.end());
  } else if (values.dtype == DType::Float32) {
    tf::FloatList& list = *feature.mutable_float_list();
    for (std::size_t i = 0; i < values.size(); ++i) list.add_value(load<float>(&values.data[4 * i]));
  } else {
    tf::Int64List& list = *feature.mutable_int64_list();
    for (std::size_t i = 0; i < values.size(); ++i) list.add_value(load<std::int64_t>(&values.data[8 * i]));
  }
  return entry.SerializeAsString();
}

std::optional<Array> listedStrings(std::string_view typed) {
  auto list = arrayFromJson(typed, DType::String);
  return list && list->shape.size() == 1 ? std::optional(std::move(*list)) : std::nullopt;
}

Result<Array> typedValues(std::string_view typed, FeatureType type) {
  if (type == FeatureType::Binary)
    return listedStrings(typed).value_or(Array{.dtype = DType::String, .strings = {std::string(typed)}});
  Array values{type == FeatureType::Float ? DType::Float32 : DType::Int64};
  for (const absl::string_view word : absl::StrSplit(absl::string_view(typed.data(), typed.size()),
                                                     absl::ByAnyChar("[], \t\r\n"), absl::SkipEmpty())) {
    if (float real = 0; type == FeatureType::Float && absl::SimpleAtof(word, &real)) {
      appendRaw(values.data, real);
    } else if (std::int64_t whole = 0; type == FeatureType::Int64 && absl::SimpleAtoi(word, &whole)) {
      appendRaw(values.data, whole);
    } else {
      return fail("{} is not {}", quoteName(std::string(word)), type == FeatureType::Float ? "a number" : "an int64");
    }
  }
  return values;
}

}  // namespace

Result<std::string> editableText(const Feature& feature) {
  const Array values = feature.toArray();
  if (feature.type != FeatureType::Binary) {
    std::string text;
    for (std::size_t i = 0; i < values.size(); ++i) text += (i > 0 ? ", " : "") + values.text(i);
    return text;
  }
  if (!std::ranges::all_of(values.strings, isText))
    return fail("{} holds bytes that are no text", quoteName(feature.key));
  if (values.size() == 1 && !listedStrings(values.strings.front())) return values.strings.front();
  return JsonWriter().list(values.strings).take();
}

Result<std::string> withTypedValues(Bytes payload, std::string_view key, std::string_view typed, FeatureType type) {
  const Example example(payload);
  if (example.kind() == PayloadKind::Other && !payload.empty()) return fail("the record is no Example");
  if (const Feature* feature = example.find(key); feature != nullptr && feature->type != FeatureType::None)
    type = feature->type;
  if (type == FeatureType::None) return fail("the record does not say what type {} has", quoteName(key));
  return typedValues(typed, type).map([&](const Array& values) { return withValues(payload, key, values); });
}

std::string withValues(Bytes payload, std::string_view key, const Array& values) {
  tf::OpaqueExample example;
  example.ParseFromArray(payload.data(), static_cast<int>(payload.size()));
  auto& entries = *example.mutable_features()->mutable_entry();
  const auto hasKey = [key](const std::string& serialized) {
    tf::FeatureEntry entry;
    return entry.ParseFromString(serialized) && entry.key() == key;
  };
  entries.erase(std::remove_if(entries.begin(), entries.end(), hasKey), entries.end());
  entries.Add(serializedEntry(key, values));
  return example.SerializeAsString();
}

}  // namespace rs
