#include "core/model/model_folder.h"

#include <algorithm>
#include <span>
#include <vector>

#include <absl/strings/ascii.h>
#include <absl/strings/str_join.h>

namespace rs {
namespace {

constexpr int kMaxModelDepth = 3;
/// Keeps a slip such as `--model /` quick.
constexpr std::size_t kMaxEntriesSearched = 20'000;
constexpr std::size_t kMaxModelsListed = 5;

bool holdsModel(const Path& folder) {
  std::error_code ignored;
  return is_regular_file(folder / kSavedModelFile, ignored);
}

bool isVersion(const Path& folder) {
  return std::ranges::all_of(folder.filename().native(), absl::ascii_isdigit);
}

/// Orders numbers of any length, whatever their leading zeros.
std::pair<std::size_t, std::string> versionOrder(const Path& folder) {
  std::string digits = folder.filename();
  digits.erase(0, digits.find_first_not_of('0'));
  return {digits.size(), digits};
}

/// The models on the nearest level below `top` that has any.
Result<std::vector<Path>> nearestModels(const Path& top) {
  std::vector<Path> level{top};
  std::vector<Path> models;
  std::size_t searched = 0;
  for (int depth = 0; depth < kMaxModelDepth && models.empty(); ++depth) {
    std::vector<Path> below;
    for (const Path& folder : level) {
      std::error_code error;
      for (std::filesystem::directory_iterator entry(folder, error), end; entry != end; entry.increment(error)) {
        if (++searched > kMaxEntriesSearched) {
          return fail("{} has no {}, and too many files to search; choose the model's own folder", top.string(),
                      kSavedModelFile);
        }
        std::error_code ignored;
        if (!entry->is_directory(ignored) || entry->path().filename().native().starts_with('.')) continue;
        (holdsModel(entry->path()) ? models : below).push_back(entry->path());
      }
      if (error && depth == 0) return fail("cannot read {}: {}", top.string(), error.message());
    }
    level = std::move(below);
  }
  std::ranges::sort(models);
  return models;
}

Result<Path> chooseModel(const Path& top, const std::vector<Path>& models) {
  if (models.empty()) {
    return fail("{} holds no model: there is no {} in it, or up to {} folders below it", top.string(), kSavedModelFile,
                kMaxModelDepth);
  }
  if (models.size() == 1) return models.front();
  // An export in progress sits beside the versions under another name.
  const Path parent = models.front().parent_path();
  std::vector<Path> versions;
  std::ranges::copy_if(models, std::back_inserter(versions), isVersion);
  if (!versions.empty() && models.back().parent_path() == parent) return std::ranges::max(versions, {}, versionOrder);

  std::vector<std::string> names;
  for (const Path& model : std::span(models).first(std::min(models.size(), kMaxModelsListed))) {
    names.push_back(model.lexically_relative(top));
  }
  return fail("{} holds {} models; choose one: {}{}", top.string(), models.size(), absl::StrJoin(names, ", "),
              names.size() < models.size() ? ", …" : "");
}

}  // namespace

Result<Path> findModelFolder(const Path& path) {
  std::error_code error;
  const auto status = std::filesystem::status(path, error);
  if (error) return fail("cannot read {}: {}", path.string(), error.message());
  if (!is_directory(status)) {
    if (path.filename() == kSavedModelFile) return path.has_parent_path() ? path.parent_path() : ".";
    return fail("{} is not a SavedModel, which is a folder with {} in it", path.string(), kSavedModelFile);
  }
  if (holdsModel(path)) return path;
  return nearestModels(path).and_then([&](const std::vector<Path>& models) { return chooseModel(path, models); });
}

}  // namespace rs
