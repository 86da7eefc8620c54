#include "core/model/model_folder.h"

#include <algorithm>
#include <fstream>
#include <span>
#include <vector>

#include <absl/strings/ascii.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>

#include "core/base/text.h"

namespace rs {
namespace {

constexpr int kMaxModelDepth = 3;
/// Bounds the search after a mistake such as `--model /`.
constexpr std::size_t kMaxEntriesSearched = 20'000;
constexpr std::size_t kMaxModelsListed = 5;

bool isFile(const Path& path) {
  std::error_code ignored;
  return is_regular_file(path, ignored);
}

/// The prefix that a file of a checkpoint has, or else the path itself.
Path checkpointPrefix(const Path& path) {
  const std::string ending = path.extension();
  const bool isPart = ending == ".meta" || ending == ".index" || ending.starts_with(".data-");
  return isPart ? Path(path).replace_extension() : path;
}

/// Orders "model-9" before "model-10".
std::pair<std::size_t, std::string> stepOrder(const Path& file) {
  return {file.native().size(), file};
}

/// The file with this ending of the checkpoint that the folder's `checkpoint` file names, or else of the last one.
std::optional<Path> latestCheckpointFile(const Path& folder, const std::string& ending) {
  constexpr std::uint64_t kMaxStateSize = 1 << 20;
  const std::string state =
      isFile(folder / "checkpoint") ? readFile(folder / "checkpoint", kMaxStateSize).value_or("") : "";
  const std::vector<std::string> quoted = absl::StrSplit(state, absl::MaxSplits('"', 2));
  // Only its name counts: the path is often that of the machine where it was trained.
  if (quoted.size() == 3) {
    if (Path named = folder / (quoted[1].substr(quoted[1].find_last_of("/\\") + 1) + ending); isFile(named))
      return named;
  }
  std::optional<Path> latest;
  std::error_code error;
  std::size_t searched = 0;
  for (std::filesystem::directory_iterator entry(folder, error), end; entry != end && ++searched < kMaxEntriesSearched;
       entry.increment(error)) {
    const Path& file = entry->path();
    if (file.extension() == ending && isFile(file) && (!latest || stepOrder(file) > stepOrder(*latest))) latest = file;
  }
  return latest;
}

std::optional<Path> savedModelIn(const Path& folder) {
  for (const std::string_view name : {kSavedModelFile, kSavedModelTextFile}) {
    if (isFile(folder / name)) return folder / name;
  }
  return std::nullopt;
}

tl::unexpected<Error> weightsOnly(const Path& path) {
  return fail(
      "{} is a checkpoint with weights but no graph (no .meta file), as TensorFlow 2 writes them. Build the model in "
      "Python, restore the weights, and save it with model.export(\"folder\") or tf.saved_model.save",
      path.string());
}

tl::unexpected<Error> otherFormat(const Path& path) {
  std::string start(8, '\0');
  if (isFile(path)) std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  const std::string ending = absl::AsciiStrToLower(path.extension().native());
  if (path.native().ends_with(".weights.h5")) {
    return fail(
        "{} holds Keras weights with no graph. Build the model in Python, call load_weights, then "
        "model.export(\"folder\")",
        path.string());
  }
  if (start.starts_with("\x89HDF") || ending == ".h5" || ending == ".hdf5" || ending == ".keras") {
    return fail(
        "{} is a Keras model, which needs Python to run. Export it as a SavedModel: "
        "keras.models.load_model({}).export(\"folder\")",
        path.string(), pythonLiteral(path.native()));
  }
  if (start.ends_with("TFL3") || ending == ".tflite") {
    return fail(
        "{} is a TensorFlow Lite model, which cannot be turned back. Use the SavedModel that it was converted "
        "from, or export one from the original with model.export(\"folder\")",
        path.string());
  }
  return fail("{} is not a SavedModel, which is a folder with {} in it, nor a checkpoint with a .meta file{}",
              path.string(), kSavedModelFile,
              ending == ".pb" ? ". If it is a frozen graph, import it in Python and export it with "
                                "tf.compat.v1.saved_model.simple_save"
                              : "");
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
        (savedModelIn(entry->path()) ? models : below).push_back(entry->path());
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
    return fail("{} holds no model: there is no {} in it, or up to {} folders below it, and no checkpoint",
                top.string(), kSavedModelFile, kMaxModelDepth);
  }
  if (models.size() == 1) return models.front();
  // An export in progress sits beside the versions under another name.
  const Path parent = models.front().parent_path();
  std::vector<Path> versions;
  std::ranges::copy_if(models, std::back_inserter(versions), isVersion);
  if (!versions.empty() && models.back().parent_path() == parent) return std::ranges::max(versions, {}, versionOrder);

  std::vector<std::string> names;
  for (const Path& model : std::span(models).first(std::min(models.size(), kMaxModelsListed)))
    names.push_back(model.lexically_relative(top));
  return fail("{} holds {} models; choose one: {}{}", top.string(), models.size(), absl::StrJoin(names, ", "),
              names.size() < models.size() ? ", …" : "");
}

}  // namespace

Result<Path> locateModel(const Path& path) {
  std::error_code error;
  const auto status = std::filesystem::status(path, error);
  if (is_directory(status)) {
    if (const auto file = savedModelIn(path)) return *file;
    if (const auto file = latestCheckpointFile(path, ".meta")) return *file;
    const auto models = nearestModels(path);
    if (!models) return fail(models);
    if (models->empty() && latestCheckpointFile(path, ".index")) return weightsOnly(path);
    return chooseModel(path, *models).map([](const Path& folder) { return savedModelIn(folder).value_or(folder); });
  }
  const std::string prefix = checkpointPrefix(path);
  if (isFile(prefix + ".meta")) return Path(prefix + ".meta");
  if (isFile(prefix + ".index")) return weightsOnly(path);
  if (error) return fail("cannot read {}: {}", path.string(), error.message());
  if (path.filename() == kSavedModelFile || path.filename() == kSavedModelTextFile) return path;
  if (path.filename() == "checkpoint") return locateModel(path.has_parent_path() ? path.parent_path() : ".");
  return otherFormat(path);
}

}  // namespace rs
