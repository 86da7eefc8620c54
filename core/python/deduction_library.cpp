// Lists, dicts, and the built-in functions and methods that specs are made with.
#include <algorithm>

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>

#include "core/python/deduction.h"

namespace rs::python {
namespace {

constexpr std::int64_t kLongestList = 100'000;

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
  if (bounds.size() != 3 || bounds[2] == 0 || (bounds[1] - bounds[0]) / bounds[2] > kLongestList) return std::nullopt;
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

}  // namespace

List* Deduction::newList(std::vector<Value> items) {
  if (!spend(items.size())) items.clear();
  return &lists_.emplace_back(List{std::move(items), doubts_.size()});
}

Dict* Deduction::newDict(int line) {
  spend(4);
  return &dicts_.emplace_back(Dict{line, doubts_.size()});
}

std::optional<std::vector<Value>> Deduction::itemsOf(const Value& value) {
  std::vector<Value> items;
  if (const auto* list = std::get_if<List*>(&value); list != nullptr && spend((*list)->items.size()))
    return (*list)->items;
  if (const auto* dict = std::get_if<Dict*>(&value); dict != nullptr && !(*dict)->unsure) {
    for (const auto& [key, each] : (*dict)->entries) items.emplace_back(key);
  } else if (const auto* text = std::get_if<std::string>(&value)) {
    for (const char letter : *text) items.emplace_back(std::string(1, letter));
  } else {
    return std::nullopt;
  }
  return spend(items.size()) ? std::optional(std::move(items)) : std::nullopt;
}

void Deduction::put(Dict& dict, const Value& key, const Value& value) {
  const auto text = formatted(key, "");
  if (!dict.unsure && !text) dict.unsure = causeIn(key);
  if (!dict.unsure && doubts_.size() > dict.doubts) dict.unsure = doubts_.back();
  if (spend(2)) dict.set(text.value_or(""), value);
}

void Deduction::merge(Dict& dict, const Value& more) {
  if (const auto* other = std::get_if<Dict*>(&more)) {
    if (*other == &dict) return;
    (*other)->merged = true;
    if (!dict.unsure) dict.unsure = (*other)->unsure;
    for (const auto& [key, value] : (*other)->entries) put(dict, key, value);
    return;
  }
  for (const Value& pair : itemsOf(more).value_or(std::vector{more})) {
    if (const auto both = itemsOf(pair); both && both->size() == 2) {
      put(dict, both->front(), both->back());
    } else if (!dict.unsure) {
      dict.unsure = causeIn(pair);
    }
  }
}

/// An unknown item stands for any number of them.
void Deduction::extend(List& list, const Value& more) {
  auto items = itemsOf(more).value_or(std::vector<Value>{causeIn(more)});
  if (doubts_.size() > list.doubts) items = {doubts_.back()};
  std::ranges::move(items, std::back_inserter(list.items));
}

std::optional<Value> Deduction::combined(std::string_view operation, const Value& left, const Value& right) {
  if (const auto* pattern = std::get_if<std::string>(&left); pattern != nullptr && operation == "%") {
    const auto* several = std::get_if<List*>(&right);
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
  if (operation == "+") {
    extend(*result, left);
    extend(*result, right);
    return result;
  }
  if (operation != "*" || times == nullptr || *times > kLongestList) return std::nullopt;
  for (std::int64_t round = 0; round < *times && !ranOutOfSteps(); ++round) extend(*result, left);
  return result;
}

std::optional<Value> Deduction::builtIn(const Call& call) {
  const std::string_view name = lastName(call.function);
  const std::span<const Value> given = call.positional;
  if (name == "dict" || name == "OrderedDict") {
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
  if (name == "TensorShape" || (name == "int" && std::holds_alternative<std::int64_t>(given[0]))) return given[0];
  if (const auto* real = std::get_if<double>(given.data());
      real != nullptr && name == "int" && std::abs(*real) < 0x1p53)
    return static_cast<std::int64_t>(*real);
  if (name == "prod" && items) return folded("*", *items);
  if (name != call.function.name) return std::nullopt;

  if (name == "str" && formatted(given[0], "")) return formatted(given[0], "");
  if (auto range = name == "range" || name == "xrange" ? rangeOf(given) : std::nullopt)
    return newList(std::move(*range));
  const bool sure = items && causeIn(given[0]).name.empty();
  if (name == "len" && sure) return std::ssize(*items);
  if (name == "sum" && sure) return folded("+", *items);
  if (items && (name == "list" || name == "tuple" || name == "set" || name == "sorted")) return newList(*items);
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
  constexpr std::array kKnown{"range", "xrange", "len", "int", "str", "list", "tuple", "sorted", "enumerate", "zip"};
  const bool known = std::ranges::find(kKnown, name) != kKnown.end();
  return known ? std::optional<Value>(causeIn(newList(call.positional))) : std::nullopt;
}

std::optional<Value> Deduction::methodOf(const Value& owner, std::string_view name, const Call& call) {
  const Value first = call.positional.empty() ? None() : call.positional[0];
  const auto* word = std::get_if<std::string>(&first);
  if (const auto* list = std::get_if<List*>(&owner)) {
    if (name != "append" && name != "extend") return std::nullopt;
    extend(**list, name == "append" ? newList({first}) : first);
    return None();
  }
  if (const auto* text = std::get_if<std::string>(&owner)) {
    if (name == "format") {
      if (auto filled = braceFormatted(*text, call)) return *filled;
      return causeIn(newList(call.positional));
    }
    if (name == "lower") return absl::AsciiStrToLower(*text);
    if (name == "upper") return absl::AsciiStrToUpper(*text);
    if (name == "startswith" && word != nullptr) return std::int64_t{text->starts_with(*word) ? 1 : 0};
    if (name == "endswith" && word != nullptr) return std::int64_t{text->ends_with(*word) ? 1 : 0};
    if (name != "split") return std::nullopt;
    std::vector<std::string> pieces = absl::StrSplit(*text, absl::ByAnyChar(" \t\r\n"), absl::SkipEmpty());
    if (word != nullptr) pieces = absl::StrSplit(*text, *word);
    return newList({pieces.begin(), pieces.end()});
  }
  if (!std::holds_alternative<Dict*>(owner)) return std::nullopt;
  Dict& dict = *std::get<Dict*>(owner);
  if (name == "copy") return combined("|", owner, newList());
  if (name == "update") {
    if (!call.positional.empty()) merge(dict, first);
    for (const auto& [key, value] : call.keywords) put(dict, key, value);
    return None();
  }
  if (name == "pop" && word != nullptr && dict.find(*word) != nullptr) {
    const Value value = *dict.find(*word);
    put(dict, first, None());
    return value;
  }
  if (name != "items" && name != "keys" && name != "values") return std::nullopt;
  if (dict.unsure) return *dict.unsure;
  List* view = newList();
  for (const auto& [key, value] : dict.entries)
    view->items.push_back(name == "items" ? newList({key, value}) : (name == "keys" ? Value(key) : value));
  spend(view->items.size());
  return view;
}

}  // namespace rs::python
