#include "core/spec/python/value.h"

#include <algorithm>
#include <cmath>

#include <absl/strings/numbers.h>

namespace rs::python {
namespace {

constexpr std::size_t kMaxStringLength = 1 << 16;

std::optional<double> realOf(const Value& value) {
  if (const auto* whole = std::get_if<std::int64_t>(&value)) return static_cast<double>(*whole);
  if (const auto* real = std::get_if<double>(&value)) return *real;
  return std::nullopt;
}

std::optional<double> realArithmetic(std::string_view operation, double left, double right) {
  if (operation == "+") return left + right;
  if (operation == "-") return left - right;
  if (operation == "*") return left * right;
  if (operation == "**") return std::pow(left, right);
  if (operation == "<<") return left * std::pow(2, right);
  if (right == 0) return std::nullopt;
  if (operation == "/") return left / right;
  if (operation == "//") return std::floor(left / right);
  if (operation == "%") return left - std::floor(left / right) * right;
  return std::nullopt;
}

std::optional<bool> areEqual(const Value& left, const Value& right) {
  if (unknownIn(left) || unknownIn(right)) return std::nullopt;
  if (realOf(left) || realOf(right)) return realOf(left) == realOf(right);
  if (left.index() != right.index()) return false;
  if (const auto* text = std::get_if<std::string>(&left)) return *text == std::get<std::string>(right);
  return std::holds_alternative<None>(left) ? std::optional(true) : std::nullopt;
}

std::optional<bool> isIn(const Value& item, const Value& holder) {
  const auto* text = std::get_if<std::string>(&item);
  if (const auto* dict = std::get_if<Dict*>(&holder); dict != nullptr && text != nullptr && !(*dict)->unsure)
    return (*dict)->find(*text) != nullptr;
  if (const auto* whole = std::get_if<std::string>(&holder); whole != nullptr && text != nullptr)
    return whole->find(*text) != std::string::npos;
  if (!std::holds_alternative<List*>(holder)) return std::nullopt;
  for (const Value& each : std::get<List*>(holder)->items) {
    if (const auto equal = areEqual(item, each); equal != false) return equal;
  }
  return false;
}

}  // namespace

void Dict::set(const std::string& key, Value value) {
  const auto [place, isNew] = places.emplace(key, entries.size());
  (isNew ? entries.emplace_back(key, None()) : entries[place->second]).second = std::move(value);
}

void Dict::erase(const std::string& key) {
  std::erase_if(entries, [&](const auto& entry) { return entry.first == key; });
  places.clear();
  for (const auto& [kept, value] : entries) places.emplace(kept, places.size());
}

const Value* Dict::find(std::string_view key) const {
  const auto place = places.find(key);
  return place == places.end() ? nullptr : &entries[place->second].second;
}

const Value* Call::argument(std::size_t place, std::string_view keyword) const {
  if (place < positional.size()) return &positional[place];
  const auto named = keywords.find(keyword);
  return named == keywords.end() ? nullptr : &named->second;
}

std::string_view lastName(const Unknown& unknown) {
  return std::string_view(unknown.name).substr(unknown.name.rfind('.') + 1);
}

std::optional<Unknown> unknownIn(const Value& value) {
  if (const auto* call = std::get_if<const Call*>(&value)) {
    const Unknown& function = (*call)->function;
    return Unknown{function.name + "(…)", function.line, function.why, nullptr, *call, false, (*call)->fromRecord};
  }
  if (const auto* list = std::get_if<List*>(&value)) return (*list)->unsure;
  if (const auto* unknown = std::get_if<Unknown>(&value)) return *unknown;
  return std::nullopt;
}

std::optional<bool> truthOf(const Value& value) {
  if (unknownIn(value)) return std::nullopt;
  if (const auto real = realOf(value)) return *real != 0;
  if (const auto* text = std::get_if<std::string>(&value)) return !text->empty();
  if (const auto* list = std::get_if<List*>(&value)) return !(*list)->items.empty();
  if (const auto* dict = std::get_if<Dict*>(&value))
    return (*dict)->unsure ? std::nullopt : std::optional(!(*dict)->entries.empty());
  return !std::holds_alternative<None>(value);
}

std::optional<Value> numberOf(std::string literal) {
  std::erase_if(literal, [](char letter) { return letter == '_' || letter == 'L'; });
  std::int64_t whole = 0;
  double real = 0;
  if (literal.starts_with("0x") ? absl::SimpleHexAtoi(literal, &whole) : absl::SimpleAtoi(literal, &whole))
    return whole;
  if (absl::SimpleAtod(literal, &real)) return real;
  return std::nullopt;
}

std::optional<Value> arithmetic(std::string_view operation, const Value& left, const Value& right) {
  const auto* text = std::get_if<std::string>(&left);
  const auto* more = std::get_if<std::string>(&right);
  if (text != nullptr && more != nullptr && operation == "+" && text->size() + more->size() <= kMaxStringLength)
    return *text + *more;
  const auto first = realOf(left);
  const auto second = realOf(right);
  const auto result = first && second ? realArithmetic(operation, *first, *second) : std::nullopt;
  if (!result) return std::nullopt;
  // Below 2^53 a double holds every whole number.
  const bool whole = std::holds_alternative<std::int64_t>(left) && std::holds_alternative<std::int64_t>(right) &&
                     operation != "/" && std::abs(*result) < 0x1p53 && *result == std::floor(*result);
  return whole ? Value(static_cast<std::int64_t>(*result)) : Value(*result);
}

std::optional<bool> comparison(std::string_view operation, const Value& left, const Value& right) {
  const bool negated = operation == "!=" || operation == "is not" || operation == "not in";
  std::optional<bool> holds;
  if (operation.ends_with("in")) {
    holds = isIn(left, right);
  } else if (negated || operation == "==" || operation == "is") {
    holds = areEqual(left, right);
  } else if (const auto first = realOf(left), second = realOf(right); first && second) {
    if (operation == "<" || operation == ">=") holds = (*first < *second) == (operation == "<");
    if (operation == ">" || operation == "<=") holds = (*first > *second) == (operation == ">");
  }
  return holds ? std::optional(*holds != negated) : std::nullopt;
}

std::optional<std::string> formatted(const Value& value, std::string_view format) {
  if (format.ends_with('s') || format.ends_with('d') || format.ends_with('i')) format.remove_suffix(1);
  if (const auto* text = std::get_if<std::string>(&value); text != nullptr && format.empty()) return *text;
  const auto* whole = std::get_if<std::int64_t>(&value);
  std::uint32_t width = 0;
  if (whole == nullptr || (!format.empty() && !absl::SimpleAtoi(std::string(format), &width)) || width > 99)
    return std::nullopt;
  return format.starts_with('0') ? fmt::format("{:0{}}", *whole, width) : fmt::format("{:{}}", *whole, width);
}

std::optional<std::string> percentFormatted(std::string_view pattern, std::span<const Value> values) {
  std::string text;
  for (std::size_t at = pattern.find('%'); at != std::string_view::npos; at = pattern.find('%')) {
    const std::size_t end = pattern.find_first_not_of("0123456789", at + 1);
    if (end == std::string_view::npos || (pattern[end] != '%' && values.empty())) return std::nullopt;
    const auto piece = pattern[end] == '%' ? "%" : formatted(values[0], pattern.substr(at + 1, end - at));
    if (!piece || text.size() > kMaxStringLength) return std::nullopt;
    text += std::string(pattern.substr(0, at)) + *piece;
    values = values.subspan(pattern[end] == '%' ? 0 : 1);
    pattern.remove_prefix(end + 1);
  }
  return text + std::string(pattern);
}

std::optional<std::string> braceFormatted(std::string_view pattern, const Call& call) {
  std::string text;
  std::size_t next = 0;
  for (std::size_t at = pattern.find('{'); at != std::string_view::npos; at = pattern.find('{')) {
    const std::size_t end = pattern.find('}', at);
    if (end == std::string_view::npos || pattern[at + 1] == '{') return std::nullopt;
    const std::string_view field = pattern.substr(at + 1, end - at - 1);
    const std::string name(field.substr(0, field.find(':')));
    std::size_t place = next++;
    if (!name.empty() && !absl::SimpleAtoi(name, &place)) place = SIZE_MAX;
    const Value* value = call.argument(place, name);
    const auto piece =
        value != nullptr ? formatted(*value, field.substr(std::min(field.size(), name.size() + 1))) : std::nullopt;
    if (!piece || text.size() > kMaxStringLength) return std::nullopt;
    text += std::string(pattern.substr(0, at)) + *piece;
    pattern.remove_prefix(end + 1);
  }
  return text + std::string(pattern);
}

}  // namespace rs::python
