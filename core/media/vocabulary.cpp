#include "core/media/vocabulary.h"

#include <algorithm>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_replace.h>

namespace rs {
namespace {

constexpr const char* kWordMark = "\u2581";

}  // namespace

Vocabulary::Vocabulary(Path path, std::vector<std::string> tokens)
    : path_(std::move(path)), tokens_(std::move(tokens)) {
  marksWords_ =
      10 * std::ranges::count_if(tokens_, [](const std::string& each) { return each.starts_with(kWordMark); }) >
      std::ssize(tokens_);
}

std::string Vocabulary::token(std::int64_t id) const {
  return has(id) ? tokens_[id] : fmt::format("[?{}]", id);
}

std::string Vocabulary::text(std::span<const std::int64_t> ids) const {
  std::string text;
  for (const std::int64_t id : ids) {
    const std::string piece = token(id);
    if (absl::EqualsIgnoreCase(piece, "[PAD]") || absl::EqualsIgnoreCase(piece, "<pad>")) continue;
    if (!marksWords_) {
      text += piece.size() > 2 && piece.starts_with("##") ? piece.substr(2) : ' ' + piece;
    } else if (piece.size() == 6 && piece.starts_with("<0x")) {
      text += static_cast<char>(std::strtol(&piece[3], nullptr, 16));
    } else {
      text += absl::StrReplaceAll(piece, {{kWordMark, " "}});
    }
  }
  return std::string(absl::StripAsciiWhitespace(text));
}

}  // namespace rs
