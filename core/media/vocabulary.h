// The tokens that ids stand for. Immutable, so usable on any thread.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/base/files.h"

namespace rs {

class Vocabulary {
 public:
  /// Tells WordPiece, SentencePiece and plain words apart by their marks.
  Vocabulary(Path path, std::vector<std::string> tokens);

  [[nodiscard]] const Path& path() const { return path_; }
  [[nodiscard]] std::size_t size() const { return tokens_.size(); }
  [[nodiscard]] bool has(std::int64_t id) const { return id >= 0 && id < std::ssize(tokens_); }

  /// As the file spells it; "[?123]" for an id that it lacks.
  [[nodiscard]] std::string token(std::int64_t id) const;
  /// Pieces are joined into words, and padding is left out.
  [[nodiscard]] std::string text(std::span<const std::int64_t> ids) const;

 private:
  Path path_;
  std::vector<std::string> tokens_;
  /// Whether a mark starts each word. Otherwise one starts each further piece.
  bool marksWords_ = false;
};
using VocabularyPtr = std::shared_ptr<const Vocabulary>;

}  // namespace rs
