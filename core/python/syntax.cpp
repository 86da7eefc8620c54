#include "core/python/syntax.h"

#include <algorithm>

#include "core/base/text.h"
#include "core/python/expression_reader.h"

namespace rs::python {
namespace {

Statement importOf(ExpressionReader& reader) {
  Statement import{Statement::Kind::Import};
  while (!reader.atEnd()) {
    const Word& name = reader.take();
    if (!reader.accept("as")) continue;
    import.parts.push_back({Expression::Kind::Name, name.text});
    import.parts.push_back({Expression::Kind::Name, reader.take().text});
  }
  return import;
}

Statement simpleStatement(ExpressionReader& reader) {
  if (reader.accept("import") || reader.accept("from")) return importOf(reader);
  if (reader.accept("del")) {
    Expression place = reader.one();
    if (place.kind != Expression::Kind::Index || !reader.atEnd()) return {Statement::Kind::Assignment, {Expression()}};
    place.parts[0] = {Expression::Kind::Attribute, "pop", place.line, {place.parts[0]}};
    place.kind = Expression::Kind::Call;
    return {Statement::Kind::Assignment, {place}};
  }
  const bool leaves = reader.accept("return") || reader.peek().is("break") || reader.peek().is("continue");
  Statement statement{leaves ? Statement::Kind::Return : Statement::Kind::Assignment};
  statement.parts.push_back(reader.atEnd() ? Expression{Expression::Kind::Name, "None"} : reader.several());
  if (reader.accept(":")) reader.one();
  while (reader.accept("=")) statement.parts.push_back(reader.several());
  if (const Word& mark = reader.peek(); mark.kind == Word::Kind::Mark && mark.text.size() == 2 && mark.text[1] == '=') {
    reader.take();
    statement.parts.push_back(
        {Expression::Kind::Operation, mark.text.substr(0, 1), mark.line, {statement.parts.back(), reader.several()}});
  }
  if (!reader.atEnd()) reader.stumble();
  return statement;
}

/// Reads up to and with the colon; nothing if the line opens no block.
std::optional<Statement> blockHeader(ExpressionReader& reader) {
  using enum Statement::Kind;
  Statement header{Block};
  reader.accept("async");
  if (reader.accept("for")) {
    header = {For, {reader.loopTarget(), reader.several()}};
  } else if (reader.accept("if") || reader.accept("while")) {
    header = {If, {reader.one()}};
  } else if (reader.accept("elif")) {
    header = {Else, {reader.one()}};
  } else if (reader.accept("def")) {
    header = {Function, {{Expression::Kind::Call, reader.take().text, reader.peek().line}}};
    reader.expect("(");
    reader.addParameters(header.parts[0], ")");
  } else if (reader.accept("class")) {
    header = {Class, {{Expression::Kind::Name, reader.take().text}}};
  } else if (reader.accept("else") || reader.accept("except")) {
    header = {Else};
  } else if (!reader.accept("with") && !reader.accept("try") && !reader.accept("finally")) {
    return std::nullopt;
  }
  while (!reader.atEnd() && !reader.accept(":")) reader.take();
  return header;
}

Status complaintAbout(const Line& line, const ExpressionReader& reader, std::string_view vital) {
  const auto isVital = [vital](const Word& word) {
    return word.kind == Word::Kind::Name && word.text.ends_with(vital);
  };
  const std::optional<Word>& word = reader.stumbledOn();
  if (!word || std::ranges::none_of(line.words, isVital)) return {};
  if (reader.wentTooDeep()) return fail("line {} is nested more than {} deep", word->line, kDeepest);
  if (word->kind == Word::Kind::End) return fail("line {} ends too soon", word->line);
  if (word->kind == Word::Kind::Stray)
    return fail("line {}: the quote {} is curly, or is never closed", word->line, ticked(word->text));
  return fail("line {}: {} was not expected there; is a comma missing?", word->line, ticked(printable(word->text, 60)));
}

/// Takes the lines that are indented at least `least`.
Result<std::vector<Statement>> takeBlock(std::span<const Line>& lines, std::size_t least, int depth,
                                         std::string_view vital) {
  std::vector<Statement> block;
  while (!lines.empty() && lines[0].indent >= least) {
    const Line& line = lines[0];
    lines = lines.subspan(1);
    if (depth > kDeepest) return fail("line {} is nested more than {} deep", line.words[0].line, kDeepest);
    ExpressionReader reader(line.words);
    std::optional<Statement> header = blockHeader(reader);
    std::vector<Statement> simple;
    if (!reader.atEnd()) simple.push_back(simpleStatement(reader));
    if (const Status read = complaintAbout(line, reader, vital); !read) return fail(read);
    if (reader.stumbledOn()) simple.clear();
    if (!header) {
      std::ranges::move(simple, std::back_inserter(block));
      continue;
    }
    auto body = simple.empty() ? takeBlock(lines, line.indent + 1, depth + 1, vital) : std::move(simple);
    if (!body) return body;
    header->body = std::move(*body);
    block.push_back(std::move(*header));
  }
  return block;
}

}  // namespace

Result<std::vector<Statement>> statementsOf(std::string_view source, std::string_view vital) {
  auto lines = linesOf(source);
  if (!lines) return fail(lines);
  if (!lines->empty() && lines->front().words[0].kind == Word::Kind::String && lines->front().words[1].is(":")) {
    Line braced{.words = {{Word::Kind::Mark, "{", 1}}};
    for (const Line& line : *lines) braced.words.insert(braced.words.end(), line.words.begin(), line.words.end() - 1);
    braced.words.push_back({Word::Kind::Mark, "}", braced.words.back().line});
    braced.words.push_back({Word::Kind::End, "", braced.words.back().line});
    *lines = {std::move(braced)};
  }
  std::span<const Line> rest = *lines;
  return takeBlock(rest, 0, 0, vital);
}

}  // namespace rs::python
