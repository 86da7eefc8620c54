#include "core/spec/read/schema_constraints.h"

#include <algorithm>

#include "core/base/text.h"

namespace rs {
namespace {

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

}  // namespace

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

}  // namespace rs
