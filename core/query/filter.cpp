#include "core/query/filter.h"

#include <algorithm>
#include <cmath>

#include <absl/strings/str_replace.h>
#include <re2/re2.h>

#include "core/base/text.h"
#include "core/query/filter_tokens.h"
#include "core/query/filter_tree.h"

namespace rs {
namespace {

/// The first error is kept, and parsing then runs quickly to the end.
class FilterParser {
 public:
  explicit FilterParser(std::vector<FilterToken> tokens) : tokens_(std::move(tokens)) {}

  FilterResult<FilterNode> whole() {
    FilterNode root = joined(FilterNode::Kind::Any);
    if (next().kind != Token::End) reject(next().is(")") ? "this closes nothing" : "expected `and`, `or` or the end");
    if (error_) return tl::unexpected(*error_);
    return root;
  }

  std::vector<std::string> keys;
  std::vector<std::string> columns;

 private:
  using Token = FilterToken::Kind;

  [[nodiscard]] const FilterToken& next(std::size_t ahead = 0) const {
    return tokens_[std::min(at_ + ahead, tokens_.size() - 1)];
  }

  bool take(std::string_view word, std::string_view otherSpelling = "") {
    const bool found = next().is(word) || next().is(otherSpelling);
    at_ += found ? 1 : 0;
    return found;
  }

  void expect(std::string_view sign) {
    if (!take(sign)) reject(fmt::format("expected `{}`", sign));
  }

  void reject(std::string message) { reject(std::move(message), next()); }
  void reject(std::string message, const FilterToken& place, std::string replacement = {}) {
    if (!error_) error_ = FilterError{std::move(message), place.begin, place.end, std::move(replacement)};
    at_ = tokens_.size();
  }

  FilterNode joined(FilterNode::Kind kind) {
    const bool any = kind == FilterNode::Kind::Any;
    FilterNode node{.kind = kind};
    do {
      node.parts.push_back(any ? joined(FilterNode::Kind::All) : single());
    } while (any ? take("or", "||") : take("and", "&&"));
    return node.parts.size() == 1 ? std::move(node.parts[0]) : std::move(node);
  }

  FilterNode single() {
    if (++depth_ > Filter::kDeepest) reject(fmt::format("the filter is nested more than {} deep", Filter::kDeepest));
    FilterNode node;
    if (take("not", "!")) {
      node.kind = FilterNode::Kind::Not;
      node.parts.push_back(single());
    } else if (take("(")) {
      node = joined(FilterNode::Kind::Any);
      expect(")");
    } else {
      node = test();
    }
    --depth_;
    return node;
  }

  FilterNode test() {
    FilterNode node;
    const bool valueFirst = next().kind == Token::Number || next().kind == Token::String;
    if (valueFirst) node.conditions.push_back(leadingCondition());
    subject(node);
    const FilterToken& afterSubject = next();
    if (measuresTruth(node.measure)) {
      if (valueFirst || comparison()) reject("this function is true or false by itself", afterSubject);
      return node;
    }
    if (auto condition = trailingCondition(node.measure)) {
      node.conditions.push_back(std::move(*condition));
    } else if (!valueFirst) {
      reject("expected ==, !=, <, <=, >, >=, `in`, `contains` or `matches`");
    }
    for (Condition& condition : node.conditions) fitToMeasure(condition, node.measure);
    return node;
  }

  void subject(FilterNode& node) {
    const bool call = next().kind == Token::Word && next(1).is("(");
    if (call) {
      const auto measure = measureNamed(next());
      if (!measure) {
        const std::vector<std::string> functions(kMeasureNames.begin() + 1, kMeasureNames.end());
        return reject(
            fmt::format("there is no function {}; there are {}", quoteName(next().text), fmt::join(functions, ", ")),
            next(), nearestName(next().text, functions).value_or(""));
      }
      node.measure = *measure;
      at_ += 2;
    }
    const FilterToken& key = next();
    const bool isKey = key.kind == Token::QuotedKey || (key.kind == Token::Word && !isFilterKeyword(key.text)) ||
                       (call && (key.kind == Token::String || key.kind == Token::Number));
    node.computed = key.kind == Token::Column;
    if (!isKey && !node.computed) return reject("expected a feature's key");
    if (node.computed && call && node.measure != Measure::Missing)
      return reject("a computed column can only be compared, or tested with missing()");
    std::vector<std::string>& names = node.computed ? columns : keys;
    node.key = std::ranges::find(names, key.text) - names.begin();
    if (node.key == names.size()) names.push_back(key.text);
    node.begin = key.begin;
    node.end = key.end;
    ++at_;
    if (call) expect(")");
  }

  std::optional<Relation> comparison() {
    if (take("==", "=")) return Relation::In;
    if (take("!=")) return Relation::NotIn;
    if (take("<")) return Relation::Less;
    if (take("<=")) return Relation::LessOrEqual;
    if (take(">")) return Relation::Greater;
    if (take(">=")) return Relation::GreaterOrEqual;
    return std::nullopt;
  }

  /// The `1 <=` of `1 <= x < 2`.
  Condition leadingCondition() {
    const FilterToken& first = next();
    Condition condition;
    value(condition);
    const auto relation = comparison();
    if (!relation || next().kind == Token::Number || next().kind == Token::String)
      reject("expected a feature's key; write one such as this in backticks", first);
    using enum Relation;
    constexpr std::array kMirrored{In, NotIn, Greater, GreaterOrEqual, Less, LessOrEqual};
    condition.relation = kMirrored.at(static_cast<std::size_t>(relation.value_or(In)));
    return condition;
  }

  std::optional<Condition> trailingCondition(Measure measure) {
    Condition condition;
    if (const auto relation = comparison()) {
      condition.relation = *relation;
      if (next().is("len") && next(1).is("(") && measure == Measure::Length) {
        FilterNode other;
        subject(other);
        condition.lengthOf = other.key;
        condition.begin = other.begin;
        condition.end = other.end;
      } else {
        value(condition);
      }
    } else if (next().is("in") || (next().is("not") && next(1).is("in"))) {
      condition.relation = take("not") ? Relation::NotIn : Relation::In;
      take("in");
      values(condition);
    } else if (next().is("contains") || next().is("matches")) {
      condition.relation = take("contains") ? Relation::Contains : Relation::Matches;
      take("matches");
      if (next().kind != Token::String) reject("expected a string in quotes");
      if (condition.relation == Relation::Matches) compile(condition);
      value(condition);
    } else {
      return std::nullopt;
    }
    return condition;
  }

  void compile(Condition& condition) {
    condition.pattern = std::make_shared<RE2>(next().text, RE2::Quiet);
    if (!condition.pattern->ok()) reject("this is no regular expression: " + condition.pattern->error());
  }

  void values(Condition& condition) {
    const bool round = take("(");
    if (!round) expect("[");
    do {
      value(condition);
    } while (take(",") && !next().is("]") && !next().is(")"));
    expect(round ? ")" : "]");
  }

  void value(Condition& condition) {
    const FilterToken& token = next();
    if (token.kind == Token::String) {
      condition.strings.push_back(token.text);
    } else if (token.kind == Token::Number && !std::isnan(token.number)) {
      condition.numbers.push_back(token.number);
    } else if (token.is("true") || token.is("false")) {
      condition.numbers.push_back(token.is("true") ? 1 : 0);
    } else if (token.is("inf") || token.is("infinity")) {
      condition.numbers.push_back(HUGE_VALL);
    } else if (token.is("nan")) {
      return reject("nothing equals NaN; use nonfinite(KEY)");
    } else if (token.kind == Token::Word && !isFilterKeyword(token.text)) {
      return reject(fmt::format("expected a number or a string; for the text, write {}", filterString(token.text)),
                    token, filterString(token.text));
    } else {
      return reject("expected a number or a string in quotes");
    }
    if (!condition.numbers.empty() && !condition.strings.empty())
      return reject("a list has numbers or strings, not both");
    lastValue_ = at_++;
  }

  void fitToMeasure(Condition& condition, Measure measure) {
    const std::string_view name = kMeasureNames.at(static_cast<std::size_t>(measure));
    if (measuresNumber(measure) && !condition.strings.empty())
      reject(fmt::format("{}() gives a number", name), tokens_[lastValue_]);
    if (measuresWord(measure) && condition.strings.empty())
      reject(fmt::format("{}() gives a string", name), tokens_[lastValue_]);
    if (measure != Measure::Dimensions) return;
    for (std::string& shape : condition.strings)
      shape = absl::StrReplaceAll(shape, {{"x", "×"}, {",", "×"}, {" ", ""}, {"[", ""}, {"]", ""}});
  }

  std::vector<FilterToken> tokens_;
  std::size_t at_ = 0;
  std::size_t lastValue_ = 0;
  std::size_t depth_ = 0;
  std::optional<FilterError> error_;
};

std::size_t lettersIn(std::string_view text) {
  return std::ranges::count_if(printable(text), [](char byte) { return (byte & 0xC0) != 0x80; });
}

}  // namespace

Error FilterError::pointingInto(std::string_view text) const {
  if (begin == 0 && end == 0) return {message};
  const std::size_t width = std::max<std::size_t>(1, lettersIn(text.substr(begin, end - begin)));
  return {fmt::format("{}\n  {}\n  {}{}", message, printable(text), std::string(lettersIn(text.substr(0, begin)), ' '),
                      std::string(width, '^'))};
}

FilterResult<Filter> Filter::parse(std::string_view text) {
  auto tokens = filterTokens(text);
  if (!tokens) return tl::unexpected(tokens.error());
  if (tokens->size() == 1) return tl::unexpected(FilterError{"the filter is empty"});
  FilterParser parser(std::move(*tokens));
  return parser.whole().map([&](FilterNode root) {
    Filter filter;
    filter.text_ = text;
    filter.keys_ = std::move(parser.keys);
    filter.columns_ = std::move(parser.columns);
    filter.root_ = std::make_shared<const FilterNode>(std::move(root));
    return filter;
  });
}

bool Filter::needsReadings() const {
  bool needs = false;
  root_->forEachTest([&](const FilterNode& test) { needs = needs || measuresForm(test.measure); });
  return needs;
}

}  // namespace rs
