#include "core/spec/spec.h"

#include <array>
#include <map>

#include <fmt/format.h>

#include "core/base/text.h"

namespace rs {
namespace {

std::string refusalOfEntry(const FeatureSpec& feature, bool sequence) {
  const bool rows = feature.form == FeatureSpec::Form::Rows;
  if (rows && !feature.isList && feature.required)
    return "outside a SequenceExample's lists, a FixedLenSequenceFeature needs allow_missing=True";
  if (feature.isList && feature.form == FeatureSpec::Form::Fixed)
    return "a feature list needs a FixedLenSequenceFeature, not a FixedLenFeature";
  if (feature.isList && feature.padded) return "a feature list takes no default_value; use allow_missing=True";
  if (sequence && rows && !feature.isList) return "a SequenceExample's context takes no FixedLenSequenceFeature";
  if (sequence && feature.form == FeatureSpec::Form::Sparse && !feature.partitions.empty())
    return "a SequenceExample takes no SparseFeature";
  return {};
}

}  // namespace

DType dtypeOf(FeatureType type) {
  if (type == FeatureType::Int64) return DType::Int64;
  return type == FeatureType::Float ? DType::Float32 : DType::String;
}

std::string dtypeCode(DType dtype) {
  return fmt::format("tf.{}", dtypeName(dtype));
}

std::string shapeCode(const Shape& shape, std::string_view unknown) {
  std::vector<std::string> sizes;
  for (const std::int64_t size : shape) sizes.push_back(size < 0 ? std::string(unknown) : std::to_string(size));
  return fmt::format("[{}]", fmt::join(sizes, ", "));
}

std::string_view Decoding::stepName() const {
  constexpr std::array kSteps{"decode_raw", "parse_tensor", "decode_image", "decode_wav", "reshape"};
  return kSteps.at(static_cast<std::size_t>(step));
}

std::string FeatureSpec::code() const {
  const std::string dtype = dtypeCode(dtypeOf(type));
  if (form == Form::Sparse) return fmt::format("tf.io.VarLenFeature({})", dtype);
  if (form == Form::Ragged) return fmt::format("tf.io.RaggedFeature({})", dtype);
  if (form == Form::Rows)
    return fmt::format("tf.io.FixedLenSequenceFeature({}, {}{})", shapeCode(shape), dtype,
                       required ? "" : ", allow_missing=True");
  std::string fallback = type == FeatureType::Binary ? "\"\"" : (type == FeatureType::Float ? "float(\"nan\")" : "-1");
  if (!shape.empty()) fallback = fmt::format("[{}] * {}", fallback, elementCount(shape).value_or(0));
  return fmt::format("tf.io.FixedLenFeature({}, {}{})", shapeCode(shape), dtype,
                     required ? "" : ", default_value=" + fallback);
}

std::string FeatureSpec::entryCode() const {
  return fmt::format("{}: {}", pythonLiteral(key), code());
}

std::string paddingCode(Bytes key, FeatureType type, bool isList, std::uint64_t length) {
  const std::string parsed = fmt::format("features[{}]", pythonLiteral(withStrayBytesEscaped(key)));
  return fmt::format(
      "# {}: tf.io.RaggedFeature({})\nvalue = {}", pythonLiteral(key), dtypeCode(dtypeOf(type)),
      isList ? fmt::format("{}.to_tensor(shape=[None, {}])", parsed, length)
             : fmt::format("tf.RaggedTensor.from_tensor({}[None]).to_tensor(shape=[1, {}])[0]", parsed, length));
}

std::string FeatureSpec::text() const {
  if (type == FeatureType::None) return "not parsable";
  const std::string_view dtype = dtypeName(dtypeOf(type));
  std::string words = fmt::format("{} {}", dtype, shapeText(shape));
  if (!isDense() || (form == Form::Rows && shape.empty() && !isList)) {
    words = fmt::format("{}, any length", dtype);
  } else if (form == Form::Rows && !isList) {
    words = fmt::format("{}, rows of {}", dtype, shapeText(shape));
  }
  if (isList) words = "steps of " + words;
  if (required) return words + ", required";
  return form == Form::Fixed ? words + ", with a default" : words;
}

Shape FeatureSpec::parsedShape() const {
  Shape parsed = isDense() ? shape : Shape{kUnknownSize};
  if (form == Form::Rows || isList) parsed.insert(parsed.begin(), kUnknownSize);
  return parsed;
}

void writeFeatureSpecs(JsonWriter& json, const ParseSpec& spec, bool lists) {
  json.beginObject();
  for (const FeatureSpec& feature : spec.features) {
    if (feature.isList != lists) continue;
    json.key(feature.key).beginObject().field("dtype", dtypeName(dtypeOf(feature.type)));
    writeShape(json.key("shape"), feature.parsedShape());
    json.field("required", feature.required);
    if (const auto& decoding = feature.decoding) {
      json.key("decoded").beginObject().field("by", decoding->stepName());
      writeShape(json.field("dtype", dtypeName(decoding->dtype)).key("shape"), decoding->shape);
      json.endObject();
    }
    json.endObject();
  }
  json.endObject();
}

void addRefusals(ParseSpec& spec) {
  for (FeatureSpec& feature : spec.features) {
    if (feature.refusal.empty()) feature.refusal = refusalOfEntry(feature, spec.op == ParseSpec::Op::SequenceExample);
  }
}

void refuseSharedKeys(ParseSpec& spec) {
  std::map<std::pair<std::string_view, bool>, const FeatureSpec*> firsts;
  for (FeatureSpec& feature : spec.features) {
    const FeatureSpec& first = *firsts.try_emplace({feature.key, feature.isList}, &feature).first->second;
    if (feature.refusal.empty() && (first.form != feature.form || first.type != feature.type))
      feature.refusal = "another entry reads the same key with another dtype, or as another kind of feature";
  }
}

}  // namespace rs
