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

/// Protobuf's JSON writes 64-bit numbers as strings.
std::int64_t sizeOfHint(const Json& size) {
  std::int64_t number = 0;
  if (size.is_number_integer()) return size.get<std::int64_t>();
  return absl::SimpleAtoi(textOf(size), &number) ? number : kUnknownSize;
}

FeatureHint leafHint(const Json& leaf, FeatureHint::Role role, const Shape& sequences) {
  FeatureHint hint{.role = role, .dtype = dtypeNamed(textOf(memberOf(leaf, "dtype"))), .sequences = sequences};
  const std::string encoding = textOf(memberOf(leaf, "encoding"));
  hint.zlib = encoding == "zlib";
  hint.inBytes =
      hint.zlib || encoding == "bytes" || role == FeatureHint::Role::Image || memberOf(leaf, "lazyDecode") == true;
  hint.optional = memberOf(leaf, "optional") == true;
  const Json& shape = memberOf(leaf, "shape");
  for (const Json& size : shape.is_array() ? shape : memberOf(shape, "dimensions")) {
    if (hint.shape.size() < kMaxRank) hint.shape.push_back(sizeOfHint(size));
  }
  if (const std::string name = textOf(memberOf(leaf, "dtype")); !hint.dtype && name != "object" && name != "str")
    hint.strangeDType = name;
  if (hint.dtype == DType::String) hint.dtype.reset();
  return hint;
}

Shape withSequence(Shape sequences, const Json& length) {
  const std::int64_t size = sizeOfHint(length);
  sequences.push_back(size > 0 ? size : kUnknownSize);
  return sequences;
}

/// The description of a feature of one class. Older files put it under "content" and name the class in "type".
const Json& described(const Json& feature, const char* member, std::string_view oldClass) {
  if (!textOf(memberOf(feature, "type")).ends_with(oldClass)) return memberOf(feature, member);
  return memberOf(feature, "content");
}

void collectHints(const Json& feature, const std::string& key, const Shape& sequences, FeatureHints& hints) {
  using enum FeatureHint::Role;
  if (const Json& dict = described(feature, "featuresDict", ".FeaturesDict"); dict.is_object()) {
    const Json& inner = memberOf(dict, "features");
    for (const auto& [name, child] : (inner.is_object() && !inner.contains("content") ? inner : dict).items()) {
      collectHints(child, key.empty() ? name : key + "/" + name, sequences, hints);
    }
  } else if (const Json& sequence = described(feature, "sequence", ".Sequence"); sequence.is_object()) {
    collectHints(memberOf(sequence, "feature"), key, withSequence(sequences, memberOf(sequence, "length")), hints);
  } else if (const Json& tensor = described(feature, "tensor", ".Tensor"); tensor.is_object()) {
    hints[key] = leafHint(tensor, Tensor, sequences);
  } else if (const Json& image = described(feature, "image", ".Image"); image.is_object()) {
    hints[key] = leafHint(image, Image, sequences);
  } else if (const Json& audio = described(feature, "audio", ".Audio"); audio.is_object()) {
    hints[key] = leafHint(audio, Audio, sequences);
  } else if (described(feature, "text", ".Text").is_object()) {
    hints[key] = {.role = Text, .sequences = sequences};
  } else if (const Json& scalar = described(feature, "scalar", ".Scalar"); scalar.is_object()) {
    hints[key] = leafHint(scalar, Tensor, sequences);
  } else if (described(feature, "classLabel", ".ClassLabel").is_object()) {
    hints[key] = {.dtype = DType::Int64, .sequences = sequences};
  } else if (described(feature, "video", ".Video").is_object()) {
    hints[key] = {.role = Image, .sequences = withSequence(sequences, {}), .inBytes = true};
  } else if (const Json& translation = described(feature, "translation", ".Translation"); translation.is_object()) {
    const Json& languages = memberOf(translation, "languages");
    for (const Json& language : memberOf(translation, "variableLanguagesPerExample") == true ? Json() : languages)
      hints[(key.empty() ? "" : key + "/") + textOf(language)] = {.role = Text, .sequences = sequences};
  } else if (described(feature, "boundingBox", ".BBoxFeature").is_object()) {
    hints[key] = {.dtype = DType::Float32, .shape = {4}, .sequences = sequences};
  }
}

}  // namespace

Result<FeatureHints> parseFeatureHints(Bytes json) {
  bool tooDeep = false;
  const auto watchDepth = [&](int depth, Json::parse_event_t, Json&) {
    tooDeep |= depth > static_cast<int>(kMaxNesting);
    return !tooDeep;
  };
  Json root;
  try {
    root = Json::parse(json, watchDepth, /*allow_exceptions=*/true, /*ignore_comments=*/true);
  } catch (const Json::exception& error) {
    const std::string_view cause = error.what();
    if (!tooDeep) return fail("it is not valid JSON: {}", cause.substr(cause.find("] ") + 2));
  }
  if (tooDeep) return fail("features.json is nested more than {} deep", kMaxNesting);

  FeatureHints hints;
  collectHints(root, "", {}, hints);
  return hints;
}

}  // namespace rs
