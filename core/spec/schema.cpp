// A TensorFlow Metadata schema as a spec, the way TensorFlow Transform takes it, and back.
#include <google/protobuf/text_format.h>

#include "core/base/text.h"
#include "core/proto/schema.pb.h"
#include "core/proto/text_format.h"
#include "core/spec/spec_reader.h"

namespace rs {
namespace {

using tf::SchemaFeature;

constexpr const char* kListHolder = "##SEQUENCE##";
constexpr std::array<std::pair<SchemaFeature::Type, FeatureType>, 3> kSchemaTypes{
    {{SchemaFeature::BYTES, FeatureType::Binary},
     {SchemaFeature::INT, FeatureType::Int64},
     {SchemaFeature::FLOAT, FeatureType::Float}}};

bool isInUse(const SchemaFeature& feature) {
  const SchemaFeature::Stage stage = feature.lifecycle_stage();
  return !feature.deprecated() &&
         (stage == SchemaFeature::UNKNOWN_STAGE || stage == SchemaFeature::BETA || stage == SchemaFeature::PRODUCTION);
}

Status addSchemaFeatures(const tf::Schema& schema, bool lists, ParseSpec& spec) {
  for (const SchemaFeature& feature : schema.feature()) {
    if (!isInUse(feature)) continue;
    if (feature.name() == kListHolder && !lists) {
      spec.op = ParseSpec::Op::SequenceExample;
      if (Status added = addSchemaFeatures(feature.struct_domain(), true, spec); !added) return added;
      continue;
    }
    const auto* type =
        std::ranges::find_if(kSchemaTypes, [&](const auto& each) { return each.first == feature.type(); });
    if (type == kSchemaTypes.end())
      return fail("the feature {} needs the type BYTES, INT or FLOAT", ticked(feature.name()));
    FeatureSpec entry{.key = feature.name(), .type = type->second, .form = FeatureSpec::Form::Sparse, .isList = lists};
    if (feature.has_shape()) {
      entry.form = lists ? FeatureSpec::Form::Rows : FeatureSpec::Form::Fixed;
      for (const auto& dim : feature.shape().dim()) entry.shape.push_back(dim.size());
      entry.required = feature.presence().min_fraction() >= 1;
      if (!elementCount(entry.shape))
        return fail("the shape of {} has a size that is negative or too large", ticked(entry.key));
    }
    spec.features.push_back(std::move(entry));
  }
  return {};
}

}  // namespace

Result<ParseSpec> specOfSchema(const std::string& text) {
  tf::Schema schema;
  ParseSpec spec{ParseSpec::Op::Example};
  return parseTextFormat(text, schema).and_then([&] { return addSchemaFeatures(schema, false, spec); }).map([&] {
    return spec;
  });
}

std::string schemaOf(const ParseSpec& spec) {
  tf::Schema schema;
  tf::Schema lists;
  for (const FeatureSpec& entry : spec.features) {
    SchemaFeature& feature = *(entry.isList ? lists : schema).add_feature();
    feature.set_name(entry.key);
    for (const auto& [written, type] : kSchemaTypes) {
      if (type == entry.type) feature.set_type(written);
    }
    if (!entry.required || entry.isList) continue;
    feature.mutable_presence()->set_min_fraction(1);
    SchemaFeature::Shape& shape = *feature.mutable_shape();
    for (const std::int64_t size : entry.shape) shape.add_dim()->set_size(size);
  }
  if (lists.feature_size() > 0) {
    SchemaFeature& holder = *schema.add_feature();
    holder.set_name(kListHolder);
    holder.set_type(SchemaFeature::STRUCT);
    *holder.mutable_struct_domain() = lists;
  }
  std::string text;
  google::protobuf::TextFormat::PrintToString(schema, &text);
  return "# proto-file: tensorflow_metadata/proto/v0/schema.proto\n# proto-message: Schema\n" + text;
}

}  // namespace rs
