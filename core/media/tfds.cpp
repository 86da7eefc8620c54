#include "core/media/tfds.h"

#include <absl/strings/numbers.h>
#include <nlohmann/json.hpp>

#include "core/media/limits.h"

namespace rs {
namespace {

using Json = nlohmann::json;

const Json& memberOf(const Json& object, const char* name) {
  static const Json kAbsent;
  const auto found = object.find(name);
  return found == object.end() ? kAbsent : *found;
}

std::string textOf(const Json& value) {
  return value.is_string() ? value.get<std::string>() : "";
}

FeatureHint leafHint(const Json& leaf, FeatureHint::Role role, bool repeated) {
  FeatureHint hint{.role = role, .dtype = dtypeNamed(textOf(memberOf(leaf, "dtype"))), .repeated = repeated};
  hint.zlib = textOf(memberOf(leaf, "encoding")) == "zlib";
  const Json& shape = memberOf(leaf, "shape");
  for (const Json& size : shape.is_array() ? shape : memberOf(shape, "dimensions")) {
    std::int64_t number = kUnknownSize;
    if (size.is_number_integer()) {
      number = size.get<std::int64_t>();
    } else if (!absl::SimpleAtoi(textOf(size), &number)) {
      number = kUnknownSize;
    }
    if (hint.shape.size() < kMaxRank) hint.shape.push_back(number);
  }
  if (hint.dtype == DType::String) hint.dtype.reset();
  return hint;
}

/// The description of a feature of one class. Older files put it under "content" and name the class in "type".
const Json& described(const Json& feature, const char* member, std::string_view oldClass) {
  return textOf(memberOf(feature, "type")).ends_with(oldClass) ? memberOf(feature, "content")
                                                               : memberOf(feature, member);
}

void collectHints(const Json& feature, const std::string& key, bool repeated, FeatureHints& hints) {
  using enum FeatureHint::Role;
  if (const Json& dict = described(feature, "featuresDict", ".FeaturesDict"); dict.is_object()) {
    const Json& inner = memberOf(dict, "features");
    for (const auto& [name, child] : (inner.is_object() && !inner.contains("content") ? inner : dict).items()) {
      collectHints(child, key.empty() ? name : key + "/" + name, repeated, hints);
    }
  } else if (const Json& sequence = described(feature, "sequence", ".Sequence"); sequence.is_object()) {
    collectHints(memberOf(sequence, "feature"), key, true, hints);
  } else if (const Json& tensor = described(feature, "tensor", ".Tensor"); tensor.is_object()) {
    hints[key] = leafHint(tensor, Tensor, repeated);
  } else if (const Json& image = described(feature, "image", ".Image"); image.is_object()) {
    hints[key] = leafHint(image, Image, repeated);
  } else if (const Json& audio = described(feature, "audio", ".Audio"); audio.is_object()) {
    hints[key] = leafHint(audio, Audio, repeated);
  } else if (described(feature, "text", ".Text").is_object()) {
    hints[key] = {.role = Text, .repeated = repeated};
  } else if (described(feature, "boundingBox", ".BBoxFeature").is_object()) {
    hints[key] = {.dtype = DType::Float32, .shape = {4}, .repeated = repeated};
  }
}

}  // namespace

Result<FeatureHints> parseFeatureHints(Bytes json) {
  bool tooDeep = false;
  const auto watchDepth = [&](int depth, Json::parse_event_t, Json&) {
    tooDeep |= depth > static_cast<int>(kMaxNesting);
    return !tooDeep;
  };
  const Json root = Json::parse(json, watchDepth, /*allow_exceptions=*/false, /*ignore_comments=*/true);
  if (tooDeep) return fail("features.json is nested more than {} deep", kMaxNesting);
  if (root.is_discarded()) return fail("features.json is not valid JSON");
  FeatureHints hints;
  collectHints(root, "", false, hints);
  return hints;
}

}  // namespace rs
