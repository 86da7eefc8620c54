// From the text of an expression to its tree, with the types that can be told with no data.
#include <algorithm>
#include <cmath>

#include <absl/strings/str_replace.h>
#include <re2/re2.h>

#include "core/base/text.h"
#include "core/query/expression.h"
#include "core/query/expression_tokens.h"
#include "core/query/expression_tree.h"

namespace rs {
namespace {

/// The first error is kept, and parsing then runs quickly to the end.
class ExpressionParser {
 public:
  using Node = ExpressionNode;

  explicit ExpressionParser(std::vector<ExpressionToken> tokens) : tokens_(std::move(tokens)) {}

  ExpressionResult<Node> whole(bool asTest, bool asNumber) {
    Node root = joined(Node::Kind::Any);
    if (asTest && !next().is(")")) requireTest(root);
    if (asNumber) require(root, ValueType::Number);
    if (next().kind != Token::End)
      reject(next().is(")")  ? "this closes nothing"
             : root.isTest() ? "expected `and`, `or` or the end"
                             : "expected the end");
    if (error_) return tl::unexpected(*error_);
    return root;
  }

  std::vector<std::string> keys;
  std::vector<std::string> columns;

 private:
  using Token = ExpressionToken::Kind;

  [[nodiscard]] const ExpressionToken& next(std::size_t ahead = 0) const {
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

  /// `place` is a token or a node.
  void reject(std::string message, const auto& place, std::string replacement = {}) {
    if (!error_) error_ = ExpressionError{std::move(message), place.begin, place.end, std::move(replacement)};
    at_ = tokens_.size();
  }

  /// One that runs from `begin` to the token that was taken last.
  [[nodiscard]] Node spanning(std::size_t begin, Node node) const {
    node.begin = begin;
    node.end = std::max(begin, tokens_[std::clamp<std::size_t>(at_, 1, tokens_.size()) - 1].end);
    return node;
  }

  Node nested(absl::FunctionRef<Node()> parse) {
    if (++depth_ > Expression::kDeepest) reject(fmt::format("this is nested more than {} deep", Expression::kDeepest));
    Node node = parse();
    --depth_;
    return node;
  }

  static ValueType typeOf(const Node& node) {
    if (node.isTest() || std::holds_alternative<bool>(node.constant)) return ValueType::Truth;
    if (node.kind == Node::Kind::Literal) return hasValue(node.constant) ? ValueType::Number : ValueType::Text;
    if (node.kind == Node::Kind::Key && node.measure == Measure::Value) return node.wanted;
    if (node.kind == Node::Kind::Key) return measuresWord(node.measure) ? ValueType::Text : ValueType::Number;
    if (node.kind == Node::Kind::Call && node.function == Function::Index) return typeOf(node.parts[0]);
    if (node.kind == Node::Kind::Call && node.function == Function::If) return typeOf(node.parts[1]);
    return ValueType::Number;
  }

  /// A key takes the type, to be checked against the data.
  void require(Node& node, ValueType type) {
    if (type == ValueType::Unknown) return;
    const bool wantsText = type == ValueType::Text;
    if (node.kind == Node::Kind::Key && node.measure == Measure::Value && node.wanted == ValueType::Unknown) {
      node.wanted = wantsText ? ValueType::Text : ValueType::Number;
    } else if (node.kind == Node::Kind::Call && node.function == Function::Index) {
      require(node.parts[0], type);
    } else if (node.kind == Node::Kind::Call && node.function == Function::If) {
      require(node.parts[1], type);
      require(node.parts[2], type);
    } else if ((typeOf(node) == ValueType::Text) != wantsText) {
      const std::string_view name = kMeasureNames.at(static_cast<std::size_t>(node.measure));
      reject(fmt::format("{} {}", name.empty() ? "this is" : fmt::format("{}() gives", name),
                         wantsText ? "a number, where a string is needed" : "a string, where a number is needed"),
             node);
    }
  }

  void requireAlike(Node& one, Node& other) {
    require(other, typeOf(one));
    require(one, typeOf(other));
  }

  /// The node has just been read.
  void requireTest(const Node& node) {
    if (typeOf(node) != ValueType::Truth) reject("expected ==, !=, <, <=, >, >=, `in`, `contains` or `matches`");
  }

  Node joined(Node::Kind kind) {
    const bool any = kind == Node::Kind::Any;
    const auto joins = [&] { return any ? next().is("or") || next().is("||") : next().is("and") || next().is("&&"); };
    const std::size_t begin = next().begin;
    Node node{.kind = kind};
    while (true) {
      node.parts.push_back(any ? joined(Node::Kind::All) : nested([this] { return negation(); }));
      if (joins() || node.parts.size() > 1) requireTest(node.parts.back());
      if (!joins()) break;
      ++at_;
    }
    return node.parts.size() == 1 ? std::move(node.parts[0]) : spanning(begin, std::move(node));
  }

  Node negation() {
    const std::size_t begin = next().begin;
    if (!take("not", "!")) return comparisons();
    Node node{.kind = Node::Kind::Not};
    requireTest(node.parts.emplace_back(nested([this] { return negation(); })));
    return spanning(begin, std::move(node));
  }

  static std::optional<Relation> relationOf(const ExpressionToken& token) {
    constexpr std::array kSigns{"==", "!=", "<", "<=", ">", ">="};
    const auto* const found = std::ranges::find_if(kSigns, [&](const char* sign) { return token.is(sign); });
    if (found != kSigns.end()) return static_cast<Relation>(found - kSigns.begin());
    return token.is("=") ? std::optional(Relation::In) : std::nullopt;
  }

  [[nodiscard]] bool startsCondition(std::size_t ahead) const {
    const ExpressionToken& token = next(ahead);
    return token.is("in") || token.is("contains") || token.is("matches") ||
           (token.is("not") && next(ahead + 1).is("in"));
  }

  Node comparisons() {
    const std::size_t begin = next().begin;
    Node chain{.kind = Node::Kind::Compare};
    // A word such as `inf` is a key where a test needs one.
    wordIsKey_ = relationOf(next(1)) || startsCondition(1);
    chain.parts.push_back(sum());
    while (const auto relation = relationOf(next())) {
      ++at_;
      chain.conditions.push_back({*relation});
      wordIsKey_ = chain.parts.size() == 1 && chain.parts[0].kind == Node::Kind::Literal;
      const bool isWord = next().kind == Token::Word && *relation <= Relation::NotIn;
      Node& right = chain.parts.emplace_back(sum());
      right.mayBeText = isWord && right.kind == Node::Kind::Key && right.measure == Measure::Value;
      requireAlike(chain.parts[chain.parts.size() - 2], right);
    }
    if (chain.parts.size() == 1 && !startsCondition(0)) return std::move(chain.parts[0]);
    const auto isSubject = [](const Node& part) { return part.kind != Node::Kind::Literal; };
    const auto subject = std::ranges::find_if(chain.parts, isSubject);
    if (subject == chain.parts.end()) {
      reject("expected a feature's key; write one such as this in backticks", chain.parts[0]);
      return {};
    }
    const std::size_t place = subject - chain.parts.begin();
    if (std::ranges::count_if(chain.parts, isSubject) > 1 || place > 1 || chain.parts.size() > place + 2)
      return spanning(begin, std::move(chain));
    return testOf(chain, place, begin);
  }

  /// From a chain in which all parts but one are literals beside it.
  Node testOf(Node& chain, std::size_t subject, std::size_t begin) {
    using enum Relation;
    constexpr std::array kMirrored{In, NotIn, Greater, GreaterOrEqual, Less, LessOrEqual};
    Node& tested = chain.parts[subject];
    std::vector<Condition> conditions;
    for (std::size_t link = 0; link < chain.conditions.size(); ++link) {
      const Relation relation = chain.conditions[link].relation;
      conditions.push_back(chain.parts[link < subject ? link : link + 1].conditions[0]);
      conditions.back().relation = link < subject ? kMirrored.at(static_cast<std::size_t>(relation)) : relation;
    }
    if (subject + 1 == chain.parts.size() && startsCondition(0)) {
      conditions.push_back(wordCondition());
      require(tested, conditions.back().strings.empty() ? ValueType::Number : ValueType::Text);
    }
    for (Condition& condition :
         std::span(conditions).first(tested.measure == Measure::Dimensions ? conditions.size() : 0)) {
      for (std::string& shape : condition.strings)
        shape = absl::StrReplaceAll(shape, {{"x", "×"}, {",", "×"}, {" ", ""}, {"[", ""}, {"]", ""}});
    }
    Node test = spanning(begin, {});
    tested.kind == Node::Kind::Key ? test = std::move(tested) : test.parts.emplace_back(std::move(tested));
    test.kind = Node::Kind::Test;
    test.conditions = std::move(conditions);
    return test;
  }

  Condition wordCondition() {
    Condition condition{take("not") ? Relation::NotIn : Relation::In};
    if (take("in")) {
      const bool round = take("(");
      if (!round) expect("[");
      do {
        addLiteral(condition);
      } while (take(",") && !next().is("]") && !next().is(")"));
      expect(round ? ")" : "]");
      return condition;
    }
    condition.relation = take("contains") ? Relation::Contains : Relation::Matches;
    take("matches");
    if (next().kind != Token::String) reject("expected a string in quotes");
    if (condition.relation == Relation::Matches) {
      condition.pattern = std::make_shared<RE2>(next().text, RE2::Quiet);
      if (!condition.pattern->ok()) reject("this is no regular expression: " + condition.pattern->error());
    }
    addLiteral(condition);
    return condition;
  }

  static bool isLiteralWord(const ExpressionToken& token) {
    return token.is("true") || token.is("false") || token.is("inf") || token.is("infinity") || token.is("nan");
  }

  void addLiteral(Condition& condition) {
    const ExpressionToken& token = next();
    if (token.kind == Token::String) {
      condition.strings.push_back(token.text);
    } else if (token.is("nan") || std::isnan(token.number)) {
      return reject("nothing equals NaN; use nonfinite(KEY)");
    } else if (token.kind == Token::Number) {
      condition.numbers.push_back(token.number);
    } else if (isLiteralWord(token)) {
      condition.numbers.push_back(token.is("false") ? 0 : token.is("true") ? 1 : HUGE_VALL);
    } else if (token.kind == Token::Word && !isFilterKeyword(token.text)) {
      return reject(fmt::format("expected a number or a string; for the text, write {}", filterString(token.text)),
                    token, filterString(token.text));
    } else {
      return reject("expected a number, a string in quotes or a feature's key");
    }
    if (!condition.numbers.empty() && !condition.strings.empty())
      return reject("a list has numbers or strings, not both");
    ++at_;
  }

  Node literal() {
    const ExpressionToken& token = next();
    Node node{.kind = Node::Kind::Literal, .conditions = {{}}, .begin = token.begin, .end = token.end};
    addLiteral(node.conditions[0]);
    if (node.conditions[0].numbers.empty()) return node;
    const long double number = node.conditions[0].numbers[0];
    const bool isWhole = token.text.find_first_not_of("+-0123456789") == std::string::npos;
    node.constant = static_cast<double>(number);
    if (isWhole && number >= INT64_MIN && number <= INT64_MAX) node.constant = static_cast<std::int64_t>(number);
    if (token.is("true") || token.is("false")) node.constant = token.is("true");
    return node;
  }

  Node chainOf(std::string_view signs, absl::FunctionRef<Node()> operand) {
    const std::size_t begin = next().begin;
    Node node{.kind = Node::Kind::Arithmetic};
    node.parts.push_back(operand());
    while (next().kind == Token::Sign && signs.find(next().text) != std::string_view::npos) {
      node.signs += tokens_[at_++].text;
      node.parts.push_back(operand());
    }
    if (node.signs.empty()) return std::move(node.parts[0]);
    for (Node& part : node.parts) require(part, ValueType::Number);
    return spanning(begin, std::move(node));
  }

  Node sum() {
    return chainOf("+-", [this] { return chainOf("*/%", [this] { return signedOperand(); }); });
  }

  Node signedOperand() {
    const std::size_t begin = next().begin;
    if (!take("-")) return indexed();
    Node node{.kind = Node::Kind::Arithmetic, .signs = "-"};
    node.parts.push_back({.kind = Node::Kind::Literal, .constant = std::int64_t{0}});
    require(node.parts.emplace_back(nested([this] { return signedOperand(); })), ValueType::Number);
    return spanning(begin, std::move(node));
  }

  Node indexed() {
    const std::size_t begin = next().begin;
    Node list = operand();
    if (!take("[")) return list;
    Node node{.kind = Node::Kind::Call, .function = Function::Index};
    node.parts.push_back(std::move(list));
    Node& index = node.parts.emplace_back(nested([this] { return sum(); }));
    require(index, ValueType::Number);
    if (std::holds_alternative<double>(index.constant)) reject("an index is a whole number", index);
    expect("]");
    return spanning(begin, std::move(node));
  }

  Node operand() {
    const ExpressionToken& token = next();
    const bool wordIsKey = std::exchange(wordIsKey_, false);
    if (take("(")) {
      Node node = joined(Node::Kind::Any);
      expect(")");
      return node;
    }
    const bool isWord = token.kind == Token::Word && !isFilterKeyword(token.text);
    if (isWord && next(1).is("(")) return call();
    const bool isKey = token.kind == Token::QuotedKey || (isWord && (wordIsKey || !isLiteralWord(token)));
    return isKey || token.kind == Token::Column ? key() : literal();
  }

  /// Adds the name if it is new.
  static std::size_t placeAmong(std::vector<std::string>& names, const std::string& name) {
    const std::size_t place = std::ranges::find(names, name) - names.begin();
    if (place == names.size()) names.push_back(name);
    return place;
  }

  Node key() {
    const ExpressionToken& token = tokens_[at_++];
    Node node{.kind = Node::Kind::Key, .computed = token.kind == Token::Column, .begin = token.begin, .end = token.end};
    node.key = placeAmong(node.computed ? columns : keys, token.text);
    return node;
  }

  Node call() {
    const ExpressionToken& name = next();
    const auto measure = measureNamed(name);
    const auto* const known = std::ranges::find_if(kFunctions, [&](const auto& each) { return name.is(each.name); });
    at_ += 2;
    if (name.is("tagged")) return tagged(name);
    if (known != kFunctions.end()) return callOf(static_cast<Function>(known - kFunctions.begin()), name.begin);
    if (measure == Measure::Missing && !next(1).is(")") && !next().is(")"))
      return callOf(Function::Missing, name.begin);
    if (measure) return measured(*measure);
    std::vector<std::string> names(kMeasureNames.begin() + 1, kMeasureNames.end());
    for (const FunctionInfo& each : kFunctions) names.emplace_back(each.name);
    reject(fmt::format("there is no function {}; there are {}", quoteName(name.text), fmt::join(names, ", ")), name,
           nearestName(name.text, names).value_or(""));
    return {};
  }

  /// It is short for `@tags == "NAME"`.
  Node tagged(const ExpressionToken& name) {
    Node node{
        .computed = true, .key = placeAmong(columns, "tags"), .conditions = {{}}, .begin = name.begin, .end = name.end};
    if (next().kind != Token::String) reject("expected a tag's name in quotes");
    addLiteral(node.conditions[0]);
    expect(")");
    return node;
  }

  Node measured(Measure measure) {
    const ExpressionToken& token = next();
    if (token.kind == Token::Sign || token.kind == Token::End ||
        (token.kind == Token::Word && isFilterKeyword(token.text))) {
      reject("expected a feature's key");
      return {};
    }
    Node node = key();
    if (node.computed && measure != Measure::Missing) reject("this function takes a feature's key", token);
    node.measure = measure;
    if (measuresTruth(measure)) node.kind = Node::Kind::Test;
    expect(")");
    return node;
  }

  Node callOf(Function function, std::size_t begin) {
    const std::string_view arguments =
        function == Function::Missing ? "X" : kFunctions.at(static_cast<std::size_t>(function)).arguments;
    const std::size_t count = std::ranges::count(arguments, ',') + 1;
    Node node{.kind = Node::Kind::Call, .function = function};
    for (std::size_t place = 0; place < count; ++place) {
      Node& part = node.parts.emplace_back(joined(Node::Kind::Any));
      if (place == 0 && arguments.starts_with("TEST")) {
        requireTest(part);
      } else if (function != Function::If && function != Function::Missing) {
        require(part, ValueType::Number);
      }
      const std::string_view due = place + 1 < count ? "," : ")";
      if (!take(due)) reject(fmt::format("expected `{}`; this function takes ({})", due, arguments));
    }
    if (function == Function::If) requireAlike(node.parts[1], node.parts[2]);
    return spanning(begin, std::move(node));
  }

  std::vector<ExpressionToken> tokens_;
  std::size_t at_ = 0;
  std::size_t depth_ = 0;
  bool wordIsKey_ = false;
  std::optional<ExpressionError> error_;
};

}  // namespace

ExpressionResult<Expression> Expression::parse(std::string_view text, Use use) {
  const bool asTest = use == Use::Test;
  auto tokens = expressionTokens(text);
  if (!tokens) return tl::unexpected(tokens.error());
  if (tokens->size() == 1)
    return tl::unexpected(ExpressionError{asTest ? "the filter is empty" : "the expression is empty"});
  ExpressionParser parser(std::move(*tokens));
  return parser.whole(asTest, use == Use::Number).map([&](ExpressionNode root) {
    Expression expression;
    expression.text_ = text;
    expression.keys_ = std::move(parser.keys);
    expression.columns_ = std::move(parser.columns);
    expression.root_ = std::make_shared<const ExpressionNode>(std::move(root));
    return expression;
  });
}

}  // namespace rs
