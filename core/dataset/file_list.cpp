#include "core/dataset/file_list.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <fnmatch.h>

#include "core/base/log.h"
#include "core/base/text.h"
#include "core/dataset/places.h"
#include "core/dataset/translation.h"
#include "core/storage/address.h"
#include "core/storage/pipe.h"
#include "core/storage/remote/block_cache.h"

namespace rs {
namespace {

constexpr std::array kSidecars{".*",
                               "*.json",
                               "*.pbtxt",
                               "*.txt",
                               "_SUCCESS",
                               "*.crc",
                               "*.rscan",
                               "*.rprints*",
                               "*.spec",
                               "*.proto",
                               "snapshot.metadata",
                               "dataset_spec.pb",
                               "checkpoint",
                               "*.index",
                               "*.meta",
                               "*.data-[0-9]*-of-[0-9]*",
                               "saved_model.pb",
                               "fingerprint.pb",
                               "keras_metadata.pb"};
constexpr std::array kModelParts{"variables", "assets", "assets.extra"};
constexpr std::array kRecordNames{"*record*", "*.tfr*", "*-of-[0-9]*", "*.snapshot", "part-*", "*.gz"};
constexpr const char* kDigits = "0123456789";

bool nameMatches(const Path& path, std::span<const char* const> patterns) {
  const std::string name = path.filename();
  return std::ranges::any_of(patterns, [&](auto pattern) { return fnmatch(pattern, name.c_str(), FNM_CASEFOLD) == 0; });
}

class Lister {
 public:
  explicit Lister(std::stop_token stop) : stop_(std::move(stop)) {}

  Status add(const std::string& name, FileSystemPtr fileSystem) {
    fileSystem_ = std::move(fileSystem);
    const Status added = addName(name);
    return failedRequest_ ? tl::unexpected(*failedRequest_) : added;
  }

  FileList finish() {
    std::ranges::stable_sort(files_, [](const ListedFile& left, const ListedFile& right) {
      return strverscmp(left.path.c_str(), right.path.c_str()) < 0;
    });
    std::set<Path> seen;
    std::erase_if(files_, [&](const ListedFile& file) { return !seen.insert(wholeName(file.path)).second; });
    return {.files = files_, .missing = findMissing()};
  }

 private:
  Status addName(const std::string& name) {
    const std::size_t before = files_.size();
    const auto status = noting(fileSystem_->stat(name, stop_));
    if (failedRequest_) return {};
    if (status && status->isFolder) {
      addFolder(name, status->version);
      if (files_.size() > before) return {};
      if (holdsModel(name)) return fail("{} is a SavedModel, not a dataset", name);
      return fail("the folder {} holds no files of records", name);
    }
    if (status) {
      addFile(name);
      namedOneByOne_.insert(name);
      return {};
    }
    addShards(name);
    if (files_.size() == before && !failedRequest_) addGlob(name);
    if (files_.size() > before) return {};
    if (name.find_first_of("*?[@") != std::string::npos) return fail("no file of records matches {}", name);
    return fail(status);
  }

  /// A request that failed must not pass for a file that is not there.
  template <class T>
  Result<T> noting(Result<T> answer) {
    if (!answer && answer.error().remedy == Remedy::TryAgain && !failedRequest_) failedRequest_ = answer.error();
    return answer;
  }

  [[nodiscard]] bool holdsModel(const Path& folder) const {
    return fileSystem_->stat(folder / "saved_model.pb", stop_) ||
           fileSystem_->stat(folder / "saved_model.pbtxt", stop_);
  }

  void addFile(const Path& path, bool expected = true) { files_.push_back({path, expected, fileSystem_}); }

  void addFound(const Path& path) {
    if (const auto status = noting(fileSystem_->stat(path, stop_)); status && status->isFolder) {
      const bool hidden = path.filename().string().starts_with('.');
      if (!hidden && !(nameMatches(path, kModelParts) && holdsModel(path.parent_path())))
        addFolder(path, status->version);
    } else if (!nameMatches(path, kSidecars)) {
      addFile(path, nameMatches(path, kRecordNames));
    }
  }

  void addFolder(const Path& folder, const FileVersion& version) {
    // Links may lead back to a folder that we are in.
    const auto isThis = [&](const FileVersion& other) { return other.sameFile(version); };
    if (stop_.stop_requested() || failedRequest_ || std::ranges::any_of(entered_, isThis)) return;
    const auto entries = noting(fileSystem_->list(folder, stop_));
    // Listed as a file, an unreadable folder gets its message when it is opened.
    if (!entries) return addFile(folder);
    entered_.push_back(version);
    for (const Path& entry : *entries) addFound(entry);
    entered_.pop_back();
  }

  void addGlob(const std::string& pattern) {
    const GlobMatches matches = noting(fileSystem_->glob(pattern, stop_)).value_or(GlobMatches());
    for (const Path& path : matches.paths) addFound(path);
    for (const Path& folder : matches.unreadable) addFile(folder);
  }

  /// "name@N", or "name@N.suffix".
  void addShards(const std::string& name) {
    const std::size_t at = name.rfind('@');
    if (at == std::string::npos) return;
    const std::size_t end = std::min(name.find_first_not_of(kDigits, at + 1), name.size());
    std::uint64_t total = 0;
    if (!absl::SimpleAtoi(name.substr(at + 1, end - at - 1), &total)) return;
    const Path prefix = name.substr(0, at) + "-";
    for (const Path& entry : noting(fileSystem_->list(prefix.parent_path(), stop_)).value_or(std::vector<Path>())) {
      const auto shard = ShardName::of(entry);
      if (shard && shard->prefix == prefix && shard->total == total && shard->rest.ends_with(name.substr(end))) {
        addFound(entry);
      }
    }
  }

  [[nodiscard]] std::vector<MissingShards> findMissing() const {
    ShardFamilies named;
    std::map<Path, FileSystemPtr> fileSystems;
    for (const ListedFile& file : files_) {
      named.add(file.path);
      fileSystems.emplace(file.path.parent_path(), file.fileSystem);
    }
    std::erase_if(named.families, [&](const auto& entry) {
      const auto& [name, present] = entry.second;
      // Whoever opens one shard by its name is not asking about the others.
      return present.size() >= name.total ||
             (present.size() == 1 && namedOneByOne_.contains(name.withNumber(name.number)));
    });
    const auto folderOf = [](const auto& entry) { return entry.second.name.withNumber(0).parent_path(); };
    std::set<Path> folders;
    for (const auto& entry : named.families) folders.insert(folderOf(entry));
    for (const Path& folder : folders) {
      const auto entries = fileSystems.at(folder)->list(folder, stop_);
      // With no listing, as on a web server, nothing is known to be missing.
      if (!entries) std::erase_if(named.families, [&](const auto& entry) { return folderOf(entry) == folder; });
      // A shard that is on disk and was not asked for is not missing.
      for (const Path& entry : entries.value_or(std::vector<Path>())) named.add(entry, false);
    }
    return named.missing();
  }

  /// Of the name that is being added.
  FileSystemPtr fileSystem_;
  std::optional<Error> failedRequest_;
  std::stop_token stop_;
  std::vector<ListedFile> files_;
  std::set<Path> namedOneByOne_;
  std::vector<FileVersion> entered_;
};

}  // namespace

bool ListedFile::hasNeighbours() const {
  return fileSystem->isRemote() ? !hasSecret(path.native()) : !isPipe(path);
}

std::uint64_t FileList::remoteBytes() const {
  std::uint64_t bytes = 0;
  for (const ListedFile& file : files) {
    if (file.fileSystem->isRemote()) bytes += file.version().value_or(FileVersion()).size;
  }
  return bytes;
}

std::string FileList::headText() const {
  return fmt::format("the first {} of each file", head == 1 ? "record" : counted(head, "record"));
}

Result<FileList> listFiles(std::span<const std::string> names, const std::stop_token& stop,
                           const FileSystem* fileSystem) {
  FileSystemPtr remote;
  const auto fileSystemFor = [&](const std::string& name) -> Result<FileSystemPtr> {
    if (fileSystem != nullptr) return FileSystemPtr(FileSystemPtr(), fileSystem);
    if (!isAddress(name)) return isPipe(name) ? drainPipe(name, stop) : localFileSystem();
    if (!remote) remote = fileSystemOf(name);
    return remote;
  };
  Lister lister(stop);
  std::vector<std::string> known;
  for (const std::string& given : names) {
    const std::string& name = known.emplace_back(publicName(given));
    const Status added = fileSystemFor(name).and_then([&](const FileSystemPtr& own) { return lister.add(name, own); });
    if (!added) return fail(added);
  }
  FileList list = lister.finish();
  noteSavedDataset(list, stop);
  logVerbose("listed {}", counted(list.files.size(), "file"));
  list.names = std::move(known);
  list.remote = remote;
  list.outgrowsCache = list.remoteBytes() > kSmallDownload && list.remoteBytes() > downloadCacheCapacity();
  return list;
}

std::string splitOf(const Path& path) {
  constexpr std::array<std::string_view, 9> kSplits{"train", "training", "val",  "valid",  "validation",
                                                    "eval",  "dev",      "test", "testing"};
  for (const Path& part : {path.filename(), path.parent_path().filename()}) {
    const std::vector<std::string> words =
        absl::StrSplit(absl::AsciiStrToLower(part.string()), absl::ByAnyChar("-_. 0123456789"));
    const auto split = std::find_first_of(words.rbegin(), words.rend(), kSplits.begin(), kSplits.end());
    if (split != words.rend()) return *split;
  }
  return {};
}

}  // namespace rs
