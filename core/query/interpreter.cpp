// Binding, and whether a test holds for a record as a whole.
#include "core/query/interpreter.h"

#include "core/query/conditions.h"

namespace rs {

Interpreter::Interpreter(std::span<const Expression> expressions, const Dataset& dataset, const Readings& readings,
                         const ComputedColumns& columns)
    : dataset_(dataset), readings_(readings) {
  for (const Expression& expression : expressions) bindings_.push_back(bind(expression, columns));
}

Interpreter::Binding Interpreter::bind(const Expression& expression, std::span<const ComputedColumn> columns) {
  needsWhole_ = needsWhole_ || expression.needsReadings();
  Binding binding{&expression.root()};
  for (const std::string& key : expression.keys()) {
    if (binding.numberOfKey.emplace_back(decoder_.choose(key)) == keys_.size()) keys_.emplace_back();
  }
  for (const std::string& name : expression.columns()) {
    const auto found = std::ranges::find(columns, name, &ComputedColumn::name);
    BoundColumn& bound = binding.columns.emplace_back();
    if (found == columns.end()) continue;
    bound.column = &*found;
    if (!found->definition) continue;
    if (!definitions_.contains(bound.column))
      definitions_[bound.column] = bind(*found->definition, {columns.begin(), found});
    bound.binding = &definitions_[bound.column];
  }
  return binding;
}

void Interpreter::moveTo(const Record& record) {
  facts_ = RecordFacts::of(record);
  decoder_.moveTo(record.damage == nullptr ? record.payload : Bytes());
  if (needsWhole_) decoder_.whole();
  if (!texts_.empty()) texts_.clear();
  if (!defined_.empty()) defined_.clear();
}

bool Interpreter::matches(std::size_t expression) {
  const Binding& binding = bindings_[expression];
  faulted_ = lacked_ = false;
  if (!holds(*binding.root, binding)) return false;
  return binding.numberOfKey.empty() || decoder_.whole().kind() != PayloadKind::Other;
}

Values Interpreter::valuesOf(std::size_t expression) {
  faulted_ = false;
  Values values = ofRecord(*bindings_[expression].root, bindings_[expression]);
  lacked_ = faulted_ && !std::ranges::all_of(values, hasValue);
  return values;
}

Values Interpreter::ofRecord(const ExpressionNode& node, const Binding& binding) {
  if (!node.isTest()) return evaluate(node, binding);
  const bool lackedBefore = std::exchange(lacked_, false);
  const bool doubtedBefore = std::exchange(doubted_, false);
  const bool truth = holds(node, binding);
  const bool isKnown = truth ? !doubted_ : !lacked_;
  lacked_ = lackedBefore;
  doubted_ = doubtedBefore;
  return {isKnown ? truth : Scalar()};
}

ValuePlace Interpreter::placeOfMatch(std::size_t expression) {
  ValuePlace place;
  const Binding& binding = bindings_[expression];
  binding.root->forEachKey([&](const ExpressionNode& test) {
    const bool ofWhole =
        test.measure == Measure::Length || test.measure == Measure::Missing || test.measure == Measure::Empty;
    if (!place.empty() || test.computed || ofWhole || !test.isTest()) return;
    const std::uint32_t number = binding.numberOfKey[test.key];
    const KeyDecoder::Entry* const entry = decoder_.find(number);
    if (entry == nullptr) return;
    const auto meets = [&](const Feature& feature) {
      Values values;
      addMeasured(values, test, keys_[number], feature);
      return std::ranges::any_of(values, [&](const Scalar& value) { return scalarMeets(test, value) == Scalar(true); });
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

void Interpreter::readKeys() {
  arraySink_ = [](const Scalar&) {};
  bindings_[0].root->forEachKey([this](const ExpressionNode& node) { keyValues(node, bindings_[0]); });
  arraySink_ = nullptr;
}

KeyUsage Interpreter::usageOf(std::size_t key) const {
  const std::uint32_t number = bindings_[0].numberOfKey[key];
  const bool numbers = decoder_.met(number, FeatureType::Float) || decoder_.met(number, FeatureType::Int64);
  return {decoder_.met(number), numbers || keys_[number].heldArray, decoder_.met(number, FeatureType::Binary)};
}

/// The commonest test, of a feature's one number, is spared the general way.
[[gnu::always_inline]] inline bool Interpreter::passes(const ExpressionNode& test, const Binding& binding) {
  if (test.measure == Measure::Value && !test.computed && test.parts.empty()) {
    const auto* entry = decoder_.find(binding.numberOfKey[test.key]);
    if (entry != nullptr && !entry->isList) {
      const Feature& feature = entry->features[0];
      if (const auto only = feature.onlyInt()) return numberMeets<long double>(test, *only);
      if (feature.type == FeatureType::Float && feature.run.size() == sizeof(float))
        return numberMeets(test, load<float>(feature.run.data()));
    }
  }
  return passesInGeneral(test, binding);
}

bool Interpreter::holds(const ExpressionNode& node, const Binding& binding) {
  using enum ExpressionNode::Kind;
  if (node.kind == Test) return passes(node, binding);
  if (node.kind == Not) {
    const bool lackedBefore = std::exchange(lacked_, false);
    const bool truth = !holds(node.parts[0], binding);
    doubted_ = doubted_ || (truth && lacked_);
    lacked_ = lacked_ || lackedBefore;
    return truth;
  }
  if (node.kind != Any && node.kind != All) return anyIsTrue(evaluate(node, binding));
  const bool decisive = node.kind == Any;
  for (const ExpressionNode& part : node.parts) {
    if ((part.kind == Test ? passes(part, binding) : holds(part, binding)) == decisive) return decisive;
  }
  return !decisive;
}

bool Interpreter::passesInGeneral(const ExpressionNode& test, const Binding& binding) {
  const bool ofStored = test.measure == Measure::Value && !test.computed && test.parts.empty();
  const auto* entry = ofStored ? decoder_.find(binding.numberOfKey[test.key]) : nullptr;
  const auto holdsNumbers = [](const Feature& each) {
    return each.type == FeatureType::Float || each.type == FeatureType::Int64;
  };
  if (entry == nullptr || !std::ranges::all_of(entry->features, holdsNumbers))
    return anyIsTrue(evaluateTest(test, binding));
  // A list may have millions of numbers, which need no copy.
  bool met = false;
  for (const Feature& feature : entry->features) {
    feature.forEachInt([&](std::int64_t value, Bytes) { met = met || numberMeets<long double>(test, value); });
    feature.forEachFloat([&](float value, Bytes) { met = met || numberMeets(test, value); });
  }
  return met;
}

bool Interpreter::anyIsTrue(const Values& truths) {
  if (std::ranges::find(truths, Scalar(true)) != truths.end()) return true;
  lacked_ = lacked_ || !std::ranges::all_of(truths, hasValue);
  return false;
}

}  // namespace rs
