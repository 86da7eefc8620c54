#include "core/model/feed/edited_record.h"

#include <algorithm>

#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>

#include "core/base/files.h"
#include "core/base/text.h"
#include "core/example/example_edit.h"
#include "core/model/feed/arrays.h"

namespace rs {
namespace {

std::optional<Array> listedStrings(std::string_view typed) {
  auto list = arrayFromJson(typed, DType::String);
  return list && list->shape.size() == 1 ? std::optional(std::move(*list)) : std::nullopt;
}

Result<Array> typedValues(std::string_view typed, FeatureType type) {
  if (type == FeatureType::Binary && typed.starts_with(kFromFile)) {
    constexpr std::uint64_t kMaxSize = 256 << 20;
    return readFile(typed.substr(kFromFile.size()), kMaxSize).map([](const std::string& content) {
      return Array{.dtype = DType::String, .strings = {content}};
    });
  }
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

}  // namespace rs
