#include "core/spec/python/tokens.h"

#include <algorithm>
#include <array>
#include <utility>

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>

namespace rs::python {
namespace {

bool isNameLetter(char letter) {
  return absl::ascii_isalnum(letter) || letter == '_' || static_cast<unsigned char>(letter) >= 0x80;
}

/// Python keeps an escape that it does not know, and joins lines after a backslash.
std::string unescaped(std::string_view body, bool isBytes) {
  std::string known;
  for (std::size_t at = 0; at < body.size(); ++at) {
    if (body[at] != '\\' || at + 1 == body.size()) {
      known += body[at];
      continue;
    }
    const char letter = body[++at];
    if (letter == 'x' && at + 2 < body.size()) {
      // Python takes two digits, where C takes all that follow.
      const std::string digits(body.substr(at + 1, 2));
      known += isBytes ? fmt::format("\\{:03o}", std::strtoul(digits.c_str(), nullptr, 16)) : "\\u00" + digits;
      at += 2;
    } else if (letter != '\n') {
      known += std::string_view("\\'\"abfnrtv01234567uU").find(letter) == std::string_view::npos ? "\\\\" : "\\";
      known += letter;
    }
  }
  std::string text;
  return absl::CUnescape(known, &text) ? text : std::string(body);
}

class Splitter {
 public:
  explicit Splitter(std::string_view source) : rest_(source) {}

  Result<std::vector<Line>> run() && {
    startRow();
    while (!rest_.empty()) takeNext();
    if (!open_.empty()) return fail("line {}: `{}` is never closed", open_.back().line, open_.back().text);
    endLine();
    return std::move(lines_);
  }

 private:
  bool skip(std::string_view start) {
    const bool found = rest_.starts_with(start);
    if (found) rest_.remove_prefix(start.size());
    return found;
  }
  std::string_view take(std::size_t size) {
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(taken.size());
    return taken;
  }
  bool skipLineEnd() { return skip("\r\n") || skip("\n") || skip("\r"); }
  /// Code that is copied from a web page often has no-break spaces.
  bool skipSpace() {
    return skip(" ") || skip("\t") || skip("\f") || skip("\u00A0") || skip("\u200B") || skip("\uFEFF");
  }
  void add(Token::Kind kind, std::string_view text) { line_.tokens.push_back({kind, std::string(text), row_}); }

  void endLine() {
    if (line_.tokens.empty()) return;
    add(Token::Kind::End, "");
    lines_.push_back(line_);
    line_.tokens.clear();
  }

  void startRow() {
    ++row_;
    if (!skip(">>> ")) skip("... ");
    if (!open_.empty()) return;
    endLine();
    line_.indent = 0;
    for (bool tab = rest_.starts_with('\t'); skipSpace(); tab = rest_.starts_with('\t'))
      line_.indent += tab ? 8 - line_.indent % 8 : 1;
    if (rest_.starts_with('%') || rest_.starts_with('!')) take(rest_.find_first_of("\r\n"));
  }

  void takeNext() {
    if (skipSpace()) return;
    if (skipLineEnd()) return startRow();
    if (skip("\\")) {
      row_ += skipLineEnd() ? 1 : 0;
    } else if (rest_[0] == '#') {
      take(rest_.find_first_of("\r\n"));
    } else if (rest_[0] == '"' || rest_[0] == '\'') {
      takeString("");
    } else if (absl::ascii_isdigit(rest_[0]) ||
               (rest_.size() > 1 && rest_[0] == '.' && absl::ascii_isdigit(rest_[1]))) {
      takeNumber();
    } else if (rest_.starts_with("\xE2\x80")) {
      add(Token::Kind::Stray, take(3));
    } else if (isNameLetter(rest_[0])) {
      takeName();
    } else if (open_.empty() && skip(";")) {
      // What follows belongs to any block that the line has opened.
      const bool inBlock = std::ranges::any_of(line_.tokens, [](const Token& token) { return token.is(":"); });
      endLine();
      line_.indent += inBlock ? 1 : 0;
    } else {
      takeMark();
    }
  }

  void takeName() {
    std::size_t size = 0;
    while (size < rest_.size() && isNameLetter(rest_[size]) && !rest_.substr(size).starts_with("\u00A0")) ++size;
    const std::string_view name = take(size);
    const bool isPrefix = size <= 2 && name.find_first_not_of("rRbBuUfF") == std::string_view::npos;
    if (isPrefix && (rest_.starts_with('"') || rest_.starts_with('\''))) return takeString(name);
    add(Token::Kind::Name, name);
  }

  void takeNumber() {
    std::size_t size = 1;
    const auto goesOn = [&](char letter) {
      const bool exponent = absl::ascii_tolower(rest_[size - 1]) == 'e' && (letter == '-' || letter == '+');
      return absl::ascii_isalnum(letter) || letter == '.' || letter == '_' || exponent;
    };
    while (size < rest_.size() && goesOn(rest_[size])) ++size;
    add(Token::Kind::Number, take(size));
  }

  void takeString(std::string_view prefix) {
    const auto has = [prefix](const char* letters) { return prefix.find_first_of(letters) != std::string_view::npos; };
    const std::string_view quote = take(rest_.starts_with(std::string(3, rest_[0])) ? 3 : 1);
    std::size_t size = 0;
    while (size < rest_.size() && !rest_.substr(size).starts_with(quote) && (quote.size() == 3 || rest_[size] != '\n'))
      size += rest_[size] == '\\' ? 2 : 1;
    const std::string_view body = take(size);
    if (skip(quote)) {
      add(has("fF") ? Token::Kind::Template : Token::Kind::String,
          has("rR") ? std::string(body) : unescaped(body, has("bB")));
    } else {
      add(Token::Kind::Stray, quote);
    }
    row_ += static_cast<int>(std::ranges::count(body, '\n'));
  }

  void takeMark() {
    constexpr std::array kPairs{"**", "//", "==", "!=", "<=", ">=", "->", "+=", "-=", "*=", "/=", "|=", "<<", ">>"};
    const bool pair = std::ranges::any_of(kPairs, [this](const char* mark) { return rest_.starts_with(mark); });
    add(Token::Kind::Mark, take(pair ? 2 : 1));
    const Token& mark = line_.tokens.back();
    if (mark.is("(") || mark.is("[") || mark.is("{")) open_.push_back(mark);
    if (!mark.is(")") && !mark.is("]") && !mark.is("}")) return;
    // A pasted fragment may end with brackets that were opened before it.
    (open_.empty() ? line_.tokens : open_).pop_back();
  }

  std::string_view rest_;
  int row_ = 0;
  Line line_;
  std::vector<Line> lines_;
  std::vector<Token> open_;
};

}  // namespace

Result<std::vector<Line>> linesOf(std::string_view source) {
  return Splitter(source).run();
}

}  // namespace rs::python
