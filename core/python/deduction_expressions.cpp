#include <algorithm>

#include <absl/cleanup/cleanup.h>

#include "core/python/deduction.h"

namespace rs::python {
namespace {

constexpr std::size_t kLongestName = 200;

/// Counts from the end if negative, and stays within 0 and `size`.
std::optional<std::int64_t> boundOf(const Value& bound, std::int64_t size, std::int64_t otherwise) {
  if (std::holds_alternative<None>(bound)) return otherwise;
  const auto* whole = std::get_if<std::int64_t>(&bound);
  if (whole == nullptr) return std::nullopt;
  return std::clamp<std::int64_t>(*whole < 0 ? *whole + size : *whole, 0, size);
}

}  // namespace

Unknown Deduction::causeIn(const Value& value) const {
  if (auto unknown = unknownIn(value)) return *unknown;
  if (const auto* dict = std::get_if<Dict*>(&value); dict != nullptr && (*dict)->unsure)
    return (*dict)->unsure.value_or(Unknown());
  if (const auto* list = std::get_if<List*>(&value)) {
    for (const Value& item : (*list)->items) {
      if (auto unknown = unknownIn(item)) return *unknown;
    }
  }
  return {"", line_};
}

Value Deduction::valueOf(const Expression& expression, Scope& scope) {
  using Kind = Expression::Kind;
  const auto restore = absl::MakeCleanup([this, depth = depth_++] { depth_ = depth; });
  if (expression.kind == Kind::Absent) return None();
  line_ = expression.line;
  if (!spend(1) || depth_ > kDeepest * 4) return Unknown{"", line_};
  const std::span<const Expression> parts = expression.parts;
  switch (expression.kind) {
    case Kind::Name:
    case Kind::Attribute: return named(expression, scope);
    case Kind::Number: return numberOf(expression.text).value_or(Unknown{expression.text, line_});
    case Kind::String: return spend(expression.text.size() / 64) ? expression.text : "";
    case Kind::Joined: return joined(expression, scope);
    case Kind::Call: return called(expression, scope);
    case Kind::Index: return indexed(expression, scope);
    case Kind::Operation: return operated(expression, scope);
    case Kind::Lambda:
      return &functions_.emplace_back(Function{parts.first(parts.size() - 1), {}, &parts.back(), &scope});
    case Kind::List:
    case Kind::Dict: {
      const Value holder = expression.kind == Kind::Dict ? Value(newDict(line_)) : newList();
      for (const Expression& item : parts) addItem(holder, item, scope);
      return holder;
    }
    case Kind::Comprehension: {
      const Value holder = parts[0].kind == Kind::Pair ? Value(newDict(line_)) : newList();
      comprehend(holder, expression, 1, scopes_.emplace_back(Scope{{}, &scope, SIZE_MAX}));
      return holder;
    }
    case Kind::Choice: {
      const Value condition = valueOf(parts[1], scope);
      if (const auto truth = truthOf(condition)) return valueOf(parts[*truth ? 0 : 2], scope);
      valueOf(parts[0], scope);
      valueOf(parts[2], scope);
      return causeIn(condition);
    }
    default: return Unknown{"", line_};
  }
}

Value Deduction::named(const Expression& expression, Scope& scope) {
  std::string name = expression.text;
  const Scope* first = &scope;
  if (expression.kind == Expression::Kind::Attribute) {
    name = causeIn(valueOf(expression.parts[0], scope)).name.substr(0, kLongestName) + "." + name;
    first = &attributes_;
  }
  for (const Scope* each = first; each != nullptr; each = each->outer) {
    const auto found = each->names.find(name);
    if (found == each->names.end()) continue;
    if (const auto* text = std::get_if<std::string>(&found->second)) spend(text->size() / 64);
    const auto* imported = std::get_if<Unknown>(&found->second);
    return imported != nullptr && imported->line == 0 ? Unknown{imported->name, expression.line} : found->second;
  }
  if (name == "None") return None();
  if (name == "True" || name == "False") return std::int64_t{name == "True" ? 1 : 0};
  return Unknown{name, expression.line};
}

Value Deduction::joined(const Expression& pieces, Scope& scope) {
  std::string text;
  for (const Expression& piece : pieces.parts) {
    const bool plain = piece.kind == Expression::Kind::String;
    const Value value = valueOf(plain ? piece : piece.parts[0], scope);
    const auto more = formatted(value, plain ? "" : piece.text);
    if (!more) return causeIn(value);
    text += *more;
  }
  return text;
}

Value Deduction::operated(const Expression& operation, Scope& scope) {
  const std::string& sign = operation.text;
  const Value left = valueOf(operation.parts[0], scope);
  const auto truth = truthOf(left);
  if (operation.parts.size() == 1) {
    if (sign == "not" && truth) return std::int64_t{*truth ? 0 : 1};
    return arithmetic(sign, std::int64_t{0}, left).value_or(causeIn(left));
  }
  const Value right = valueOf(operation.parts[1], scope);
  if (truth && (sign == "and" || sign == "or")) return *truth == (sign == "or") ? left : right;
  if (const auto* list = std::get_if<List*>(&right)) spend((*list)->items.size() / 16);
  if (const auto holds = comparison(sign, left, right)) return std::int64_t{*holds ? 1 : 0};
  if (auto result = arithmetic(sign, left, right)) return *result;
  if (auto result = combined(sign, left, right)) return *result;
  return causeIn(unknownIn(left) ? left : right);
}

Value Deduction::indexed(const Expression& index, Scope& scope) {
  const Value owner = valueOf(index.parts[0], scope);
  const Value first = valueOf(index.parts[1], scope);
  const auto* key = std::get_if<std::string>(&first);
  if (const auto* dict = std::get_if<Dict*>(&owner); dict != nullptr && key != nullptr) {
    if (const Value* found = (*dict)->find(*key)) return *found;
  }
  if (const auto* list = std::get_if<List*>(&owner); list != nullptr && index.text.empty() && index.parts.size() <= 3) {
    const std::vector<Value>& items = (*list)->items;
    const auto begin = boundOf(first, std::ssize(items), 0);
    if (begin && index.parts.size() == 2 && *begin < std::ssize(items)) return items[*begin];
    const auto end = index.parts.size() == 3
                         ? boundOf(valueOf(index.parts[2], scope), std::ssize(items), std::ssize(items))
                         : std::nullopt;
    if (begin && end) return newList({items.begin() + *begin, items.begin() + std::max(*begin, *end)});
  }
  return causeIn(unknownIn(first) && !unknownIn(owner) ? first : owner);
}

Value Deduction::called(const Expression& expression, Scope& scope) {
  const Expression& callee = expression.parts[0];
  const bool isMethod = callee.kind == Expression::Kind::Attribute;
  const Value subject = valueOf(isMethod ? callee.parts[0] : callee, scope);
  Call call{causeIn(subject)};
  if (isMethod) call.function = {call.function.name.substr(0, kLongestName) + "." + callee.text, callee.line};

  List* positional = newList();
  Dict keywords;
  for (const Expression& argument : std::span(expression.parts).subspan(1)) {
    if (argument.kind == Expression::Kind::Keyword) {
      keywords.set(argument.text, valueOf(argument.parts[0], scope));
    } else if (argument.kind == Expression::Kind::Spread && argument.text == "**") {
      merge(keywords, valueOf(argument.parts[0], scope));
    } else {
      addItem(positional, argument, scope);
    }
  }
  if (keywords.unsure) return *keywords.unsure;
  call.positional = std::move(positional->items);
  call.keywords = {keywords.entries.begin(), keywords.entries.end()};

  if (const auto* function = std::get_if<Function*>(&subject); function != nullptr && !isMethod)
    return apply(**function, call);
  line_ = expression.line;
  if (auto result = unknownIn(subject) ? builtIn(call) : methodOf(subject, callee.text, call)) return *result;
  return &calls_.emplace_back(std::move(call));
}

void Deduction::addItem(const Value& holder, const Expression& item, Scope& scope) {
  const bool spread = item.kind == Expression::Kind::Spread;
  if (const auto* list = std::get_if<List*>(&holder)) {
    const Value value = valueOf(spread ? item.parts[0] : item, scope);
    spread ? extend(**list, value) : (*list)->items.push_back(value);
  } else if (item.kind == Expression::Kind::Pair) {
    const Value key = valueOf(item.parts[0], scope);
    put(*std::get<Dict*>(holder), key, valueOf(item.parts[1], scope));
  } else {
    merge(*std::get<Dict*>(holder), valueOf(spread ? item.parts[0] : item, scope));
  }
}

void Deduction::comprehend(const Value& holder, const Expression& whole, std::size_t clause, Scope& scope) {
  if (clause == whole.parts.size()) return addItem(holder, whole.parts[0], scope);
  const Expression& step = whole.parts[clause];
  const Value subject = valueOf(step.parts.back(), scope);
  const bool loops = step.kind == Expression::Kind::For;
  auto items = loops ? itemsOf(subject) : std::nullopt;
  if (const auto truth = truthOf(subject); truth && !loops) items.emplace(*truth ? 1 : 0);
  if (!items) {
    // One round shows what kind of values it would hold.
    items = {causeIn(subject)};
    const auto* dict = std::get_if<Dict*>(&holder);
    dict != nullptr ? merge(**dict, items->front()) : extend(*std::get<List*>(holder), items->front());
  }
  for (const Value& item : *items) {
    if (loops) assign(step.parts[0], item, scope);
    if (spend(1)) comprehend(holder, whole, clause + 1, scope);
  }
}

}  // namespace rs::python
