// Lists, dicts, and the built-in functions and methods that specs are made with.
#include <algorithm>

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>

#include "core/base/text.h"
#include "core/spec/python/static_evaluator.h"

namespace rs::python {
namespace {

constexpr std::int64_t kMaxListLength = 100'000;

std::optional<std::vector<std::int64_t>> wholeNumbers(std::span<const Value> values) {
  std::vector<std::int64_t> numbers;
  for (const Value& value : values) {
    const auto* whole = std::get_if<std::int64_t>(&value);
    if (whole == nullptr || *whole < -INT32_MAX || *whole > INT32_MAX) return std::nullopt;
    numbers.push_back(*whole);
  }
  return numbers;
}

std::optional<std::vector<Value>> rangeOf(std::span<const Value> arguments) {
  auto bounds = wholeNumbers(arguments).value_or(std::vector<std::int64_t>());
  if (bounds.size() == 1) bounds.insert(bounds.begin(), 0);
  if (bounds.size() == 2) bounds.push_back(1);
  if (bounds.size() != 3 || bounds[2] == 0 || (bounds[1] - bounds[0]) / bounds[2] > kMaxListLength) return std::nullopt;
  std::vector<Value> items;
  for (std::int64_t at = bounds[0]; bounds[2] > 0 ? at < bounds[1] : at > bounds[1]; at += bounds[2])
    items.emplace_back(at);
  return items;
}

std::optional<Value> folded(std::string_view operation, const std::vector<Value>& items) {
  std::optional<Value> result = std::int64_t{operation == "*" ? 1 : 0};
  for (const Value& item : items) result = result ? arithmetic(operation, *result, item) : std::nullopt;
  return result;
}

template <class Item>
std::optional<std::vector<Value>> inOrderAs(const std::vector<Value>& items, bool once) {
  std::vector<Item> plain;
  for (const Value& item : items) {
    if (!std::holds_alternative<Item>(item)) return std::nullopt;
    plain.push_back(std::get<Item>(item));
  }
  std::ranges::sort(plain);
  return std::vector<Value>(plain.begin(), once ? std::unique(plain.begin(), plain.end()) : plain.end());
}

/// Of strings, or of whole numbers.
std::optional<std::vector<Value>> inOrder(const std::vector<Value>& items, bool once) {
  auto ordered = inOrderAs<std::string>(items, once);
  return ordered ? ordered : inOrderAs<std::int64_t>(items, once);
}

}  // namespace

bool StaticEvaluator::spendOn(std::span<const Value> values) {
  for (const Value& value : ranOutOfSteps() ? values.first(0) : values) {
    const auto* text = std::get_if<std::string>(&value);
    spend(1 + (text != nullptr ? text->size() / 64 : 0));
  }
  return !ranOutOfSteps();
}

List* StaticEvaluator::newList(std::vector<Value> items) {
  if (!spendOn(items)) items.clear();
  return &lists_.emplace_back(List{std::move(items), line_, clock_});
}

Dict* StaticEvaluator::newDict(int line) {
  spend(4);
  return &dicts_.emplace_back(Dict{line, clock_});
}

std::optional<std::vector<Value>> StaticEvaluator::itemsOf(const Value& value) {
  std::vector<Value> items;
  if (unknownIn(value)) return std::nullopt;
  if (const auto* list = std::get_if<List*>(&value); list != nullptr && spendOn((*list)->items)) return (*list)->items;
  if (const auto* dict = std::get_if<Dict*>(&value); dict != nullptr && !(*dict)->unsure) {
    for (const auto& [key, each] : (*dict)->entries) items.emplace_back(key);
  } else if (const auto* text = std::get_if<std::string>(&value)) {
    if (!std::ranges::all_of(*text, absl::ascii_isascii)) return std::nullopt;
    for (const char letter : *text) items.emplace_back(std::string(1, letter));
  } else {
    return std::nullopt;
  }
  return spendOn(items) ? std::optional(std::move(items)) : std::nullopt;
}

void StaticEvaluator::put(Dict& dict, const Value& key, const Value& value) {
  const auto text = formatted(key, "");
  if (!text) invalidate(dict, causeIn(key));
  if (isConditionalSince(dict.createdAt)) invalidate(dict, conditionals_.back().cause);
  if (dict.inUse) invalidate(dict, {"", line_, "it is changed after it has been used to parse"});
  if (spendOn({&key, 1}) && spendOn({&value, 1})) dict.set(text.value_or(""), value);
}

void StaticEvaluator::merge(Dict& dict, const Value& more) {
  if (const auto* other = std::get_if<Dict*>(&more)) {
    if (*other == &dict) return;
    (*other)->merged = true;
    if (const std::optional<Unknown> cause = (*other)->unsure) invalidate(dict, *cause);
    for (const auto& [key, value] : (*other)->entries) put(dict, key, value);
    return;
  }
  for (const Value& pair : itemsOf(more).value_or(std::vector{more})) {
    if (const auto both = itemsOf(pair); both && both->size() == 2) {
      put(dict, both->front(), both->back());
    } else {
      invalidate(dict, causeIn(pair));
    }
  }
}

void StaticEvaluator::extend(List& list, const Value& more) {
  const auto items = itemsOf(more);
  std::ranges::copy(items.value_or(std::vector<Value>{more}), std::back_inserter(list.items));
  if (!items) invalidate(list, causeIn(more));
  if (isConditionalSince(list.createdAt)) invalidate(list, conditionals_.back().cause);
  if (list.inUse) invalidate(list, {"", line_, "it is changed after a feature has been given it"});
}

std::optional<Value> StaticEvaluator::combined(std::string_view operation, const Value& left, const Value& right) {
  if (const auto* pattern = std::get_if<std::string>(&left); pattern != nullptr && operation == "%") {
    const auto* several = std::get_if<List*>(&right);
    if (several != nullptr && (*several)->unsure) return std::nullopt;
    return percentFormatted(*pattern,
                            several != nullptr ? std::span<const Value>((*several)->items) : std::span(&right, 1));
  }
  if (operation == "|" && std::holds_alternative<Dict*>(left)) {
    Dict* both = newDict(line_);
    merge(*both, left);
    merge(*both, right);
    return both;
  }
  const auto* times = std::get_if<std::int64_t>(&right);
  if (operation == "*" && times == nullptr && std::holds_alternative<std::int64_t>(left))
    return combined(operation, right, left);
  if (!std::holds_alternative<List*>(left)) return std::nullopt;
  List* result = newList();
  result->isTuple = std::get<List*>(left)->isTuple;
  if (operation == "+") {
    // With an array or a tensor, it adds numbers.
    if (!std::holds_alternative<List*>(right)) return std::nullopt;
    extend(*result, left);
    extend(*result, right);
    return result;
  }
  if (operation != "*" || times == nullptr || *times > kMaxListLength) return std::nullopt;
  for (std::int64_t round = 0; round < *times && !ranOutOfSteps(); ++round) extend(*result, left);
  return result;
}

std::optional<Value> StaticEvaluator::builtIn(const Call& call) {
  const std::string_view name = lastName(call.function);
  const std::span<const Value> given = call.positional;
  const std::string_view whole = call.function.name;
  if (call.function.isParameter) return std::nullopt;
  if (whole == "dict" || name == "OrderedDict") {
    Dict* dict = newDict(line_);
    if (!given.empty()) merge(*dict, given[0]);
    for (const auto& [key, value] : call.keywords) put(*dict, key, value);
    return dict;
  }
  if (given.empty()) return std::nullopt;
  const auto items = itemsOf(given[0]);
  if (name == "fromkeys" && given.size() == 2) {
    Dict* dict = newDict(line_);
    for (const Value& key : items.value_or(std::vector{given[0]})) put(*dict, key, given[1]);
    return dict;
  }
  if (name == "function" && std::holds_alternative<Function*>(given[0]) && leavesArgumentsAlone(call.function))
    return given[0];
  if (name == "TensorShape" && items) return newList(*items);
  if ((whole == "int" || name == "TensorShape") && std::holds_alternative<std::int64_t>(given[0])) return given[0];
  if (const auto* real = std::get_if<double>(given.data());
      real != nullptr && whole == "int" && std::abs(*real) < 0x1p53)
    return static_cast<std::int64_t>(*real);
  const bool alone = given.size() == 1 && call.keywords.empty();
  if (name == "prod" && items && alone && leavesArgumentsAlone(call.function)) return folded("*", *items);
  if (name != call.function.name) return std::nullopt;

  if (name == "str" && formatted(given[0], "")) return formatted(given[0], "");
  if (auto range = name == "range" || name == "xrange" ? rangeOf(given) : std::nullopt)
    return newList(std::move(*range));
  const bool sure = items && causeIn(given[0]).name.empty();
  if (name == "len" && sure) return std::ssize(*items);
  if (name == "sum" && sure && alone) return folded("+", *items);
  if (items && (name == "list" || name == "tuple")) return newList(*items);
  if (auto ordered = items && call.keywords.empty() && (name == "set" || name == "sorted")
                         ? inOrder(*items, name == "set")
                         : std::nullopt)
    return newList(std::move(*ordered));
  if (name == "enumerate" && items) {
    const Value* from = call.argument(1, "start");
    List* pairs = newList();
    for (const Value& item : *items) {
      const auto number = arithmetic("+", from != nullptr ? *from : std::int64_t{0}, std::ssize(pairs->items));
      pairs->items.emplace_back(newList({number.value_or(Unknown{"start", line_}), item}));
    }
    return pairs;
  }
  if (name == "zip" && items) {
    List* rows = newList(*items);
    for (Value& row : rows->items) row = newList();
    for (const Value& column : given) {
      const auto cells = itemsOf(column);
      if (!cells) return causeIn(column);
      rows->items.resize(std::min(rows->items.size(), cells->size()));
      for (std::size_t at = 0; at < rows->items.size(); ++at)
        std::get<List*>(rows->items[at])->items.push_back((*cells)[at]);
    }
    return rows;
  }
  // Better to name the argument that is not known than a function that is.
  const bool known =
      isOneOf(name, {"range", "xrange", "len", "int", "str", "list", "tuple", "sorted", "enumerate", "zip"});
  return known ? std::optional<Value>(causeIn(newList(call.positional))) : std::nullopt;
}

std::optional<Value> StaticEvaluator::methodOf(const Value& owner, std::string_view name, const Call& call) {
  const Value first = call.positional.empty() ? None() : call.positional[0];
  const auto* token = std::get_if<std::string>(&first);
  if (const auto* list = std::get_if<List*>(&owner)) return listMethod(**list, name, first);
  if (const auto* text = std::get_if<std::string>(&owner)) {
    if (name == "format") {
      if (auto filled = braceFormatted(*text, call)) return *filled;
      return causeIn(newList(call.positional));
    }
    if (name == "lower") return absl::AsciiStrToLower(*text);
    if (name == "upper") return absl::AsciiStrToUpper(*text);
    if (call.positional.size() > 1) return std::nullopt;
    if (name == "startswith" && token != nullptr) return std::int64_t{text->starts_with(*token) ? 1 : 0};
    if (name == "endswith" && token != nullptr) return std::int64_t{text->ends_with(*token) ? 1 : 0};
    if (name != "split" || !call.keywords.empty() || unknownIn(first)) return std::nullopt;
    std::vector<std::string> pieces = absl::StrSplit(*text, absl::ByAnyChar(" \t\r\n"), absl::SkipEmpty());
    if (token != nullptr) pieces = absl::StrSplit(*text, *token);
    return newList({pieces.begin(), pieces.end()});
  }
  const auto* dict = std::get_if<Dict*>(&owner);
  return dict != nullptr ? dictMethod(**dict, name, call) : std::nullopt;
}

std::optional<Value> StaticEvaluator::listMethod(List& list, std::string_view name, const Value& first) {
  if (name == "copy") return newList(list.items);
  if (name == "index" || name == "count") return std::nullopt;
  if (name == "append" || name == "extend") {
    extend(list, name == "append" ? newList({first}) : first);
    return None();
  }
  const auto equal =
      std::ranges::find_if(list.items, [&](const Value& item) { return comparison("==", item, first) != false; });
  spend(list.items.size());
  if (name == "remove" && equal != list.items.end() && comparison("==", *equal, first) == true &&
      !isConditionalSince(list.createdAt) && !list.inUse) {
    list.items.erase(equal);
  } else {
    escape(&list, {"", line_, "it is changed in place"});
  }
  return std::nullopt;
}

std::optional<Value> StaticEvaluator::dictMethod(Dict& dict, std::string_view name, const Call& call) {
  const Value first = call.positional.empty() ? None() : call.positional[0];
  const Value second = call.positional.size() < 2 ? None() : call.positional[1];
  if (name == "copy") return combined("|", &dict, newList());
  if (name == "update") {
    if (!call.positional.empty()) merge(dict, first);
    for (const auto& [key, value] : call.keywords) put(dict, key, value);
    return None();
  }
  if (const auto* key = std::get_if<std::string>(&first);
      key != nullptr && (name == "get" || name == "pop" || name == "setdefault")) {
    const Value value = dict.find(*key) != nullptr ? *dict.find(*key) : second;
    if (name != "get") put(dict, first, value);
    if (name == "pop" && spend(dict.entries.size())) dict.erase(*key);
    return dict.unsure ? oneOf(*dict.unsure, {&dict}) : value;
  }
  if (name != "items" && name != "keys" && name != "values") {
    if (name != "get") invalidate(dict, causeIn(first));
    return oneOf(causeIn(first), {&dict, second});
  }
  if (dict.unsure) return oneOf(*dict.unsure, {&dict});
  List* view = newList();
  for (const auto& [key, value] : dict.entries)
    view->items.push_back(name == "items" ? newList({key, value}) : (name == "keys" ? Value(key) : value));
  spendOn(view->items);
  return view;
}

}  // namespace rs::python
