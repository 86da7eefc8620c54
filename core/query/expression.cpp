#include "core/query/expression.h"

#include "core/base/text.h"
#include "core/query/expression_tree.h"

namespace rs {
namespace {

std::size_t lettersIn(std::string_view text) {
  return std::ranges::count_if(printable(text), [](char byte) { return (byte & 0xC0) != 0x80; });
}

}  // namespace

Error ExpressionError::pointingInto(std::string_view text) const {
  if (begin == 0 && end == 0) return {message};
  const std::size_t width = std::max<std::size_t>(1, lettersIn(text.substr(begin, end - begin)));
  return {fmt::format("{}\n  {}\n  {}{}", message, printable(text), std::string(lettersIn(text.substr(0, begin)), ' '),
                      std::string(width, '^'))};
}

Expression Expression::ofKey(Bytes key) {
  Expression expression;
  expression.text_ = filterKey(key);
  expression.keys_ = {std::string(key)};
  expression.root_ = std::make_shared<const ExpressionNode>(ExpressionNode{.kind = ExpressionNode::Kind::Key});
  return expression;
}

bool Expression::isKey() const {
  return root_->kind == ExpressionNode::Kind::Key && root_->measure == Measure::Value && !root_->computed;
}

bool Expression::isTest() const {
  return root_->isTest();
}

bool Expression::needsReadings() const {
  bool needs = false;
  root_->forEachKey([&](const ExpressionNode& node) {
    needs = needs || measuresForm(node.measure) || node.measure == Measure::Text;
  });
  return needs;
}

}  // namespace rs
