#include "core/spec/python/syntax.h"

#include <algorithm>
#include <utility>

#include "core/base/text.h"
#include "core/spec/python/expression_reader.h"

namespace rs::python {
namespace {

Expression nameAt(const Token& token) {
  return {Expression::Kind::Name, token.text, token.line};
}

std::string dottedName(ExpressionReader& reader) {
  std::string name;
  while (reader.peek().is(".") || (reader.peek().kind == Token::Kind::Name && (name.empty() || name.ends_with('.')) &&
                                   !reader.peek().is("import")))
    name += reader.take().text;
  return name;
}

Statement importOf(ExpressionReader& reader) {
  Statement import{Statement::Kind::Import};
  const std::string module = reader.accept("from") ? dottedName(reader) + "." : "";
  while (!reader.atEnd()) {
    std::string name = reader.accept("*") ? "*" : dottedName(reader);
    if (name.empty()) {
      reader.take();
      continue;
    }
    const bool renamed = reader.accept("as");
    if (!renamed) name.erase(std::min(name.find('.'), name.size()));
    import.parts.push_back({Expression::Kind::String, module + name});
    import.parts.push_back({Expression::Kind::Name, renamed ? reader.take().text : name});
  }
  return import;
}

Statement deletionOf(ExpressionReader& reader) {
  Expression place = reader.one();
  if (place.kind != Expression::Kind::Index || !reader.atEnd()) {
    reader.rejectToken();
    return {};
  }
  place.parts[0] = {Expression::Kind::Attribute, "pop", place.line, {place.parts[0]}};
  place.kind = Expression::Kind::Call;
  return {Statement::Kind::Assignment, {place}};
}

Statement simpleStatement(ExpressionReader& reader) {
  using enum Statement::Kind;
  const int line = reader.peek().line;
  if (reader.peek().is("import") || reader.peek().is("from")) return importOf(reader);
  if (reader.accept("del")) return deletionOf(reader);
  if (reader.accept("global") || reader.accept("nonlocal")) {
    Statement names{Global};
    while (!reader.atEnd()) names.parts.push_back(nameAt(reader.take()));
    return names;
  }
  // What a generator yields is made only if something asks for it.
  if (reader.accept("yield")) return {Try, {}, {{Return, {reader.atEnd() ? Expression() : reader.several()}}}};
  const bool printsAsPython2 = reader.peek().is("print") && !reader.peek(1).is("(") && !reader.peek(1).is("=");
  if (printsAsPython2 || reader.peek().is("assert") || reader.peek().is("raise")) reader.take();
  const bool leaves = reader.accept("return") || reader.peek().is("break") || reader.peek().is("continue");
  Statement statement{leaves ? Return : Assignment};
  statement.parts.push_back(reader.atEnd() ? Expression{Expression::Kind::Name, "None", line} : reader.several());
  statement.annotated = reader.accept(":");
  if (statement.annotated) reader.one();
  while (reader.accept("=")) statement.parts.push_back(reader.several());
  if (const Token& mark = reader.peek();
      mark.kind == Token::Kind::Mark && mark.text.size() == 2 && mark.text[1] == '=') {
    reader.take();
    statement.parts.push_back(
        {Expression::Kind::Operation, mark.text, mark.line, {statement.parts.back(), reader.several()}});
  }
  if (!reader.atEnd()) reader.rejectToken();
  return statement;
}

/// `with a as b:` starts its block with `b = …`, a value that is not known.
Statement withHeader(ExpressionReader& reader) {
  Statement header{Statement::Kind::Block};
  do {
    const Expression entered{Expression::Kind::Attribute, "__enter__", reader.peek().line, {reader.one()}};
    Statement& entering = header.body.emplace_back(Statement{.line = entered.line});
    if (reader.accept("as")) entering.parts.push_back(reader.one());
    entering.parts.push_back(entered);
  } while (reader.accept(","));
  return header;
}

/// Reads up to and with the colon; nothing if the line opens no block.
std::optional<Statement> blockHeader(ExpressionReader& reader) {
  using enum Statement::Kind;
  Statement header{Block};
  reader.accept("async");
  if (reader.accept("for")) {
    header = {For, {reader.loopTarget(), reader.several()}};
  } else if (reader.peek().is("if") || reader.peek().is("while") || reader.peek().is("elif")) {
    const Token& token = reader.take();
    header = {token.is("if") ? If : (token.is("while") ? While : Else), {reader.one()}};
    if (!reader.peek().is(":") || reader.peek(1).is("=")) reader.rejectToken();
  } else if (reader.accept("def")) {
    header = {Function, {{Expression::Kind::Call, reader.take().text, reader.peek().line}}};
    reader.expect("(");
    reader.addParameters(header.parts[0], ")");
  } else if (reader.accept("class")) {
    header = {Class, {nameAt(reader.take())}};
    while (!reader.atEnd() && !reader.peek().is(":")) {
      const Token& base = reader.take();
      if (base.kind == Token::Kind::Name && !base.is("object")) header.parts.push_back(nameAt(base));
    }
  } else if (reader.accept("else") || reader.accept("except")) {
    header = {Else};
  } else if (reader.accept("with")) {
    header = withHeader(reader);
  } else if (reader.accept("try")) {
    header = {Try};
  } else if (!reader.accept("finally")) {
    return std::nullopt;
  }
  while (!reader.atEnd() && !reader.accept(":")) reader.take();
  return header;
}

/// Pasted prose has none of the operators with which a statement changes something.
Statement unreadableOf(const Line& line) {
  Statement statement{.kind = Statement::Kind::Unreadable, .line = line.tokens[0].line};
  const auto mayChange = [](const Token& token) {
    return token.is("del") || token.is("case") || token.is("(") ||
           (token.kind == Token::Kind::Mark && token.text.ends_with('='));
  };
  if (std::ranges::none_of(line.tokens, mayChange)) return statement;
  for (std::size_t at = 0; at < line.tokens.size(); ++at) {
    if (line.tokens[at].kind != Token::Kind::Name) continue;
    statement.parts.push_back(nameAt(line.tokens[at]));
    if (at > 0 && line.tokens[at - 1].is(".")) statement.parts.back().kind = Expression::Kind::Attribute;
  }
  return statement;
}

bool isHarmlessDecorator(const Line& line) {
  ExpressionReader reader(std::span(line.tokens).subspan(1));
  const std::string name = dottedName(reader);
  return isOneOf(name.substr(name.rfind('.') + 1),
                 {"function", "do_not_convert", "staticmethod", "classmethod", "property", "override"});
}

Status complaintAbout(const Line& line, const ExpressionReader& reader, std::string_view vital) {
  const auto isVital = [vital](const Token& token) {
    return token.kind == Token::Kind::Name && token.text.ends_with(vital);
  };
  const std::optional<Token>& token = reader.unexpectedToken();
  if (!token || std::ranges::none_of(line.tokens, isVital)) return {};
  if (reader.wentTooDeep()) return fail("line {} is nested more than {} deep", token->line, kMaxDepth);
  if (token->kind == Token::Kind::End) return fail("line {} ends too soon", token->line);
  if (token->kind == Token::Kind::Stray)
    return fail("line {}: the quote {} is curly, or is never closed", token->line, quoteName(token->text));
  return fail("line {}: {} was not expected there; is a comma missing?", token->line,
              quoteName(printable(token->text, 60)));
}

/// Takes the lines that are indented at least `least`.
Result<std::vector<Statement>> takeBlock(std::span<const Line>& lines, std::size_t least, int depth,
                                         std::string_view vital) {
  std::vector<Statement> block;
  bool decorated = false;
  while (!lines.empty() && lines[0].indent >= least) {
    const Line& line = lines[0];
    lines = lines.subspan(1);
    if (depth > kMaxDepth) return fail("line {} is nested more than {} deep", line.tokens[0].line, kMaxDepth);
    if (line.tokens[0].is("@")) {
      decorated |= !isHarmlessDecorator(line);
      continue;
    }
    ExpressionReader reader(line.tokens);
    std::optional<Statement> header = blockHeader(reader);
    std::vector<Statement> simple;
    if (!reader.atEnd()) simple.push_back(simpleStatement(reader));
    if (const Status read = complaintAbout(line, reader, vital); !read) return fail(read);
    if (reader.unexpectedToken()) {
      simple.clear();
      if (!header || header->kind != Statement::Kind::Function) header = unreadableOf(line);
    }
    for (Statement& statement : simple) statement.line = line.tokens[0].line;
    if (!header) {
      std::ranges::move(simple, std::back_inserter(block));
      continue;
    }
    header->line = line.tokens[0].line;
    header->decorated = std::exchange(decorated, false);
    // A line of prose that ends in a colon opens no block.
    const bool opens = header->kind != Statement::Kind::Unreadable || !header->parts.empty();
    auto body = takeBlock(lines, opens ? line.indent + 1 : SIZE_MAX, depth + 1, vital);
    if (!body) return body;
    std::ranges::move(simple, std::back_inserter(header->body));
    std::ranges::move(*body, std::back_inserter(header->body));
    block.push_back(std::move(*header));
  }
  return block;
}

}  // namespace

Result<std::vector<Statement>> statementsOf(std::string_view source, std::string_view vital) {
  auto lines = linesOf(source);
  if (!lines) return fail(lines);
  if (!lines->empty() && lines->front().tokens[0].kind == Token::Kind::String && lines->front().tokens[1].is(":")) {
    Line braced{.tokens = {{Token::Kind::Mark, "{", 1}}};
    for (const Line& line : *lines)
      braced.tokens.insert(braced.tokens.end(), line.tokens.begin(), line.tokens.end() - 1);
    braced.tokens.push_back({Token::Kind::Mark, "}", braced.tokens.back().line});
    braced.tokens.push_back({Token::Kind::End, "", braced.tokens.back().line});
    *lines = {std::move(braced)};
  }
  std::span<const Line> rest = *lines;
  return takeBlock(rest, 0, 0, vital);
}

}  // namespace rs::python
