// The values of keys, of their measures, and of computed columns.
#include <cmath>

#include "core/media/codecs/decode.h"
#include "core/query/expression_tree.h"
#include "core/query/interpreter.h"

namespace rs {
namespace {

Scalar countAsScalar(std::uint64_t count) {
  return static_cast<std::int64_t>(count);
}

}  // namespace

Values Interpreter::columnValues(const BoundColumn& bound) {
  if (bound.column == nullptr) return {Scalar()};
  if (bound.column->valuesIn) return bound.column->valuesIn(decoder_.whole());
  if (bound.binding == nullptr) return {bound.column->valueOf(dataset_, facts_)};
  if (!defined_.contains(bound.binding)) {
    const bool faultedBefore = std::exchange(faulted_, false);
    Values values = ofRecord(*bound.binding->root, *bound.binding);
    defined_[bound.binding] = {std::move(values), std::exchange(faulted_, faultedBefore)};
  }
  const auto& [values, faulted] = defined_[bound.binding];
  faulted_ = faulted_ || faulted;
  return values;
}

Values Interpreter::keyValues(const ExpressionNode& node, const Binding& binding) {
  if (node.computed) {
    Values values = columnValues(binding.columns[node.key]);
    return node.measure == Measure::Missing ? Values{!std::ranges::all_of(values, hasValue)} : values;
  }
  const std::uint32_t number = binding.numberOfKey[node.key];
  const KeyDecoder::Entry* const entry = decoder_.find(number);
  if (node.measure == Measure::Missing) return {entry == nullptr};
  if (entry == nullptr) return {node.measure == Measure::Empty ? Scalar(false) : Scalar()};
  if (node.measure == Measure::Length)
    return {countAsScalar(entry->isList ? entry->features.size() : entry->features[0].count)};
  if (node.measure == Measure::Empty && entry->isList) return {entry->features.empty()};
  if (node.measure == Measure::Value && !entry->isList && entry->features[0].type == FeatureType::None)
    return {Scalar()};
  Values values;
  for (const Feature& feature : entry->features) addMeasured(values, node, keys_[number], feature);
  return values;
}

void Interpreter::addMeasured(Values& values, const ExpressionNode& node, KeyState& state, const Feature& feature) {
  switch (node.measure) {
    case Measure::Value:
      feature.forEachInt([&](std::int64_t value, Bytes) { values.emplace_back(value); });
      feature.forEachFloat([&](float value, Bytes) { values.emplace_back(value); });
      if (feature.type != FeatureType::Binary) break;
      if (addArrays(values, node, feature)) {
        state.heldArray = true;
      } else {
        feature.forEachString([&](Bytes value) { values.emplace_back(value); });
      }
      break;
    case Measure::Size:
      if (feature.type != FeatureType::Binary && feature.count > 0)
        values.push_back(countAsScalar(storedSize(feature)));
      feature.forEachString([&](Bytes value) { values.push_back(countAsScalar(value.size())); });
      break;
    case Measure::NotFinite:
      feature.forEachFloat([&](float value, Bytes) { values.emplace_back(!std::isfinite(value)); });
      if (feature.type != FeatureType::Float) values.emplace_back(false);
      break;
    case Measure::Text:
      if (feature.type == FeatureType::Int64 && readings_.vocabulary())
        values.emplace_back(Bytes(texts_.emplace_back(readings_.vocabulary()->text(feature.ints()))));
      feature.forEachString([&](Bytes value) { values.emplace_back(value); });
      break;
    case Measure::StepLength: values.push_back(countAsScalar(feature.count)); break;
    case Measure::Type: values.emplace_back(typeName(feature.type)); break;
    case Measure::Empty: values.emplace_back(feature.emptiness() != Emptiness::NotEmpty); break;
    default: addForms(values, node, state, feature);
  }
}

/// Where numbers are wanted, any bytes that read as numbers give them. Otherwise only a small serialized tensor does.
bool Interpreter::addArrays(Values& values, const ExpressionNode& node, const Feature& feature) {
  constexpr std::size_t kSmallTensor = 256;
  constexpr std::size_t kMaxArrayValues = 1 << 22;
  if (node.wanted == ValueType::Text || feature.count == 0) return false;
  const bool wantsNumbers = node.wanted == ValueType::Number;
  // A serialized tensor starts with the tag of its dtype.
  if (!wantsNumbers && (!feature.stringAt(0).starts_with('\x08') || feature.stringAt(0).size() > kSmallTensor))
    return false;
  Values found;
  bool readable = true;
  feature.forEachString([&](Bytes stored) {
    const Feature one = onlyString(feature, stored);
    const Reading reading = readable ? readings_.read(decoder_.whole(), one) : Reading();
    readable = reading.dtype && reading.dtype != DType::String && (wantsNumbers || reading.kind == Kind::Tensor);
    if (!readable) return;
    const bool fits = arraySink_ || found.size() + elementCount(reading.shape).value_or(0) <= kMaxArrayValues;
    const auto decoded = fits ? decode(one, 0, reading) : fail("too many values");
    if (!decoded || !decoded->complaint.empty()) {
      faulted_ = true;
      found.emplace_back();
      return;
    }
    for (std::size_t index = 0; index < decoded->array.size(); ++index)
      arraySink_ ? arraySink_(elementOf(decoded->array, index)) : found.push_back(elementOf(decoded->array, index));
  });
  if (readable) values.insert(values.end(), found.begin(), found.end());
  return readable;
}

void Interpreter::addForms(Values& values, const ExpressionNode& node, KeyState& state, const Feature& feature) {
  if (feature.emptiness() != Emptiness::NotEmpty) return;
  const Example& example = decoder_.whole();
  if (!state.forms) state.forms.emplace(readings_, example, feature);
  const auto add = [&](Bytes value) {
    const ValueForm& form = state.forms->classify(example, feature, value).form;
    const Encoding& encoding = form.encoding;
    Scalar& measured = values.emplace_back();
    if (node.measure == Measure::Format) measured = kindName(encoding.kind);
    if (!encoding.dtype) return;
    if (node.measure == Measure::ElementType) measured = dtypeName(*encoding.dtype);
    if (node.measure == Measure::Dimensions) measured = Bytes(texts_.emplace_back(shapeText(form.shape)));
    if (node.measure == Measure::Channels && encoding.channels != 0) measured = countAsScalar(encoding.channels);
  };
  if (feature.type != FeatureType::Binary) add({});
  feature.forEachString([&](Bytes value) {
    if (!value.empty()) add(value);
  });
}

}  // namespace rs
