#include "core/query/matcher.h"

#include <algorithm>
#include <cmath>

#include <re2/re2.h>

#include "core/example/small_entry.h"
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

[[gnu::always_inline]] inline std::size_t hintOf(Bytes key) {
  return key.size() * 8 + unsignedData(key)[0] * std::size_t{2} + *(unsignedData(key) + key.size() - 1);
}

constexpr std::size_t kMaxSkimmedKeyLength = 127;

/// Moves past a map entry of any size, and gives its key. Empty unless that is short and comes first.
[[gnu::always_inline]] inline Bytes stepOverEntry(const char*& at, const char* end) {
  Bytes rest(at, end);
  Bytes entry;
  Bytes key;
  if (!takeSized(rest, 1, entry) || !takeSized(entry, 1, key) || key.size() > kMaxSkimmedKeyLength) return {};
  at = rest.data();
  return key;
}

}  // namespace

Matcher::Matcher(std::span<const Filter> filters, const Dataset& dataset, const Readings& readings,
                 const ComputedColumns& columns)
    : filters_(filters), dataset_(dataset), readings_(readings) {
  for (const Filter& filter : filters) {
    canSkim_ = canSkim_ && !filter.needsReadings();
    Binding& binding = bindings_.emplace_back();
    for (const std::string& name : filter.columns()) binding.columns.push_back(findColumn(columns, name));
    for (const std::string& key : filter.keys()) {
      binding.slotOfKey.push_back(keys_.add(key));
      canSkim_ = canSkim_ && !key.empty();
      if (canSkim_ && key.size() <= kMaxSkimmedKeyLength) hinted_.at(hintOf(key)) = 1;
    }
  }
  slots_.resize(keys_.size());
}

void Matcher::moveTo(const Record& record) {
  facts_ = RecordFacts::of(record);
  payload_ = record.payload;
  parsed_ = false;
  ++epoch_;
  if (slots_.empty()) return;
  if (!canSkim_ || !skim(record.payload)) parseWhole();
}

void Matcher::fill(Slot& slot, std::span<const Feature> features, bool isList) const {
  slot.features = features;
  slot.isList = isList;
  slot.epoch = epoch_;
  slot.types |= 1;
  for (const Feature& feature : features) slot.types |= 1U << static_cast<unsigned>(feature.type);
}

/// A filter's hottest loop. On its own, it compiles with one taken branch.
[[gnu::noinline]] Matcher::Walk Matcher::passSmallEntries(Walk walk, const char* stop, const char* end) const {
  do {
    *walk.nextLikely = walk.at;
    const char* const after = small_entry::endOf(walk.at);
    const Bytes key = small_entry::keyOf(walk.at);
    if (!small_entry::startsAt(walk.at) || key.end() >= after || after > end) [[unlikely]]
      break;
    walk = {after, walk.nextLikely + hinted_[hintOf(key)]};
  } while (walk.at < stop);
  return walk;
}

/// Parses only the wanted features. False unless the record is laid out as every TensorFlow writer does it.
bool Matcher::skim(Bytes entries) {
  static_assert(kMaxSkimmedKeyLength * 8 + std::size_t{3} * UINT8_MAX < std::tuple_size_v<decltype(hinted_)>,
                "the largest hint");
  if (!enterOnlyField(entries, 1)) return false;
  const char* const end = entries.end();
  Walk walk{entries.data()};
  constexpr std::ptrdiff_t kMinEntrySize = 5;
  while (end - walk.at >= kMinEntrySize) {
    // Keys come in no set order, so a branch on each would be mispredicted; likely ones are gathered without one.
    std::array<const char*, 256> likely;
    walk.nextLikely = likely.data();
    const char* const stop =
        walk.at + std::min<std::ptrdiff_t>(end - walk.at - kMinEntrySize + 1, likely.size() * kMinEntrySize);
    while (walk.at < stop) {
      walk = passSmallEntries(walk, stop, end);
      if (walk.at >= stop) break;
      *walk.nextLikely = walk.at;
      const Bytes key = stepOverEntry(walk.at, end);
      if (key.empty()) return false;
      walk.nextLikely += hinted_[hintOf(key)];
    }
    for (const char* const entry : std::span(likely.data(), walk.nextLikely)) {
      const char* after = entry;
      const std::uint32_t number =
          keys_.find(small_entry::startsAt(entry) ? small_entry::keyOf(entry) : stepOverEntry(after, end));
      if (number == KeyTable::kNoKey) continue;
      Slot& slot = slots_[number];
      if (takeEntry(entry, end, slot.skimmed) == nullptr) return false;
      fill(slot, {&slot.skimmed, 1}, false);
    }
  }
  return walk.at == end;
}

void Matcher::parseWhole() {
  parsed_ = true;
  ++epoch_;
  example_.parse(payload_);
  for (const FeatureList& list : example_.featureLists()) {
    if (const auto number = keys_.find(list.key); number != KeyTable::kNoKey) fill(slots_[number], list.steps, true);
  }
  for (const Feature& feature : example_.features()) {
    if (const auto number = keys_.find(feature.key); number != KeyTable::kNoKey)
      fill(slots_[number], {&feature, 1}, false);
  }
}

bool Matcher::matches(std::size_t filter) {
  if (!holds(filters_[filter].root(), bindings_[filter])) return false;
  if (bindings_[filter].slotOfKey.empty()) return true;
  // Skimming does not see a fault in the other features.
  if (!parsed_) parseWhole();
  return example_.kind() != PayloadKind::Other;
}

KeyUsage Matcher::usageOf(Bytes key) const {
  const unsigned types = slots_[keys_.find(key)].types;
  const auto met = [types](FeatureType type) { return (types >> static_cast<unsigned>(type) & 1U) != 0; };
  return {types != 0, met(FeatureType::Float) || met(FeatureType::Int64), met(FeatureType::Binary)};
}

[[gnu::always_inline]] inline std::optional<std::uint64_t> Matcher::lengthOf(const Slot& slot) const {
  if (slot.epoch != epoch_) return std::nullopt;
  return slot.isList ? slot.features.size() : slot.features[0].count;
}

/// The commonest test, of a feature's one number, is spared the general way.
[[gnu::always_inline]] inline bool Matcher::passes(const FilterNode& test, const Binding& binding) {
  if (test.measure == Measure::Value && !test.computed) {
    if (const Slot& slot = slots_[binding.slotOfKey[test.key]]; slot.epoch == epoch_ && !slot.isList) {
      const Feature& feature = slot.features[0];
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

  Slot& slot = slots_[binding.slotOfKey[test.key]];
  const auto length = lengthOf(slot);
  if (!length || test.measure == Measure::Missing) return !length && test.measure == Measure::Missing;
  if (test.measure == Measure::Empty && slot.isList) return length == 0;
  if (test.measure == Measure::Length) {
    return std::ranges::all_of(test.conditions, [&](const Condition& each) {
      if (!each.lengthOf) return meetsLiterals<long double>(each.relation, *length, each.numbers);
      const auto other = lengthOf(slots_[binding.slotOfKey[*each.lengthOf]]);
      return other && isRelated(each.relation, *length, *other);
    });
  }
  return std::ranges::any_of(slot.features, [&](const Feature& feature) {
    return measuresForm(test.measure) ? anyFormMeets(test, slot, feature) : featureMeets(test, feature);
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

bool Matcher::anyFormMeets(const FilterNode& test, Slot& slot, const Feature& feature) {
  if (feature.emptiness() != Emptiness::NotEmpty) return false;
  if (!slot.forms) slot.forms.emplace(readings_, example_, feature);
  const auto meets = [&](Bytes value) { return formMeets(test, slot.forms->classify(example_, feature, value).form); };
  bool met = feature.type != FeatureType::Binary && meets({});
  feature.forEachString([&](Bytes value) { met = met || (!value.empty() && meets(value)); });
  return met;
}

}  // namespace rs
