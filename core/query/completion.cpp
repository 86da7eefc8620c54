#include "core/query/completion.h"

#include <algorithm>

#include <absl/strings/ascii.h>

#include "core/query/expression_tokens.h"
#include "core/query/expression_tree.h"

namespace rs {
namespace {

enum class Due : std::uint8_t { Nothing, Test, Key, Comparison, Joint };

Due dueAfter(std::span<const ExpressionToken> tokens) {
  using enum ExpressionToken::Kind;
  const auto endsWithCall = [](std::span<const ExpressionToken> part) {
    if (part.size() < 2 || !part.back().is("(")) return false;
    const ExpressionToken& name = part[part.size() - 2];
    return name.kind == Word && !isFilterKeyword(name.text);
  };
  if (tokens.empty()) return Due::Test;
  if (endsWithCall(tokens)) return measureNamed(tokens[tokens.size() - 2]) ? Due::Key : Due::Test;
  const ExpressionToken& last = tokens.back();
  if (std::ranges::any_of(std::array{"and", "or", "not", "&&", "||", "!", "(", "+", "-", "*", "/", "%"},
                          [&](auto word) { return last.is(word); }))
    return Due::Test;
  if (last.is(")") && tokens.size() >= 4 && endsWithCall(tokens.first(tokens.size() - 2))) {
    const auto measure = measureNamed(tokens[tokens.size() - 4]);
    return measure && measuresTruth(*measure) ? Due::Joint : Due::Comparison;
  }
  if (last.kind == Number || last.kind == String || last.is(")") || last.is("]")) return Due::Joint;
  return last.kind == Sign || (last.kind == Word && isFilterKeyword(last.text)) ? Due::Nothing : Due::Comparison;
}

/// Keeps the best of the choices that it is offered.
class Shortlist {
 public:
  Shortlist(std::string_view typed, std::size_t limit) : typed_(lowered(typed)), limit_(limit) {}

  void offer(std::string_view name, absl::FunctionRef<Completions::Choice()> choice) {
    const std::size_t at = lowered(name).find(typed_);
    if (at == std::string::npos) return;
    ++count_;
    auto& group = at == 0 ? starting_ : containing_;
    if (group.size() < limit_) group.push_back(choice());
  }

  void offerWord(std::string_view word, std::string_view ending, std::string_view meaning = {}) {
    if (!word.starts_with(typed_)) return;
    offer(word, [&] { return Completions::Choice{std::string(word).append(ending), std::string(meaning)}; });
  }

  void fill(Completions& completions) const {
    completions.choices = starting_;
    completions.choices.insert(completions.choices.end(), containing_.begin(), containing_.end());
    completions.choices.resize(std::min(count_, limit_));
    completions.leftOut = count_ - completions.choices.size();
  }

 private:
  static std::string lowered(std::string_view text) { return absl::AsciiStrToLower({text.data(), text.size()}); }

  std::string typed_;
  std::size_t limit_;
  std::size_t count_ = 0;
  std::vector<Completions::Choice> starting_;
  std::vector<Completions::Choice> containing_;
};

}  // namespace

Completions completionsAt(std::string_view text, std::size_t cursor, std::span<const std::string> keys,
                          const ComputedColumns& columns, std::size_t limit) {
  Completions completions{cursor, cursor};
  std::size_t& begin = completions.begin;
  const auto typedSoFar = expressionTokens(text.substr(0, cursor));
  const bool inBackticks = !typedSoFar && text[typedSoFar.error().begin] == '`';
  if (inBackticks) {
    begin = typedSoFar.error().begin;
    if (const auto whole = expressionTokens(text.substr(begin))) completions.end = begin + whole->front().end;
  } else {
    while (begin > 0 && isKeyLetter(text[begin - 1])) --begin;
    if (begin > 0 && text[begin - 1] == '@') --begin;
    while (completions.end < text.size() && isKeyLetter(text[completions.end])) ++completions.end;
  }
  const auto before = expressionTokens(text.substr(0, begin));
  const Due due = before ? dueAfter(std::span(*before).first(before->size() - 1)) : Due::Nothing;

  const std::size_t typedFrom = begin + (inBackticks ? 1 : 0);
  Shortlist list(text.substr(typedFrom, cursor - typedFrom), limit);
  if (due == Due::Test || due == Due::Key) {
    const char* ending = due == Due::Key && !text.substr(completions.end).starts_with(')') ? ")" : "";
    for (const std::string& key : keys) list.offer(key, [&] { return Completions::Choice{filterKey(key) + ending}; });
  }
  if (due == Due::Test && !inBackticks) {
    for (std::size_t measure = 1; measure < kMeasureNames.size(); ++measure)
      list.offerWord(kMeasureNames.at(measure), "(", kMeasureMeanings.at(measure));
    for (const FunctionInfo& function : kFunctions) list.offerWord(function.name, "(", function.meaning);
    for (const ComputedColumn& column : columns) {
      if (isColumnName(column.name)) list.offerWord("@" + column.name, "", column.meaning);
    }
    list.offerWord("tagged", "(", "has the tag of this name");
    list.offerWord("not", " ");
  } else if (due == Due::Comparison) {
    for (const char* word : {"==", "!=", "<", "<=", ">", ">=", "in", "not in", "contains", "matches"})
      list.offerWord(word, " ");
  } else if (due == Due::Joint) {
    for (const char* word : {"and", "or"}) list.offerWord(word, " ");
  }
  list.fill(completions);
  return completions;
}

}  // namespace rs
