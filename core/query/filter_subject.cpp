#include "core/query/filter_subject.h"

#include <algorithm>

namespace rs {
namespace {

/// Turns places among `from` into places among `into`, which gains the names that it lacks.
std::size_t moveName(std::size_t place, const std::vector<std::string>& from, std::vector<std::string>& into) {
  const std::size_t moved = std::ranges::find(into, from[place]) - into.begin();
  if (moved == into.size()) into.push_back(from[place]);
  return moved;
}

void moveNames(ExpressionNode& node, const Filter& from, std::vector<std::string>& keys,
               std::vector<std::string>& columns) {
  for (ExpressionNode& part : node.parts) moveNames(part, from, keys, columns);
  if (!node.namesKey()) return;
  node.key = node.computed ? moveName(node.key, from.columns(), columns) : moveName(node.key, from.keys(), keys);
}

}  // namespace

Filter FilterSubject::compared(Relation relation, std::string_view format, const std::vector<Literal>& values) const {
  Condition condition{relation};
  std::vector<std::string> texts;
  for (const Literal& value : values) {
    texts.push_back(value.text);
    value.string ? condition.strings.push_back(*value.string) : condition.numbers.push_back(value.number);
  }
  return test({condition}, fmt::format(fmt::runtime(format), fmt::join(texts, ", ")));
}

Filter FilterSubject::test(std::vector<Condition> conditions, const std::string& conditionText) const {
  Filter filter;
  filter.text_ = (measure_ == Measure::Value ? filterKey(key_)
                                             : filterCall(kMeasureNames.at(static_cast<std::size_t>(measure_)), key_)) +
                 conditionText;
  filter.keys_ = {key_};
  filter.root_ =
      std::make_shared<const ExpressionNode>(ExpressionNode{.measure = measure_, .conditions = std::move(conditions)});
  return filter;
}

Filter Filter::joined(std::span<const Filter> parts, bool any) {
  if (parts.size() == 1) return parts[0];
  Filter filter;
  ExpressionNode root{.kind = any ? ExpressionNode::Kind::Any : ExpressionNode::Kind::All};
  for (const Filter& part : parts) {
    if (!root.parts.empty()) filter.text_ += any ? " or " : " and ";
    filter.text_ += !any && part.root().kind == ExpressionNode::Kind::Any ? "(" + part.text_ + ")" : part.text_;
    moveNames(root.parts.emplace_back(part.root()), part, filter.keys_, filter.columns_);
  }
  filter.root_ = std::make_shared<const ExpressionNode>(std::move(root));
  return filter;
}

}  // namespace rs
