#include "core/query/matcher.h"

#include <algorithm>
#include <cmath>

#include <re2/re2.h>

#include "core/query/filter_tree.h"

namespace rs {
namespace {

template <class Value>
[[gnu::always_inline]] inline bool isRelated(Relation relation, const Value& value, const Value& bound) {
  switch (relation) {
    case Relation::In: return value == bound;
    case Relation::NotIn: return value != bound;
    case Relation::Less: return value < bound;
    case Relation::LessOrEqual: return value <= bound;
    case Relation::Greater: return value > bound;
    case Relation::GreaterOrEqual: return value >= bound;
    default: return false;
  }
}

/// Literals take the value's own type, so that a float equals the text that it is shown as.
template <class Value, class Literals>
bool meetsLiterals(Relation relation, const Value& value, const Literals& literals) {
  const auto related = [&](const auto& literal) { return isRelated(relation, value, static_cast<Value>(literal)); };
  return relation == Relation::NotIn ? !literals.empty() && std::ranges::all_of(literals, related)
                                     : std::ranges::any_of(literals, related);
}

template <class Number>
[[gnu::always_inline]] inline bool numberMeets(const FilterNode& test, Number value) {
  if (test.conditions.size() == 1 && test.conditions[0].numbers.size() == 1) [[likely]]
    return isRelated(test.conditions[0].relation, value, static_cast<Number>(test.conditions[0].numbers[0]));
  return std::ranges::all_of(test.conditions,
                             [&](const Condition& each) { return meetsLiterals(each.relation, value, each.numbers); });
}

bool stringMeets(const FilterNode& test, Bytes value) {
  return std::ranges::all_of(test.conditions, [&](const Condition& each) {
    if (each.relation == Relation::Contains) return value.find(each.strings[0]) != Bytes::npos;
    if (each.relation == Relation::Matches) return RE2::PartialMatch({value.data(), value.size()}, *each.pattern);
    return meetsLiterals(each.relation, value, each.strings);
  });
}

bool formMeets(const FilterNode& test, const ValueForm& form) {
  const Encoding& encoding = form.encoding;
  if (test.measure == Measure::Format) return stringMeets(test, kindName(encoding.kind));
  if (!encoding.dtype) return false;
  if (test.measure == Measure::ElementType) return stringMeets(test, dtypeName(*encoding.dtype));
  if (test.measure == Measure::Dimensions) return stringMeets(test, shapeText(form.shape));
  return encoding.channels != 0 && numberMeets<long double>(test, encoding.channels);
}

bool featureMeets(const FilterNode& test, const Feature& feature) {
  bool met = false;
  switch (test.measure) {
    case Measure::Value:
      feature.forEachInt([&](std::int64_t value, Bytes) { met = met || numberMeets<long double>(test, value); });
      feature.forEachFloat([&](float value, Bytes) { met = met || numberMeets(test, value); });
      feature.forEachString([&](Bytes value) { met = met || stringMeets(test, value); });
      return met;
    case Measure::Size:
      if (feature.type != FeatureType::Binary)
        return feature.count > 0 && numberMeets<long double>(test, storedSize(feature));
      feature.forEachString([&](Bytes value) { met = met || numberMeets<long double>(test, value.size()); });
      return met;
    case Measure::NotFinite:
      feature.forEachFloat([&](float value, Bytes) { met = met || !std::isfinite(value); });
      return met;
    case Measure::StepLength: return numberMeets<long double>(test, feature.count);
    case Measure::Type: return stringMeets(test, typeName(feature.type));
    default: return feature.emptiness() != Emptiness::NotEmpty;
  }
}

[[gnu::always_inline]] inline std::optional<std::uint64_t> lengthOf(const KeyDecoder::Entry* entry) {
  if (entry == nullptr) return std::nullopt;
  return entry->isList ? entry->features.size() : entry->features[0].count;
}

}  // namespace

Matcher::Matcher(std::span<const Filter> filters, const Dataset& dataset, const Readings& readings,
                 const ComputedColumns& columns)
    : filters_(filters), dataset_(dataset), readings_(readings) {
  for (const Filter& filter : filters) {
    needsWhole_ = needsWhole_ || filter.needsReadings();
    Binding& binding = bindings_.emplace_back();
    for (const std::string& name : filter.columns()) binding.columns.push_back(findColumn(columns, name));
    for (const std::string& key : filter.keys()) {
      const std::uint32_t number = binding.numberOfKey.emplace_back(decoder_.choose(key));
      if (number == forms_.size()) forms_.emplace_back();
    }
  }
}

void Matcher::moveTo(const Record& record) {
  facts_ = RecordFacts::of(record);
  decoder_.moveTo(record.payload);
  if (needsWhole_) decoder_.whole();
}

bool Matcher::matches(std::size_t filter) {
  if (!holds(filters_[filter].root(), bindings_[filter])) return false;
  return bindings_[filter].numberOfKey.empty() || decoder_.whole().kind() != PayloadKind::Other;
}

ValuePlace Matcher::placeOfMatch(std::size_t filter) {
  ValuePlace place;
  filters_[filter].root().forEachTest([&](const FilterNode& test) {
    const bool ofWhole =
        test.measure == Measure::Length || test.measure == Measure::Missing || test.measure == Measure::Empty;
    if (!place.empty() || test.computed || ofWhole) return;
    const std::uint32_t number = bindings_[filter].numberOfKey[test.key];
    const KeyDecoder::Entry* const entry = decoder_.find(number);
    if (entry == nullptr) return;
    const auto meets = [&](const Feature& feature) {
      return measuresForm(test.measure) ? anyFormMeets(test, forms_[number], feature) : featureMeets(test, feature);
    };
    const auto step = std::ranges::find_if(entry->features, meets);
    if (step == entry->features.end()) return;
    if (entry->isList) place.step = step - entry->features.begin();
    const bool ofEachValue =
        test.measure == Measure::Value || test.measure == Measure::NotFinite ||
        (step->type == FeatureType::Binary && (test.measure == Measure::Size || measuresForm(test.measure)));
    if (step->count < 2 || !ofEachValue) return;
    std::size_t index = 0;
    const auto tryValue = [&](Bytes stored) {
      if (!place.value && meets(onlyString(*step, stored))) place.value = index;
      ++index;
    };
    step->forEachString(tryValue);
    step->forEachInt([&](std::int64_t, Bytes stored) { tryValue(stored); });
    step->forEachFloat([&](float, Bytes stored) { tryValue(stored); });
  });
  return place;
}

KeyUsage Matcher::usageOf(std::size_t key) const {
  const std::uint32_t number = bindings_[0].numberOfKey[key];
  return {decoder_.met(number), decoder_.met(number, FeatureType::Float) || decoder_.met(number, FeatureType::Int64),
          decoder_.met(number, FeatureType::Binary)};
}

/// The commonest test, of a feature's one number, is spared the general way.
[[gnu::always_inline]] inline bool Matcher::passes(const FilterNode& test, const Binding& binding) {
  if (test.measure == Measure::Value && !test.computed) {
    if (const auto* entry = decoder_.find(binding.numberOfKey[test.key]); entry != nullptr && !entry->isList) {
      const Feature& feature = entry->features[0];
      if (const auto only = feature.onlyInt()) return numberMeets<long double>(test, *only);
      if (feature.type == FeatureType::Float && feature.run.size() == sizeof(float))
        return numberMeets(test, load<float>(feature.run.data()));
    }
  }
  return passesInGeneral(test, binding);
}

bool Matcher::holds(const FilterNode& node, const Binding& binding) {
  if (node.kind == FilterNode::Kind::Test) return passes(node, binding);
  if (node.kind == FilterNode::Kind::Not) return !holds(node.parts[0], binding);
  const bool decisive = node.kind == FilterNode::Kind::Any;
  for (const FilterNode& part : node.parts) {
    if ((part.kind == FilterNode::Kind::Test ? passes(part, binding) : holds(part, binding)) == decisive)
      return decisive;
  }
  return !decisive;
}

bool Matcher::passesInGeneral(const FilterNode& test, const Binding& binding) {
  if (test.computed) return columnMeets(test, binding.columns[test.key]);

  const std::uint32_t number = binding.numberOfKey[test.key];
  const KeyDecoder::Entry* const entry = decoder_.find(number);
  const auto length = lengthOf(entry);
  if (!length || test.measure == Measure::Missing) return !length && test.measure == Measure::Missing;
  if (test.measure == Measure::Empty && entry->isList) return length == 0;
  if (test.measure == Measure::Length) {
    return std::ranges::all_of(test.conditions, [&](const Condition& each) {
      if (!each.lengthOf) return meetsLiterals<long double>(each.relation, *length, each.numbers);
      const auto other = lengthOf(decoder_.find(binding.numberOfKey[*each.lengthOf]));
      return other && isRelated(each.relation, *length, *other);
    });
  }
  return std::ranges::any_of(entry->features, [&](const Feature& feature) {
    return measuresForm(test.measure) ? anyFormMeets(test, forms_[number], feature) : featureMeets(test, feature);
  });
}

bool Matcher::columnMeets(const FilterNode& test, const ComputedColumn* column) const {
  const ColumnValue value = column != nullptr ? column->valueOf(dataset_, facts_) : ColumnValue();
  if (test.measure == Measure::Missing) return std::holds_alternative<std::monostate>(value);
  if (const auto* whole = std::get_if<std::int64_t>(&value)) return numberMeets<long double>(test, *whole);
  if (const auto* real = std::get_if<float>(&value)) return numberMeets(test, *real);
  const auto* text = std::get_if<Bytes>(&value);
  return text != nullptr && stringMeets(test, *text);
}

bool Matcher::anyFormMeets(const FilterNode& test, std::optional<FormReader>& forms, const Feature& feature) {
  if (feature.emptiness() != Emptiness::NotEmpty) return false;
  const Example& example = decoder_.whole();
  if (!forms) forms.emplace(readings_, example, feature);
  const auto meets = [&](Bytes value) { return formMeets(test, forms->classify(example, feature, value).form); };
  bool met = feature.type != FeatureType::Binary && meets({});
  feature.forEachString([&](Bytes value) { met = met || (!value.empty() && meets(value)); });
  return met;
}

}  // namespace rs
