// A TensorFlow Datasets features.json as the spec that TFDS parses with.
#include <algorithm>

#include <nlohmann/json.hpp>

#include "core/base/text.h"
#include "core/media/infer/tfds.h"
#include "core/spec/read/spec_reader.h"

namespace rs {
namespace {

void addTfdsFeature(const std::string& key, FeatureType type, const Shape& item, const FeatureHint& hint,
                    ParseSpec& spec, std::vector<ValueOp> ops = {}) {
  using Form = FeatureSpec::Form;
  Shape shape = hint.sequences;
  shape.insert(shape.end(), item.begin(), item.end());
  FeatureSpec entry{.key = key, .type = type, .form = Form::Rows, .ops = std::move(ops)};
  if (hint.sequences.size() > 1) {
    entry.key += "/ragged_flat_values";
    entry.shape = elementCount(item) ? item : Shape();
    entry.validated = true;
    for (std::size_t level = 0; level + 1 < hint.sequences.size() && elementCount(item); ++level)
      entry.partitions.push_back({Partition::Kind::RowLengths, fmt::format("{}/ragged_row_lengths_{}", key, level)});
  } else if (elementCount(shape)) {
    entry.form = Form::Fixed;
    entry.shape = shape;
    entry.required = !hint.optional;
  } else if (const Shape row(shape.begin() + 1, shape.end()); elementCount(row)) {
    entry.shape = row;
  }
  if (!elementCount(item) && (!hint.sequences.empty() || !elementCount({item.begin() + 1, item.end()})))
    spec.unjudged.push_back({fmt::format("the shape {} of {}", shapeText(shape), quoteName(key)), key});
  spec.features.push_back(entry);
  for (const Partition& rows : entry.partitions) spec.features.push_back({rows.key, FeatureType::Int64, Form::Rows});
}

/// A tensor that is stored as bytes. With several unknown sizes, its shape is stored beside it.
void addEncodedTensor(const std::string& key, const FeatureHint& hint, ParseSpec& spec) {
  using enum ValueOp::Kind;
  const bool dynamic = std::ranges::count(hint.shape, kUnknownSize) > 1;
  std::vector<ValueOp> ops(1);
  if (hint.zlib) ops.push_back({Zlib});
  ops.push_back({.kind = Raw, .input = ops.size() - 1, .dtype = hint.dtype.value_or(DType::UInt8)});
  if (dynamic && !hint.sequences.empty()) {
    spec.unjudged.push_back(
        {fmt::format("whether each item of {} fills its own shape", quoteName(key)), key + "/value"});
  } else {
    ops.push_back(
        {.kind = Reshape, .sizes = hint.shape, .input = ops.size() - 1, .shapeKey = dynamic ? key + "/shape" : ""});
  }
  if (dynamic) addTfdsFeature(key + "/shape", FeatureType::Int64, {std::ssize(hint.shape)}, hint, spec);
  addTfdsFeature(dynamic ? key + "/value" : key, FeatureType::Binary, {}, hint, spec, std::move(ops));
}

std::vector<ValueOp> tfdsImageOps(const FeatureHint& hint) {
  std::int64_t channels = hint.shape.empty() ? 0 : std::clamp<std::int64_t>(hint.shape.back(), 0, 4);
  // The four bytes of a float are stored as four channels.
  if (hint.dtype == DType::Float32) channels = 4;
  return {{}, {.kind = ValueOp::Kind::Image, .channels = static_cast<int>(channels), .expandsAnimations = false}};
}

/// Names each feature that has no hint, and so is of a class that we do not know. Its depth has been checked.
void addUnknownClasses(const nlohmann::json& feature, const std::string& key, const FeatureHints& hints,
                       ParseSpec& spec) {
  if (!feature.is_object() || hints.contains(key)) return;
  const auto named = feature.find(feature.contains("type") ? "type" : "pythonClassName");
  const std::string name = named != feature.end() && named->is_string() ? named->get<std::string>() : "";
  const auto contentOf = [&](const char* member, std::string_view oldClass) {
    const auto found = feature.find(feature.contains("content") && name.ends_with(oldClass) ? "content" : member);
    return found != feature.end() && found->is_object() ? &*found : nullptr;
  };
  const auto below = hints.lower_bound(key + "/");
  if (const nlohmann::json* dict = contentOf("featuresDict", ".FeaturesDict")) {
    const bool wrapped = dict->contains("features") && !dict->at("features").contains("content");
    for (const auto& [child, inner] : (wrapped ? dict->at("features") : *dict).items())
      addUnknownClasses(inner, key.empty() ? child : key + "/" + child, hints, spec);
  } else if (const auto* list = contentOf("sequence", ".Sequence"); list != nullptr && list->contains("feature")) {
    addUnknownClasses(list->at("feature"), key, hints, spec);
  } else if (!key.empty() && (below == hints.end() || !below->first.starts_with(key + "/"))) {
    const std::string kind =
        name.empty() ? "an unknown class" : "the class " + quoteName(name.substr(name.rfind('.') + 1));
    spec.unjudged.push_back({fmt::format("{}, which is of {}", quoteName(key), kind), key});
  }
}

}  // namespace

Result<ParseSpec> specOfTfds(std::string_view json) {
  const auto hints = parseFeatureHints(json);
  if (!hints) return fail(hints);
  ParseSpec spec{ParseSpec::Op::Example};
  for (const auto& [key, hint] : *hints) {
    if (!hint.unknownDType.empty())
      return fail("{} has the unknown dtype {}", quoteName(key), quoteName(hint.unknownDType));
    const FeatureType number = hint.dtype && isFloating(*hint.dtype) ? FeatureType::Float : FeatureType::Int64;
    if (hint.role == FeatureHint::Role::Tensor && hint.inBytes) {
      addEncodedTensor(key, hint, spec);
    } else if (hint.role == FeatureHint::Role::Image) {
      addTfdsFeature(key, FeatureType::Binary, {}, hint, spec, tfdsImageOps(hint));
    } else if (hint.inBytes) {
      addTfdsFeature(key, FeatureType::Binary, {}, hint, spec);
      spec.unjudged.push_back({"the decoding of the sound in " + quoteName(key), key});
    } else if (hint.role == FeatureHint::Role::Audio) {
      addTfdsFeature(key, number, hint.shape.empty() ? Shape{kUnknownSize} : hint.shape, hint, spec);
    } else {
      addTfdsFeature(key, hint.dtype ? number : FeatureType::Binary, hint.shape, hint, spec);
    }
  }
  addUnknownClasses(nlohmann::json::parse(json, nullptr, /*allow_exceptions=*/false, /*ignore_comments=*/true), "",
                    *hints, spec);
  return spec;
}

}  // namespace rs
