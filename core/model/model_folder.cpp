#include "core/model/model_folder.h"

#include <algorithm>
#include <fstream>
#include <span>
#include <vector>

#include <absl/strings/ascii.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>

#include "core/base/text.h"
#include "core/dataset/places.h"
#include "core/storage/address.h"

namespace rs {
namespace {

constexpr int kMaxModelDepth = 3;
/// Bounds the search after a mistake such as `--model /`.
constexpr std::size_t kMaxEntriesSearched = 20'000;
constexpr std::size_t kMaxModelsListed = 5;

/// Answers "no" where it cannot tell, and keeps the first request that failed.
class ModelFiles {
 public:
  ModelFiles(const FileSystem& fileSystem, std::stop_token stop) : fileSystem_(fileSystem), stop_(std::move(stop)) {}

  Result<FileStatus> stat(const Path& path) {
    return status_.and_then([&] { return noting(fileSystem_.stat(path, stop_)); });
  }
  Result<std::vector<Path>> list(const Path& folder) {
    return status_.and_then([&] { return noting(fileSystem_.list(folder, stop_)); });
  }
  std::vector<Path> entriesOf(const Path& folder) { return list(folder).value_or(std::vector<Path>()); }
  bool isFolder(const Path& path) { return stat(path).value_or(FileStatus()).isFolder; }
  bool hasFile(const Path& path) { return stat(path) && isFile(fileSystem_, path, stop_); }
  std::string textOf(const Path& path, std::uint64_t limit) {
    return hasFile(path) ? noting(readTextAt(fileSystem_, path, limit, stop_)).value_or("") : "";
  }

  /// `answer`, unless a request has failed.
  template <class T>
  [[nodiscard]] Result<T> trusted(Result<T> answer) const {
    return status_ ? std::move(answer) : fail(status_);
  }

 private:
  template <class T>
  Result<T> noting(Result<T> answer) {
    if (!answer && answer.error().remedy == Remedy::TryAgain) status_ = fail(answer);
    return answer;
  }

  const FileSystem& fileSystem_;
  std::stop_token stop_;
  Status status_;
};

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
std::optional<Path> latestCheckpointFile(ModelFiles& files, const Path& folder, const std::string& ending) {
  constexpr std::uint64_t kMaxStateSize = 1 << 20;
  const std::string state = files.textOf(folder / "checkpoint", kMaxStateSize);
  const std::vector<std::string> quoted = absl::StrSplit(state, absl::MaxSplits('"', 2));
  // Only its name counts: the path is often that of the machine where it was trained.
  if (quoted.size() == 3) {
    if (Path named = folder / (quoted[1].substr(quoted[1].find_last_of("/\\") + 1) + ending); files.hasFile(named))
      return named;
  }
  std::optional<Path> latest;
  for (const Path& file : files.entriesOf(folder)) {
    if (file.extension() == ending && files.hasFile(file) && (!latest || stepOrder(file) > stepOrder(*latest)))
      latest = file;
  }
  return latest;
}

std::optional<Path> savedModelIn(ModelFiles& files, const Path& folder) {
  for (const std::string_view name : {kSavedModelFile, kSavedModelTextFile}) {
    if (files.hasFile(folder / name)) return folder / name;
  }
  return std::nullopt;
}

tl::unexpected<Error> weightsOnly(const Path& path) {
  return fail(
      "{} is a checkpoint with weights but no graph (no .meta file), as TensorFlow 2 writes them. Build the model in "
      "Python, restore the weights, and save it with model.export(\"folder\") or tf.saved_model.save",
      path.string());
}

tl::unexpected<Error> otherFormat(ModelFiles& files, const Path& path) {
  std::string start(8, '\0');
  if (!isAddress(path.native()) && files.hasFile(path))
    std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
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
Result<std::vector<Path>> nearestModels(ModelFiles& files, const Path& top) {
  std::vector<Path> level{top};
  std::vector<Path> models;
  std::size_t searched = 0;
  for (int depth = 0; depth < kMaxModelDepth && models.empty(); ++depth) {
    std::vector<Path> below;
    for (const Path& folder : level) {
      const auto entries = files.list(folder);
      if (!entries && depth == 0) return fail(entries);
      for (const Path& entry : entries.value_or(std::vector<Path>())) {
        if (++searched > kMaxEntriesSearched) {
          return fail("{} has no {}, and too many files to search; choose the model's own folder", top.string(),
                      kSavedModelFile);
        }
        if (!files.isFolder(entry) || entry.filename().native().starts_with('.')) continue;
        (savedModelIn(files, entry) ? models : below).push_back(entry);
      }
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

Result<Path> locateAmong(ModelFiles& files, const Path& path) {
  const auto status = files.stat(path);
  if (status && status->isFolder) {
    if (const auto file = savedModelIn(files, path)) return *file;
    if (const auto file = latestCheckpointFile(files, path, ".meta")) return *file;
    const auto models = nearestModels(files, path);
    if (!models) return fail(models);
    if (models->empty() && latestCheckpointFile(files, path, ".index")) return weightsOnly(path);
    return chooseModel(path, *models).map([&](const Path& folder) {
      return savedModelIn(files, folder).value_or(folder);
    });
  }
  if (status && (path.filename() == kSavedModelFile || path.filename() == kSavedModelTextFile)) return path;
  const std::string prefix = checkpointPrefix(path);
  if (files.hasFile(prefix + ".meta")) return Path(prefix + ".meta");
  if (files.hasFile(prefix + ".index")) return weightsOnly(path);
  if (!status) return fail(status);

  if (path.filename() == "checkpoint") return locateAmong(files, path.has_parent_path() ? path.parent_path() : ".");
  return otherFormat(files, path);
}

void addFilesBelow(ModelFiles& files, const Path& folder, std::vector<Path>& found) {
  if (!files.isFolder(folder)) return;
  for (const Path& entry : files.entriesOf(folder))
    files.isFolder(entry) ? addFilesBelow(files, entry, found) : found.push_back(entry);
}

}  // namespace

Result<Path> locateModel(const FileSystem& fileSystem, const Path& path, const std::stop_token& stop) {
  ModelFiles files(fileSystem, stop);
  return files.trusted(locateAmong(files, path));
}

Result<std::vector<Path>> filesOfModel(const FileSystem& fileSystem, const Path& file, const std::stop_token& stop) {
  ModelFiles files(fileSystem, stop);
  const Path folder = file.parent_path();
  const bool isCheckpoint = file.extension() == ".meta";
  std::vector<Path> found{file};
  for (const Path& entry : files.entriesOf(folder)) {
    const std::string name = entry.filename();
    const bool isWeights = entry != file && entry != checkpointPrefix(entry) && entry.stem() == file.stem();
    // A checkpoint's vocabularies may lie beside it.
    const bool isVocabulary = name.ends_with(".txt") || name.find("vocab") != name.npos;
    if (name == "assets" || (!isCheckpoint && name == "variables")) {
      addFilesBelow(files, entry, found);
    } else if ((isCheckpoint ? isWeights || isVocabulary : name == "fingerprint.pb") && files.hasFile(entry)) {
      found.push_back(entry);
    }
  }
  // A web server has no listing, but the usual names can be tried.
  if (found.size() == 1 && !isCheckpoint) {
    for (const char* name : {"variables/variables.index", "variables/variables.data-00000-of-00001"}) {
      if (files.hasFile(folder / name)) found.push_back(folder / name);
    }
  }
  return files.trusted(Result<std::vector<Path>>(found));
}

}  // namespace rs
