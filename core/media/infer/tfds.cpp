#include "core/media/infer/tfds.h"

#include <algorithm>

#include <absl/strings/ascii.h>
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
  const std::string encoding = absl::AsciiStrToLower(textOf(memberOf(leaf, "encoding")));
  hint.zlib = encoding == "zlib";
  hint.inBytes =
      hint.zlib || encoding == "bytes" || role == FeatureHint::Role::Image || memberOf(leaf, "lazyDecode") == true;
  hint.optional = memberOf(leaf, "optional") == true;
  const Json& shape = memberOf(leaf, "shape");
  for (const Json& size : shape.is_array() ? shape : memberOf(shape, "dimensions")) {
    if (hint.shape.size() < kMaxRank) hint.shape.push_back(sizeOfHint(size));
  }
  if (const std::string name = textOf(memberOf(leaf, "dtype")); !hint.dtype && name != "object" && name != "str")
    hint.unknownDType = name;
  if (hint.dtype == DType::String) hint.dtype.reset();
  return hint;
}

FeatureHint boxHint(const Json& box, const Shape& sequences) {
  FeatureHint hint{.dtype = DType::Float32, .shape = {4}, .sequences = sequences};
  const std::string name =
      absl::AsciiStrToUpper(textOf(memberOf(box, "bboxFormat")) + textOf(memberOf(box, "bbox_format")));
  const bool inPixels = !name.empty() && !name.starts_with("REL_");
  const std::string order = name.empty() ? "YXYX" : name.substr(inPixels ? 0 : 4);
  if (order == "YXYX" || order == "XYXY" || order == "XYWH") {
    hint.box = {.xFirst = order != "YXYX", .extent = order == "XYWH", .inPixels = inPixels};
  } else {
    hint.strangeBoxFormat = name;
  }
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
    for (const auto& [name, child] : (inner.is_object() && !inner.contains("content") ? inner : dict).items())
      collectHints(child, key.empty() ? name : key + "/" + name, sequences, hints);
  } else if (const Json& sequence = described(feature, "sequence", ".Sequence"); sequence.is_object()) {
    collectHints(memberOf(sequence, "feature"), key, withSequence(sequences, memberOf(sequence, "length")), hints);
  } else if (const Json& tensor = described(feature, "tensor", ".Tensor"); tensor.is_object()) {
    hints[key] = leafHint(tensor, Tensor, sequences);
  } else if (const Json& image = described(feature, "image", ".Image"); image.is_object()) {
    hints[key] = leafHint(image, Image, sequences);
  } else if (const Json& audio = described(feature, "audio", ".Audio"); audio.is_object()) {
    // Unless it is kept as the file that it came from, a sound is stored as a tensor is.
    const bool packed = memberOf(audio, "lazyDecode") != true && leafHint(audio, Audio, sequences).inBytes;
    hints[key] = leafHint(audio, packed ? Tensor : Audio, sequences);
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
  } else if (const Json& box = described(feature, "boundingBox", ".BBoxFeature"); box.is_object()) {
    hints[key] = boxHint(box, sequences);
  }
}

}  // namespace

std::array<float, 4> BoxFormat::edgesOf(std::array<float, 4> stored) const {
  if (extent) stored = {stored[0], stored[1], stored[0] + stored[2], stored[1] + stored[3]};
  return xFirst ? std::array{stored[1], stored[0], stored[3], stored[2]} : stored;
}

bool FeatureHint::variesInLength() const {
  return !elementCount(sequences) || (!inBytes && !elementCount(shape));
}

FeatureHints storedHints(const FeatureHints& hints) {
  FeatureHints stored;
  for (const auto& [key, declared] : hints) {
    FeatureHint hint = declared;
    // Sequences inside sequences are ragged: all values in one list, and a list of row lengths for each level.
    const std::string flat = hint.sequences.size() > 1 ? "/ragged_flat_values" : "";
    const auto add = [&](const std::string& name, FeatureHint part) {
      for (std::size_t level = 0; level + 1 < part.sequences.size(); ++level)
        stored[fmt::format("{}/ragged_row_lengths_{}", name, level)] = {.dtype = DType::Int64,
                                                                        .sequences = {kUnknownSize}};
      if (!flat.empty()) part.sequences = {kUnknownSize};
      stored[name + flat] = std::move(part);
    };
    if (hint.role != FeatureHint::Role::Tensor || std::ranges::count(hint.shape, kUnknownSize) < 2) {
      add(key, hint);
      continue;
    }
    add(key + "/shape", {.dtype = DType::Int64,
                         .shape = {std::ssize(hint.shape)},
                         .sequences = hint.sequences,
                         .optional = hint.optional});
    hint.shapeKey = key + "/shape" + flat;
    add(key + "/value", hint);
  }
  return stored;
}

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
