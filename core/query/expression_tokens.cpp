#include "core/query/expression_tokens.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>
#include <absl/strings/match.h>

#include "core/base/text.h"

namespace rs {
namespace {

bool sameIgnoringCase(std::string_view one, std::string_view other) {
  return absl::EqualsIgnoreCase({one.data(), one.size()}, {other.data(), other.size()});
}

/// As in Python, a backslash that starts no escape stays, so that patterns need no doubling.
ExpressionResult<ExpressionToken> quotedToken(std::string_view text, std::size_t begin) {
  const char quote = text[begin];
  ExpressionToken token{.kind = quote == '`' ? ExpressionToken::Kind::QuotedKey : ExpressionToken::Kind::String,
                        .begin = begin};
  for (std::size_t at = begin + 1; at < text.size(); ++at) {
    if (text[at] == quote) {
      token.end = at + 1;
      return token;
    }
    const std::string_view escape = text[at] == '\\' ? text.substr(at + 1, 3) : "";
    constexpr std::string_view kEscaped = "\\\"'`ntr";
    if (escape.size() == 3 && escape[0] == 'x' && absl::ascii_isxdigit(escape[1]) && absl::ascii_isxdigit(escape[2])) {
      token.text += absl::HexStringToBytes({&escape[1], 2});
      at += 3;
    } else if (const auto which = escape.empty() ? kEscaped.npos : kEscaped.find(escape[0]); which != kEscaped.npos) {
      token.text += "\\\"'`\n\t\r"[which];
      ++at;
    } else {
      token.text += text[at];
    }
  }
  return tl::unexpected(ExpressionError{fmt::format("this has no closing {}", quote), begin, text.size()});
}

std::optional<long double> numberIn(std::string_view text) {
  // A copy, since for a long double libstdc++ 12 reads on to the next zero byte.
  const std::string word(text.substr(text.starts_with('+') ? 1 : 0));
  long double number = 0;
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number);
  if (error != std::errc{} || end != word.data() + word.size()) return std::nullopt;
  // A fraction that was rounded twice might differ from the double that is shown so.
  double real = 0;
  const bool isFraction =
      word.find_first_of(".eE") != std::string::npos && (std::trunc(number) != number || std::abs(number) > 0x1p63L);
  return isFraction && std::from_chars(word.data(), end, real).ec == std::errc{} ? real : number;
}

ExpressionToken wordToken(std::string_view text, std::size_t begin) {
  std::size_t end = begin + 1;
  const auto isInExponent = [&] {
    return text[end] == '+' && absl::ascii_tolower(text[end - 1]) == 'e' &&
           numberIn(text.substr(begin, end - 1 - begin));
  };
  while (end < text.size() && (isKeyLetter(text[end]) || isInExponent())) ++end;
  const std::string_view word = text.substr(begin, end - begin);
  // Words such as "inf" and "nan" may be keys; the parser takes them for numbers where a value is due.
  const auto number = absl::ascii_isalpha(word[0]) ? std::nullopt : numberIn(word);
  return {number ? ExpressionToken::Kind::Number : ExpressionToken::Kind::Word, std::string(word), number.value_or(0),
          begin, end};
}

bool endsOperand(const ExpressionToken& token) {
  if (token.kind == ExpressionToken::Kind::Sign) return token.is(")") || token.is("]");
  return token.kind != ExpressionToken::Kind::Word || !isFilterKeyword(token.text);
}

ExpressionResult<ExpressionToken> tokenAt(std::string_view text, std::size_t at, bool followsOperand) {
  const std::string_view rest = text.substr(at);
  if (rest[0] == '"' || rest[0] == '\'' || rest[0] == '`') return quotedToken(text, at);
  if (rest.starts_with("“") || rest.starts_with("‘"))
    return tl::unexpected(ExpressionError{"this is a curly quote; write \" or '", at, at + 3});
  for (const std::string_view sign :
       {"==", "!=", "<=", ">=", "&&", "||", "=", "<", ">", "!", "(", ")", "[", "]", ",", "*", "%"}) {
    if (rest.starts_with(sign))
      return ExpressionToken{ExpressionToken::Kind::Sign, std::string(sign), 0, at, at + sign.size()};
  }
  // These may also begin a key or a number.
  if ((rest[0] == '+' || rest[0] == '-' || rest[0] == '/') &&
      (followsOperand || rest.size() == 1 || !isKeyLetter(rest[1])))
    return ExpressionToken{ExpressionToken::Kind::Sign, {rest[0]}, 0, at, at + 1};
  if (rest.size() > 1 && rest[0] == '@' && isKeyLetter(rest[1])) {
    const ExpressionToken name = wordToken(text, at + 1);
    return ExpressionToken{ExpressionToken::Kind::Column, name.text, 0, at, name.end};
  }
  if (isKeyLetter(rest[0]) || rest[0] == '+') return wordToken(text, at);
  return tl::unexpected(ExpressionError{
      fmt::format("{} has no meaning here; put a key that has it in backticks", quoteName(rest.substr(0, 1))), at,
      at + 1});
}

std::string inQuotes(Bytes bytes, char quote) {
  const bool plain = printable(bytes) == bytes;
  std::string text(1, quote);
  for (const char letter : bytes) {
    if (letter == quote || letter == '\\') text += '\\';
    text += plain || absl::ascii_isprint(letter) ? std::string(1, letter)
                                                 : fmt::format("\\x{:02x}", static_cast<std::uint8_t>(letter));
  }
  return text + quote;
}

}  // namespace

bool ExpressionToken::is(std::string_view wordOrSign) const {
  return (kind == Kind::Word || kind == Kind::Sign) && sameIgnoringCase(text, wordOrSign);
}

std::optional<Measure> measureNamed(const ExpressionToken& token) {
  const auto known = std::ranges::find_if(kMeasureNames, [&](auto name) { return token.is(name); });
  return known == kMeasureNames.end() ? std::nullopt
                                      : std::optional(static_cast<Measure>(known - kMeasureNames.begin()));
}

bool isKeyLetter(char letter) {
  return absl::ascii_isalnum(letter) || static_cast<signed char>(letter) < 0 ||
         std::string_view("_/.-:").find(letter) != std::string_view::npos;
}

bool isFilterKeyword(std::string_view word) {
  return std::ranges::any_of(std::array{"and", "or", "not", "in", "contains", "matches"},
                             [&](const char* keyword) { return sameIgnoringCase(word, keyword); });
}

ExpressionResult<std::vector<ExpressionToken>> expressionTokens(std::string_view text) {
  std::vector<ExpressionToken> tokens;
  for (std::size_t at = 0; at < text.size();) {
    if (absl::ascii_isspace(text[at])) {
      ++at;
      continue;
    }
    auto token = tokenAt(text, at, !tokens.empty() && endsOperand(tokens.back()));
    if (!token) return tl::unexpected(token.error());
    at = token->end;
    tokens.push_back(std::move(*token));
  }
  tokens.push_back({.begin = text.size(), .end = text.size()});
  return tokens;
}

std::string filterKey(Bytes key) {
  const bool bare = !key.empty() && (absl::ascii_isalpha(key[0]) || key[0] == '_') && !isFilterKeyword(key) &&
                    std::ranges::all_of(key, isKeyLetter) && printable(key) == key;
  return bare ? std::string(key) : inQuotes(key, '`');
}

std::string filterString(Bytes value) {
  return inQuotes(value, '"');
}

std::string filterCall(std::string_view function, Bytes key) {
  return fmt::format("{}({})", function, filterKey(key));
}

}  // namespace rs
