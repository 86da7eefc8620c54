#include "core/media/infer/vocabulary_file.h"

#include <absl/strings/str_split.h>
#include <fnmatch.h>

#include "core/base/child_process.h"
#include "core/dataset/places.h"
#include "core/messages/fields.h"
#include "core/storage/address.h"

namespace rs {
namespace {

/// The library has a protobuf of its own built in, so it lives in another process.
Result<std::vector<std::string>> piecesOfModel(Bytes model, const std::stop_token& stop) {
  std::string request;
  appendRaw<std::uint64_t>(request, model.size());
  return ChildProcess::start({helperProgram("recordscope-pieces")}, "SentencePiece")
      .and_then([&](const auto& helper) { return helper->exchange(request.append(model), stop); })
      .map([](const std::string& pieces) -> std::vector<std::string> { return absl::StrSplit(pieces, '\0'); });
}

Result<std::vector<std::string>> tokensOfText(std::string content, const Path& path) {
  const auto text = asText(std::move(content), path);
  if (!text) return fail(text);
  if (text->starts_with("{\"") || text->starts_with("{\n ") || text->starts_with("{\r\n "))
    return fail("{} is JSON; give a vocab.txt with one token a line, or a SentencePiece model", path.string());
  // Every line counts, since its number is the id.
  std::vector<std::string> tokens = absl::StrSplit(*text, '\n');
  for (std::string& token : tokens) token.erase(std::min(token.find_first_of("\t\r"), token.size()));
  while (!tokens.empty() && tokens.back().empty()) tokens.pop_back();
  if (tokens.empty()) return fail("{} has no tokens", path.string());
  return tokens;
}

}  // namespace

Result<VocabularyPtr> readVocabulary(const std::string& name, const std::stop_token& stop) {
  constexpr std::uint64_t kMaxSize = 256 << 20;
  const Path path = publicName(name);
  const auto content = readBytesAt(*fileSystemOf(path), path, kMaxSize, stop);
  if (!content) return fail(content);
  // Each piece has its score, and the first is 0.
  const bool isModel = content->find('\0') != std::string::npos && !sizedField(*content, {1, 1}).empty();
  return (isModel ? piecesOfModel(*content, stop) : tokensOfText(*content, path))
      .map(
          [&](std::vector<std::string> tokens) { return std::make_shared<const Vocabulary>(path, std::move(tokens)); });
}

std::optional<Path> vocabularyBeside(const ListedFile& file, const std::stop_token& stop) {
  if (!file.hasNeighbours()) return std::nullopt;
  const auto entries = file.fileSystem->list(file.path.parent_path(), stop).value_or(std::vector<Path>());
  for (const char* pattern : {"vocab.txt", "*vocab*.txt", "*.model", "*.spm", "*.vocab"}) {
    for (const Path& entry : entries) {
      if (fnmatch(pattern, entry.filename().c_str(), FNM_CASEFOLD | FNM_PERIOD) == 0) return entry;
    }
  }
  return std::nullopt;
}

}  // namespace rs
