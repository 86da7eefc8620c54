#include "core/spec/python/expression_reader.h"

#include <map>
#include <utility>

#include <absl/cleanup/cleanup.h>

namespace rs::python {
namespace {

using Form = Expression::Kind;

constexpr int kNotStrength = 3;
constexpr int kComparisonStrength = 4;
constexpr int kUnionStrength = 5;
constexpr int kPowerStrength = 9;

/// 0 for a token that is not a binary operator.
int strengthOf(const Token& token) {
  static const std::map<std::string_view, int> strengths{
      {"or", 1}, {"and", 2}, {"==", 4}, {"!=", 4},  {"<", 4},  {">", 4},
      {"<=", 4}, {">=", 4},  {"in", 4}, {"not", 4}, {"is", 4}, {"|", kUnionStrength},
      {"&", 6},  {"^", 6},   {"<<", 6}, {">>", 6},  {"+", 7},  {"-", 7},
      {"*", 8},  {"/", 8},   {"//", 8}, {"%", 8},   {"@", 8},  {"**", kPowerStrength}};
  const auto found = strengths.find(token.text);
  return found != strengths.end() && token.is(found->first) ? found->second : 0;
}

template <class... Parts>
Expression withParts(Expression whole, Parts... parts) {
  (whole.parts.push_back(std::move(parts)), ...);
  return whole;
}

}  // namespace

const Token& ExpressionReader::take() {
  const Token& token = tokens_[0];
  if (!atEnd()) tokens_ = tokens_.subspan(1);
  return token;
}

bool ExpressionReader::accept(std::string_view spelling) {
  return peek().is(spelling) && take().is(spelling);
}

void ExpressionReader::expect(std::string_view spelling) {
  if (!accept(spelling)) rejectToken();
}

void ExpressionReader::rejectToken() {
  if (!unexpectedToken_) unexpectedToken_ = peek();
  tokens_ = tokens_.last(1);
}

Expression ExpressionReader::start(Form kind, std::string text) {
  return {kind, std::move(text), peek().line};
}

void ExpressionReader::descend() {
  if (++depth_ <= kMaxDepth * 3) return;
  tooDeep_ = true;
  rejectToken();
}

Expression ExpressionReader::several() {
  Expression list = withParts(start(Form::List, ","), item(""));
  if (!peek().is(",")) return std::move(list.parts[0]);
  while (accept(",") && !atEnd() && !peek().is("=") && !peek().is(":")) list.parts.push_back(item(""));
  return list;
}

Expression ExpressionReader::loopTarget() {
  Expression list = withParts(start(Form::List), operation(kUnionStrength));
  while (accept(",")) list.parts.push_back(operation(kUnionStrength));
  expect("in");
  return list.parts.size() == 1 ? std::move(list.parts[0]) : std::move(list);
}

void ExpressionReader::addParameters(Expression& function, std::string_view closer) {
  while (!atEnd() && !peek().is(closer)) {
    const bool gathers = accept("*") || accept("**") || accept("/");
    if (peek().kind == Token::Kind::Name) {
      Expression parameter = start(gathers ? Form::Spread : Form::Name, take().text);
      if (closer == ")" && accept(":")) one();
      if (accept("=")) parameter = withParts(start(Form::Keyword, parameter.text), one());
      function.parts.push_back(std::move(parameter));
    }
    if (!accept(",")) break;
  }
  expect(closer);
}

Expression ExpressionReader::one() {
  const auto restore = absl::MakeCleanup([this, depth = depth_] { depth_ = depth; });
  descend();
  if (accept("lambda")) {
    Expression lambda = start(Form::Lambda);
    addParameters(lambda, ":");
    return withParts(std::move(lambda), one());
  }
  Expression value = operation(1);
  if (!accept("if")) return value;
  Expression condition = operation(1);
  expect("else");
  return withParts(start(Form::Choice), std::move(value), std::move(condition), one());
}

Expression ExpressionReader::operation(int weakest) {
  const auto restore = absl::MakeCleanup([this, depth = depth_] { depth_ = depth; });
  descend();
  Expression left;
  if (peek().is("not") || peek().is("-") || peek().is("+") || peek().is("~")) {
    left = start(Form::Operation, take().text);
    left.parts.push_back(operation(left.text == "not" ? kNotStrength : kPowerStrength));
  } else {
    left = operand();
  }
  bool compared = false;
  for (int strength = strengthOf(peek()); strength >= weakest; strength = strengthOf(peek())) {
    Expression joined = start(Form::Operation, take().text);
    if (joined.text == "not" || (joined.text == "is" && peek().is("not"))) joined.text += " " + take().text;
    // `a < b < c` is not `(a < b) < c`, and gives no value that we know.
    if (std::exchange(compared, strength == kComparisonStrength) && compared) joined.text = "chained";
    descend();
    Expression right = operation(strength == kPowerStrength ? strength : strength + 1);
    left = withParts(std::move(joined), std::move(left), std::move(right));
  }
  return left;
}

Expression ExpressionReader::operand() {
  for (Expression value = atom();; descend()) {
    if (accept(".")) {
      value = withParts(start(Form::Attribute, take().text), std::move(value));
    } else if (peek().is("(")) {
      value = withParts(start(Form::Call, take().text), std::move(value));
      addItems(value, ")");
    } else if (accept("[")) {
      value = withParts(start(Form::Index), std::move(value));
      // What numpy can do with several axes gives no value that we could know.
      do {
        const bool bare = peek().is(":") || peek().is("]") || peek().is(",");
        value.parts.push_back(bare ? Expression() : one());
        if (peek().is(",")) value.text = ",";
      } while (accept(":") || accept(","));
      expect("]");
    } else {
      return value;
    }
  }
}

Expression ExpressionReader::atom() {
  const Token::Kind kind = peek().kind;
  if (kind == Token::Kind::String || kind == Token::Kind::Template) return strings();
  if (kind == Token::Kind::Name) return start(Form::Name, take().text);
  if (kind == Token::Kind::Number) return start(Form::Number, take().text);
  Expression holder = start(Form::List);
  if (peek().is(".") && peek(1).is(".") && peek(2).is(".")) {
    tokens_ = tokens_.subspan(3);
    return start(Form::Name, "...");
  }
  if (accept("(")) {
    holder.text = ",";
    if (!addItems(holder, ")") && holder.parts.size() == 1) return std::move(holder.parts[0]);
  } else if (accept("[")) {
    addItems(holder, "]");
  } else if (accept("{")) {
    addItems(holder, "}");
    if (holder.parts.empty() || holder.parts[0].kind == Form::Pair || holder.parts[0].text == "**")
      holder.kind = Form::Dict;
  } else {
    rejectToken();
  }
  const bool comprehends =
      holder.parts.size() == 1 && holder.parts[0].text == "bare" && holder.parts[0].kind == Form::Comprehension;
  if (!comprehends) return holder;
  holder.parts[0].text.clear();
  return std::move(holder.parts[0]);
}

/// Gives whether there was a comma.
bool ExpressionReader::addItems(Expression& holder, std::string_view closer) {
  bool comma = false;
  while (!atEnd() && !peek().is(closer)) {
    Expression next = item(closer);
    holder.parts.push_back(peek().is("for") ? comprehension(std::move(next)) : std::move(next));
    if (!accept(",")) break;
    comma = true;
  }
  expect(closer);
  return comma;
}

Expression ExpressionReader::item(std::string_view closer) {
  if (peek().is("*") || peek().is("**") || (closer == ")" && peek(1).is("="))) {
    Expression named = start(peek().kind == Token::Kind::Name ? Form::Keyword : Form::Spread, peek().text);
    take();
    accept("=");
    return withParts(std::move(named), one());
  }
  Expression value = one();
  if (closer != "}" || !accept(":")) return value;
  return withParts(start(Form::Pair), std::move(value), one());
}

Expression ExpressionReader::comprehension(Expression first) {
  Expression whole = withParts(start(Form::Comprehension, "bare"), std::move(first));
  while (peek().is("for") || peek().is("if")) {
    Expression clause = start(take().is("for") ? Form::For : Form::If);
    if (clause.kind == Form::For) clause.parts.push_back(loopTarget());
    whole.parts.push_back(withParts(std::move(clause), operation(1)));
    if (std::ssize(whole.parts) > kMaxDepth) rejectToken();
  }
  return whole;
}

Expression ExpressionReader::strings() {
  Expression joined = start(Form::Joined);
  while (peek().kind == Token::Kind::String || peek().kind == Token::Kind::Template) {
    const Token& token = take();
    if (token.kind == Token::Kind::Template) {
      addTemplate(joined, token);
    } else {
      joined.parts.push_back({Form::String, token.text, token.line});
    }
  }
  return joined;
}

void ExpressionReader::addTemplate(Expression& joined, const Token& token) {
  for (std::string_view text = token.text; !text.empty();) {
    const bool doubled = text.starts_with("{{") || text.starts_with("}}");
    if (doubled || text[0] != '{') {
      const std::string_view plain = text.substr(0, doubled ? 1 : text.find_first_of("{}", 1));
      joined.parts.push_back({Form::String, std::string(plain), token.line});
      text.remove_prefix(doubled ? 2 : plain.size());
      continue;
    }
    const std::string_view field = text.substr(1, text.find('}') - 1);
    text.remove_prefix(std::min(text.size(), field.size() + 2));
    const std::size_t colon = std::min(field.find(':'), field.size());
    Expression value{Form::Name, std::string(field), token.line};
    if (auto lines = linesOf(field.substr(0, colon)); lines && lines->size() == 1) {
      for (Token& inside : lines->front().tokens) inside.line = token.line;
      ExpressionReader inner(lines->front().tokens, depth_);
      if (Expression read = inner.one(); inner.atEnd() && !inner.unexpectedToken()) value = std::move(read);
    }
    const std::string format(field.substr(std::min(colon + 1, field.size())));
    joined.parts.push_back(withParts(start(Form::Formatted, format), std::move(value)));
  }
}

}  // namespace rs::python
