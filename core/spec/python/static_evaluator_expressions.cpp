#include <algorithm>

#include <absl/cleanup/cleanup.h>

#include "core/spec/python/static_evaluator.h"

namespace rs::python {
namespace {

constexpr std::size_t kMaxNameLength = 200;

/// Counts from the end if negative, and stays within 0 and `size`.
std::optional<std::int64_t> boundOf(const Value& bound, std::int64_t size, std::int64_t otherwise) {
  if (std::holds_alternative<None>(bound)) return otherwise;
  const auto* whole = std::get_if<std::int64_t>(&bound);
  if (whole == nullptr) return std::nullopt;
  return std::clamp<std::int64_t>(*whole < 0 ? *whole + size : *whole, 0, size);
}

bool isPlain(const Value& value) {
  return std::holds_alternative<std::int64_t>(value) || std::holds_alternative<double>(value) ||
         std::holds_alternative<std::string>(value);
}

}  // namespace

Unknown StaticEvaluator::causeIn(const Value& value) const {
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

Value StaticEvaluator::valueOf(const Expression& expression, Scope& scope) {
  Value value = evaluated(expression, scope);
  const auto* list = std::get_if<List*>(&value);
  const auto* dict = std::get_if<Dict*>(&value);
  if (list == nullptr && dict == nullptr) return value;
  const auto changed = lateFacts_.changedLines.find(list != nullptr ? (*list)->line : (*dict)->line);
  if (changed == lateFacts_.changedLines.end()) return value;
  list != nullptr ? invalidate(**list, changed->second) : invalidate(**dict, changed->second);
  return value;
}

Value StaticEvaluator::evaluateConditionally(const Expression& expression, Scope& scope, const Unknown& cause) {
  const auto settle = absl::MakeCleanup([this, before = conditionals_.size()] { conditionals_.resize(before); });
  beginConditional(cause);
  return valueOf(expression, scope);
}

Value StaticEvaluator::evaluated(const Expression& expression, Scope& scope) {
  using Kind = Expression::Kind;
  const auto restore = absl::MakeCleanup([this, depth = depth_++] { depth_ = depth; });
  if (expression.kind == Kind::Absent) return None();
  line_ = expression.line;
  if (!spend(1) || depth_ > kMaxDepth * 4) return Unknown{"", line_};
  const std::span<const Expression> parts = expression.parts;
  switch (expression.kind) {
    case Kind::Name: return named(expression, scope);
    case Kind::Attribute: return attributeOf(expression, scope);
    case Kind::Number: return numberOf(expression.text).value_or(Unknown{expression.text, line_});
    case Kind::String: return spend(expression.text.size() / 64) ? expression.text : "";
    case Kind::Joined: return joined(expression, scope);
    case Kind::Call: return called(expression, scope);
    case Kind::Index: return indexed(expression, scope);
    case Kind::Operation: return operated(expression, scope);
    case Kind::Lambda: return define({parts.first(parts.size() - 1), {}, &parts.back()}, scope);
    case Kind::List:
    case Kind::Dict: {
      const Value holder = expression.kind == Kind::Dict ? Value(newDict(line_)) : newList();
      if (expression.text == ",") std::get<List*>(holder)->isTuple = true;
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
      Unknown cause = causeIn(condition);
      cause.isParameter = false;
      return oneOf(cause,
                   {evaluateConditionally(parts[0], scope, cause), evaluateConditionally(parts[2], scope, cause)});
    }
    default: return Unknown{"", line_};
  }
}

Value StaticEvaluator::attributeOf(const Expression& expression, Scope& scope) {
  const std::string& name = expression.text;
  const Value subject = valueOf(expression.parts[0], scope);
  if (changesItsOwner(name) && name != "__enter__")
    escape(subject, {"", expression.line, "one of its methods is kept for later"});
  const Unknown owner = causeIn(subject);
  const auto found = attributes_.find(name);
  if (found != attributes_.end() && found->second.owner.name == owner.name && found->second.owner.call == owner.call) {
    if (const auto* text = std::get_if<std::string>(&found->second.value)) spend(text->size() / 64);
    return found->second.value;
  }
  return Unknown{.name = owner.name.substr(0, kMaxNameLength) + "." + name,
                 .line = expression.line,
                 .call = owner.call,
                 .fromRecord = owner.fromRecord};
}

Value StaticEvaluator::named(const Expression& expression, Scope& scope) {
  const std::string& name = expression.text;
  if (const auto rebound = hazards_.rebound.find(name); rebound != hazards_.rebound.end())
    return Unknown{"", rebound->second, "it depends on a name that a function changes with `global` or `nonlocal`"};
  for (const Scope* each = &scope; each != nullptr; each = each->outer) {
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

Value StaticEvaluator::joined(const Expression& pieces, Scope& scope) {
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

Value StaticEvaluator::operated(const Expression& operation, Scope& scope) {
  std::string_view sign = operation.text;
  const Value left = valueOf(operation.parts[0], scope);
  const auto truth = truthOf(left);
  if (operation.parts.size() == 1) {
    if (sign == "not" && truth) return std::int64_t{*truth ? 0 : 1};
    return arithmetic(sign, std::int64_t{0}, left).value_or(causeIn(left));
  }
  if (sign == "and" || sign == "or") {
    if (truth) return *truth == (sign == "or") ? left : valueOf(operation.parts[1], scope);
    return oneOf(causeIn(left), {left, evaluateConditionally(operation.parts[1], scope, causeIn(left))});
  }
  const Value right = valueOf(operation.parts[1], scope);
  if (const auto* list = std::get_if<List*>(&right)) spend((*list)->items.size() / 16);
  if (const auto holds = comparison(sign, left, right)) return std::int64_t{*holds ? 1 : 0};
  const bool inPlace = sign.size() == 2 && sign[1] == '=' && std::string_view("+-*/|").find(sign[0]) != sign.npos;
  if (inPlace) sign.remove_suffix(1);
  if (auto result = arithmetic(sign, left, right)) return *result;
  const auto* list = std::get_if<List*>(&left);
  if (inPlace && sign == "+" && list != nullptr && !(*list)->isTuple) {
    extend(**list, right);
    return left;
  }
  if (const auto* dict = std::get_if<Dict*>(&left); dict != nullptr && inPlace && sign == "|") {
    merge(**dict, right);
    return left;
  }
  if (inPlace) escape(left, {"", operation.line, "it is changed in place"});
  if (auto result = combined(sign, left, right)) return *result;
  Unknown cause = causeIn(unknownIn(left) ? left : right);
  cause.fromRecord |= causeIn(right).fromRecord;
  // Shapes may not broadcast, unless one side is a plain number.
  if (cause.fromRecord && sign.find_first_not_of("+-*/%@") == sign.npos && !isPlain(left) && !isPlain(right))
    calls_.push_back({.function = {std::string(sign), operation.line}, .fromRecord = true});

  cause.isParameter = false;
  return cause;
}

Value StaticEvaluator::indexed(const Expression& index, Scope& scope) {
  const Value owner = valueOf(index.parts[0], scope);
  const Value first = valueOf(index.parts[1], scope);
  const auto* key = std::get_if<std::string>(&first);
  if (const auto* dict = std::get_if<Dict*>(&owner); dict != nullptr && key != nullptr && !(*dict)->unsure) {
    if (const Value* found = (*dict)->find(*key)) return *found;
  }
  const auto* list = std::get_if<List*>(&owner);
  if (list != nullptr && !(*list)->unsure && index.text.empty() && index.parts.size() <= 3) {
    const Value last = index.parts.size() == 3 ? valueOf(index.parts[2], scope) : None();
    const std::vector<Value>& items = (*list)->items;
    const auto begin = boundOf(first, std::ssize(items), 0);
    const auto end = boundOf(last, std::ssize(items), std::ssize(items));
    if (begin && index.parts.size() == 2 && *begin < std::ssize(items)) return items[*begin];
    if (begin && end && index.parts.size() == 3)
      return newList({items.begin() + *begin, items.begin() + std::max(*begin, *end)});
  }
  Unknown cause = causeIn(unknownIn(first) && !unknownIn(owner) ? first : owner);
  const auto* place = index.parts.size() == 2 ? std::get_if<std::int64_t>(&first) : nullptr;
  const bool ofShape = cause.name.ends_with("shape") || cause.name.ends_with("shape(…)");
  if (cause.fromRecord && unknownIn(owner) && (key != nullptr || (place != nullptr && !ofShape))) {
    const std::string text = key != nullptr ? "['" + *key + "']" : "[" + std::to_string(*place) + "]";
    calls_.push_back({.function = {text, index.line}, .positional = {first}, .fromRecord = true});
  }

  cause.isParameter = false;
  return std::holds_alternative<const Call*>(owner) ? cause : oneOf(cause, {owner});
}

Value StaticEvaluator::called(const Expression& expression, Scope& scope) {
  const Expression& callee = expression.parts[0];
  const bool isMethod = callee.kind == Expression::Kind::Attribute;
  const Value subject = valueOf(isMethod ? callee.parts[0] : callee, scope);
  Call call{causeIn(subject)};
  call.fromRecord = call.function.fromRecord;
  if (isMethod) call.function = {call.function.name.substr(0, kMaxNameLength) + "." + callee.text, callee.line};
  if (call.function.why.empty()) call.function.line = expression.line;

  List* positional = newList();
  Dict keywords{.createdAt = SIZE_MAX};
  for (const Expression& argument : std::span(expression.parts).subspan(1)) {
    if (argument.kind == Expression::Kind::Keyword) {
      keywords.set(argument.text, valueOf(argument.parts[0], scope));
    } else if (argument.kind == Expression::Kind::Spread && argument.text == "**") {
      merge(keywords, valueOf(argument.parts[0], scope));
    } else {
      addItem(positional, argument, scope);
    }
  }
  call.positional = positional->items;
  call.keywords = {keywords.entries.begin(), keywords.entries.end()};
  if (const std::optional<Unknown> spread = keywords.unsure ? keywords.unsure : positional->unsure) {
    List* all = newList({subject, positional, Unknown{call.function.name}});
    for (const auto& [keyword, value] : call.keywords) all->items.push_back(value);
    Unknown cause{"", expression.line, "it is part of a call whose `*` or `**` arguments are not known"};
    escape(all, cause);
    if (parsesRecords(call.function)) calls_.push_back({call.function, std::vector<Value>(3, cause)});
    return cause;
  }

  if (const auto* function = std::get_if<Function*>(&subject); function != nullptr && !isMethod)
    return apply(**function, &call);
  line_ = expression.line;
  if (auto result = unknownIn(subject) ? builtIn(call) : methodOf(subject, callee.text, call)) return *result;
  if (unknownIn(subject) && (!isMethod || changesItsOwner(callee.text))) {
    const Unknown cause{"", expression.line, "it is changed in place"};
    // A function that is called through an invalidated name may be any of that name's values.
    const List* candidates = causeIn(subject).candidates;
    if (isMethod || candidates != nullptr) escape(subject, cause);
  }
  escapeArguments(call);
  call.fromRecord |= parsesRecords(call.function);
  for (const Value& value : call.positional) call.fromRecord |= causeIn(value).fromRecord;
  for (const auto& [keyword, value] : call.keywords) call.fromRecord |= causeIn(value).fromRecord;
  return &calls_.emplace_back(std::move(call));
}

void StaticEvaluator::addItem(const Value& holder, const Expression& item, Scope& scope) {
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

void StaticEvaluator::comprehend(const Value& holder, const Expression& whole, std::size_t clause, Scope& scope) {
  if (clause == whole.parts.size()) return addItem(holder, whole.parts[0], scope);
  const Expression& step = whole.parts[clause];
  const Value subject = valueOf(step.parts.back(), scope);
  const bool loops = step.kind == Expression::Kind::For;
  auto items = loops ? itemsOf(subject) : std::nullopt;
  if (const auto truth = truthOf(subject); truth && !loops) items.emplace(*truth ? 1 : 0);
  const auto settle = absl::MakeCleanup([this, before = conditionals_.size()] { conditionals_.resize(before); });
  if (!items) {
    // One iteration shows what kind of values it would hold.
    items = {oneOf(causeIn(subject), {subject})};
    beginConditional(causeIn(subject));
    const auto* dict = std::get_if<Dict*>(&holder);
    dict != nullptr ? merge(**dict, items->front()) : extend(*std::get<List*>(holder), items->front());
  }
  for (const Value& item : *items) {
    if (loops) assign(step.parts[0], item, scope);
    if (spend(1)) comprehend(holder, whole, clause + 1, scope);
  }
}

}  // namespace rs::python
