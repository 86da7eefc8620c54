// A TensorFlow Metadata schema as a spec, the way TensorFlow Transform takes it, and back.
#include <algorithm>
#include <map>

#include <google/protobuf/text_format.h>

#include "core/base/text.h"
#include "core/proto/schema.pb.h"
#include "core/proto/text_format.h"
#include "core/spec/read/spec_reader.h"
#include "core/spec/spec.h"

namespace rs {
namespace {

using tf::SchemaFeature;

constexpr const char* kListHolder = "##SEQUENCE##";
constexpr std::array<std::pair<SchemaFeature::Type, FeatureType>, 3> kSchemaTypes{
    {{SchemaFeature::BYTES, FeatureType::Binary},
     {SchemaFeature::INT, FeatureType::Int64},
     {SchemaFeature::FLOAT, FeatureType::Float}}};

template <class AnyFeature>
bool isInUse(const AnyFeature& feature) {
  const SchemaFeature::Stage stage = feature.lifecycle_stage();
  return !feature.deprecated() &&
         (stage == SchemaFeature::UNKNOWN_STAGE || stage == SchemaFeature::BETA || stage == SchemaFeature::PRODUCTION);
}

template <class Message>
auto boundsIn(const Message& stated) {
  Bounds<decltype(stated.min())> bounds;
  if (stated.has_min()) bounds.min = stated.min();
  if (stated.has_max()) bounds.max = stated.max();
  return bounds;
}

/// The feature's own domain of one kind, or the schema's that it names. Null if it has neither.
template <class Domain>
const Domain* domainIn(bool hasOwn, const Domain& own, const google::protobuf::RepeatedPtrField<Domain>& shared,
                       const tf::SchemaFeature& feature) {
  if (hasOwn) return &own;
  const auto found = std::ranges::find(shared, feature.domain(), &Domain::name);
  return feature.has_domain() && found != shared.end() ? &*found : nullptr;
}

/// False if the feature has a domain that does not exist, or is not for its type.
bool addDomain(const tf::Schema& schema, const tf::SchemaFeature& feature, Constraint& constraint) {
  const bool bytes = feature.type() == tf::SchemaFeature::BYTES;
  if (const auto* ints = domainIn(feature.has_int_domain(), feature.int_domain(), schema.int_domain(), feature)) {
    constraint.ints = boundsIn(*ints);
    return feature.type() != tf::SchemaFeature::FLOAT;
  }
  if (const auto* floats =
          domainIn(feature.has_float_domain(), feature.float_domain(), schema.float_domain(), feature)) {
    constraint.floats = boundsIn(*floats);
    constraint.forbidsNan = floats->disallow_nan();
    constraint.forbidsInfinity = floats->disallow_inf();
    return feature.type() != tf::SchemaFeature::INT;
  }
  if (const auto* strings =
          domainIn(feature.has_string_domain(), feature.string_domain(), schema.string_domain(), feature)) {
    constraint.strings.emplace(strings->value().begin(), strings->value().end());
    constraint.minDomainMass = feature.distribution_constraints().min_domain_mass();
    return bytes;
  }
  if (!feature.has_bool_domain()) return !feature.has_domain();
  const tf::BoolDomain& truths = feature.bool_domain();
  constraint.onlyZeroOrOne = !bytes;
  if (bytes) constraint.strings.emplace();
  if (bytes && truths.has_true_value()) constraint.strings->insert(truths.true_value());
  if (bytes && truths.has_false_value()) constraint.strings->insert(truths.false_value());
  return true;
}

bool isInEveryEnvironment(const tf::Schema& schema, const tf::SchemaFeature& feature) {
  if (feature.not_in_environment_size() > 0) return false;
  if (schema.default_environment_size() == 0) return feature.in_environment_size() == 0;
  return feature.in_environment_size() == 0 ||
         std::ranges::all_of(schema.default_environment(), [&](const std::string& name) {
           return std::ranges::count(feature.in_environment(), name) != 0;
         });
}

/// What a schema demands of a feature beyond its type and shape. `unjudged` gets the demands that cannot be judged.
Constraint constraintOf(const tf::Schema& schema, const tf::SchemaFeature& feature, bool isList,
                        std::vector<Unjudged>& unjudged) {
  const auto leave = [&](std::string_view part, std::string_view why) {
    unjudged.push_back({fmt::format("the {} of {}, {}", part, quoteName(feature.name()), why), feature.name()});
  };
  Constraint constraint{feature.name(), isList, feature.presence().min_fraction(), feature.presence().min_count()};
  constraint.dependsOnEnvironment =
      (constraint.minFraction > 0 || constraint.minCount > 0) && !isInEveryEnvironment(schema, feature);
  if (!addDomain(schema, feature, constraint)) leave("domain", "which is not defined, or is not for its type");

  // A list has two levels: its steps, and the values in each.
  const auto& levels = feature.value_counts().value_count();
  if (feature.has_value_count()) (isList ? constraint.steps : constraint.values) = boundsIn(feature.value_count());
  if (levels.size() == (isList ? 2 : 1)) {
    if (isList) constraint.steps = boundsIn(levels[0]);
    constraint.values = boundsIn(*levels.rbegin());
  } else if (!levels.empty()) {
    leave("value_counts", "whose levels are not those of the feature");
  }
  return constraint;
}

class SchemaReader {
 public:
  explicit SchemaReader(const tf::Schema& schema) : schema_(schema) {}

  Result<ParseSpec> read(const SkippedFields& skipped) && {
    if (const Status added = addFeatures(schema_, false); !added) return fail(added);
    for (const tf::SchemaSparseFeature& sparse : schema_.sparse_feature()) {
      std::vector<std::string> indices;
      for (const auto& index : sparse.index_feature()) indices.push_back(index.name());
      if (isInUse(sparse))
        addSparse(sparse.name(), sparse.value_feature().name(), indices, sparse.dense_shape(), sparse.is_sorted());
    }
    for (const tf::Schema::Group& group : schema_.tensor_representation_group()) {
      if (!group.key().empty() && schema_.tensor_representation_group_size() > 1) {
        spec_.unjudged.push_back({"the tensor_representation_group " + quoteName(group.key())});
        continue;
      }
      for (const auto& entry : group.value().tensor_representation()) addRepresentation(entry.key(), entry.value());
    }
    for (const auto& [field, line] : skipped) {
      // These describe a feature, or choose between forms that accept the same records.
      if (!isOneOf(field, {"annotation", "is_categorical", "name", "row_partition_dtype", "embedding_type",
                           "represent_variable_length_as_ragged"}))
        spec_.unjudged.push_back({fmt::format("the schema's {}, first on line {}", quoteName(field), line)});
    }
    return std::move(spec_);
  }

 private:
  static Shape shapeOf(const SchemaFeature::Shape& stated) {
    Shape shape;
    for (const auto& dim : stated.dim()) shape.push_back(dim.size());
    return shape;
  }

  Status addFeatures(const tf::Schema& holder, bool lists) {
    for (const SchemaFeature& feature : holder.feature()) {
      if (!isInUse(feature)) continue;
      Status added;
      if (feature.name() == kListHolder && !lists) {
        spec_.op = ParseSpec::Op::SequenceExample;
        added = addFeatures(feature.struct_domain(), true);
      } else if (feature.type() == SchemaFeature::STRUCT) {
        spec_.unjudged.push_back({"the STRUCT feature " + quoteName(feature.name()), feature.name()});
      } else {
        added = addFeature(feature, lists);
      }
      if (!added) return added;
    }
    if (lists && holder.sparse_feature_size() > 0) spec_.unjudged.push_back({"the sparse features in feature lists"});
    return {};
  }

  Status addFeature(const SchemaFeature& feature, bool isList) {
    const auto* type =
        std::ranges::find_if(kSchemaTypes, [&](const auto& each) { return each.first == feature.type(); });
    if (type == kSchemaTypes.end())
      return fail("the feature {} needs the type BYTES, INT or FLOAT", quoteName(feature.name()));
    Constraint constraint = constraintOf(schema_, feature, isList, spec_.unjudged);
    FeatureSpec entry{.key = feature.name(), .type = type->second, .form = FeatureSpec::Form::Sparse, .isList = isList};
    if (feature.has_shape()) {
      entry.form = isList ? FeatureSpec::Form::Rows : FeatureSpec::Form::Fixed;
      entry.shape = shapeOf(feature.shape());
      entry.required = constraint.minFraction >= 1 && !constraint.dependsOnEnvironment;
      if (!elementCount(entry.shape))
        return fail("the shape of {} has a size that is negative or too large", quoteName(entry.key));
    }
    if (constraint != Constraint{entry.key, isList}) spec_.constraints.push_back(std::move(constraint));
    places_.try_emplace({entry.key, isList}, spec_.features.size());
    spec_.features.push_back(std::move(entry));
    return {};
  }

  /// The first tensor that is made of a feature takes the place of its own entry; any other gets a new one.
  void represent(const std::string& name, FeatureSpec entry) {
    const auto place = places_.find({entry.key, entry.isList});
    const auto isUsable = [&](const Partition& rows) {
      return rows.kind == Partition::Kind::Uniform ? rows.size > 0 : places_.contains({rows.key, entry.isList});
    };
    if (place == places_.end() || !std::ranges::all_of(entry.partitions, isUsable) || !elementCount(entry.shape)) {
      spec_.unjudged.push_back(
          {fmt::format("the tensor {}, which needs a feature or a size that the schema lacks", quoteName(name))});
      return;
    }
    entry.type = spec_.features[place->second].type;
    if (represented_.insert(place->second).second) {
      spec_.features[place->second] = std::move(entry);
    } else {
      spec_.features.push_back(std::move(entry));
    }
  }

  void addSparse(const std::string& name, const std::string& values, std::span<const std::string> indices,
                 const SchemaFeature::Shape& stated, bool sorted) {
    FeatureSpec entry{.key = values, .form = FeatureSpec::Form::Sparse, .validated = !sorted};
    Shape shape = shapeOf(stated);
    shape.resize(indices.size(), kUnknownSize);
    for (const std::string& key : indices)
      entry.partitions.push_back({Partition::Kind::SparseIndex, key, shape[entry.partitions.size()]});
    represent(name, std::move(entry));
  }

  void addRagged(const std::string& name, const tf::Representation::Ragged& ragged) {
    const auto& path = ragged.feature_path().step();
    const bool isList = path.size() == 2 && path[0] == kListHolder;
    FeatureSpec entry{
        .key = path.size() == 1 || isList ? *path.rbegin() : "", .form = FeatureSpec::Form::Ragged, .isList = isList};
    for (const auto& rows : ragged.partition()) {
      entry.partitions.push_back({rows.has_row_length() ? Partition::Kind::RowLengths : Partition::Kind::Uniform,
                                  rows.row_length(), rows.uniform_row_length()});
    }
    represent(name, std::move(entry));
  }

  void addRepresentation(const std::string& name, const tf::Representation& tensor) {
    if (tensor.has_dense_tensor()) {
      const tf::Representation::Dense& dense = tensor.dense_tensor();
      const auto constraint = std::ranges::find(spec_.constraints, dense.column_name(), &Constraint::key);
      const bool mayLack = constraint != spec_.constraints.end() && constraint->dependsOnEnvironment;
      represent(name, {.key = dense.column_name(),
                       .shape = shapeOf(dense.shape()),
                       .required = !dense.has_default_value() && !mayLack});
    } else if (tensor.has_varlen_sparse_tensor()) {
      represent(name, {.key = tensor.varlen_sparse_tensor().column_name(), .form = FeatureSpec::Form::Sparse});
    } else if (tensor.has_sparse_tensor()) {
      const tf::Representation::Sparse& sparse = tensor.sparse_tensor();
      const std::vector<std::string> indices(sparse.index_column_names().begin(), sparse.index_column_names().end());
      addSparse(name, sparse.value_column_name(), indices, sparse.dense_shape(), sparse.already_sorted());
    } else {
      addRagged(name, tensor.ragged_tensor());
    }
  }

  const tf::Schema& schema_;
  ParseSpec spec_{.op = ParseSpec::Op::Example, .batched = true};
  /// By key and whether it is a list.
  std::map<std::pair<std::string, bool>, std::size_t> places_;
  std::set<std::size_t> represented_;
};

}  // namespace

Result<ParseSpec> specOfSchema(const std::string& text) {
  tf::Schema schema;
  SkippedFields skipped;
  return parseTextFormat(text, schema, &skipped).and_then([&] { return SchemaReader(schema).read(skipped); });
}

namespace {

void writeConstraint(SchemaFeature& feature, const Constraint& constraint, bool hasShape) {
  if (constraint.minFraction > 0) feature.mutable_presence()->set_min_fraction(constraint.minFraction);
  if (constraint.minCount > 0) feature.mutable_presence()->set_min_count(constraint.minCount);
  // A schema has a shape or a count, never both.
  if (constraint.values.min && !hasShape) feature.mutable_value_count()->set_min(*constraint.values.min);
  if (constraint.values.max && !hasShape) feature.mutable_value_count()->set_max(*constraint.values.max);
  if (constraint.ints && constraint.ints->min) feature.mutable_int_domain()->set_min(*constraint.ints->min);
  if (constraint.ints && constraint.ints->max) feature.mutable_int_domain()->set_max(*constraint.ints->max);
  if (constraint.forbidsNan) feature.mutable_float_domain()->set_disallow_nan(true);
  if (constraint.forbidsInfinity) feature.mutable_float_domain()->set_disallow_inf(true);
  if (constraint.strings)
    feature.mutable_string_domain()->mutable_value()->Add(constraint.strings->begin(), constraint.strings->end());
}

}  // namespace

std::string schemaOf(const ParseSpec& spec) {
  tf::Schema schema;
  tf::Schema lists;
  std::map<std::pair<Bytes, bool>, const Constraint*> constraints;
  for (const Constraint& constraint : spec.constraints) constraints[{constraint.key, constraint.isList}] = &constraint;
  for (const FeatureSpec& entry : spec.features) {
    SchemaFeature& feature = *(entry.isList ? lists : schema).add_feature();
    feature.set_name(entry.key);
    for (const auto& [written, type] : kSchemaTypes) {
      if (type == entry.type) feature.set_type(written);
    }
    if (const Constraint* constraint = constraints[{entry.key, entry.isList}])
      writeConstraint(feature, *constraint, entry.required);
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
