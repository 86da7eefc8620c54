#include "core/dataset/file_list.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include <absl/cleanup/cleanup.h>
#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <fnmatch.h>
#include <glob.h>
#include <unistd.h>

namespace rs {
namespace {

namespace fs = std::filesystem;

constexpr std::array kSidecars{".*",
                               "*.json",
                               "*.pbtxt",
                               "*.txt",
                               "_SUCCESS",
                               "*.crc",
                               "checkpoint",
                               "*.index",
                               "*.meta",
                               "*.data-[0-9]*-of-[0-9]*",
                               "saved_model.pb",
                               "fingerprint.pb",
                               "keras_metadata.pb"};
constexpr std::array kModelParts{"variables", "assets", "assets.extra"};
constexpr std::array kRecordNames{"*record*", "*.tfr*", "*-of-[0-9]*", "part-*", "*.gz"};
constexpr const char* kDigits = "0123456789";

bool nameMatches(const Path& path, std::span<const char* const> patterns) {
  const std::string name = path.filename();
  return std::ranges::any_of(patterns, [&](auto pattern) { return fnmatch(pattern, name.c_str(), FNM_CASEFOLD) == 0; });
}

bool holdsModel(const Path& folder) {
  std::error_code ignored;
  return fs::exists(folder / "saved_model.pb", ignored) || fs::exists(folder / "saved_model.pbtxt", ignored);
}

/// A name of the form PREFIX + number + "-of-" + total + SUFFIX.
struct ShardName {
  std::string prefix;
  std::string rest;
  std::size_t width = 0;
  std::uint64_t number = 0;
  std::uint64_t total = 0;

  static std::optional<ShardName> of(const Path& file) {
    const std::string& path = file.native();
    const std::size_t of = path.rfind("-of-");
    if (of == std::string::npos || of == 0 || path.find('/', of) != std::string::npos) return std::nullopt;
    const std::size_t start = path.find_last_not_of(kDigits, of - 1) + 1;
    ShardName name{.prefix = path.substr(0, start), .rest = path.substr(of), .width = of - start};
    const std::string total = name.rest.substr(4, name.rest.find_first_not_of(kDigits, 4) - 4);
    const bool numbered =
        absl::SimpleAtoi(path.substr(start, name.width), &name.number) && absl::SimpleAtoi(total, &name.total);
    return numbered ? std::optional(name) : std::nullopt;
  }

  [[nodiscard]] Path withNumber(std::uint64_t other) const {
    return fmt::format("{}{:0{}}{}", prefix, other, width, rest);
  }
};

std::vector<Path> entriesOf(const Path& folder, std::error_code& error) {
  std::vector<Path> entries;
  for (fs::directory_iterator entry(folder.empty() ? "." : folder, error), end; !error && entry != end;
       entry.increment(error)) {
    entries.push_back(folder / entry->path().filename());
  }
  return entries;
}

std::vector<Path> matchesOf(const std::string& pattern) {
  glob_t found{};
  const absl::Cleanup freer = [&found] { globfree(&found); };
  if (glob(pattern.c_str(), GLOB_NOSORT | GLOB_BRACE | GLOB_TILDE, nullptr, &found) != 0) return {};
  return {found.gl_pathv, found.gl_pathv + found.gl_pathc};
}

class Lister {
 public:
  explicit Lister(std::stop_token stop) : stop_(std::move(stop)) {}

  Status add(const std::string& name) {
    const std::size_t before = files_.size();
    std::error_code error;
    const fs::file_status status = fs::status(name, error);
    if (fs::is_directory(status)) {
      addFolder(name);
      if (files_.size() > before) return {};
      if (holdsModel(name)) return fail("{} is a SavedModel, not a dataset", name);
      return fail("the folder {} holds no files of records", name);
    }
    if (fs::exists(status)) {
      files_.push_back({name});
      namedOneByOne_.insert(name);
      return {};
    }
    addShards(name);
    if (files_.size() == before) addGlob(name);
    if (files_.size() > before) return {};
    if (name.find_first_of("*?[@") != std::string::npos) return fail("no file of records matches {}", name);
    return fail("cannot read {}: {}", name, error.message());
  }

  FileList finish() {
    std::ranges::stable_sort(files_, [](const ListedFile& left, const ListedFile& right) {
      return strverscmp(left.path.c_str(), right.path.c_str()) < 0;
    });
    std::set<Path> seen;
    std::erase_if(files_, [&](const ListedFile& file) {
      std::error_code ignored;
      return !seen.insert(fs::absolute(file.path, ignored).lexically_normal()).second;
    });
    return {.files = files_, .missing = findMissing()};
  }

 private:
  void addFound(const Path& path) {
    std::error_code ignored;
    if (fs::is_directory(path, ignored)) {
      const bool hidden = path.filename().string().starts_with('.');
      if (!hidden && !(nameMatches(path, kModelParts) && holdsModel(path.parent_path()))) addFolder(path);
    } else if (!nameMatches(path, kSidecars)) {
      files_.push_back({path, nameMatches(path, kRecordNames)});
    }
  }

  void addFolder(const Path& folder) {
    std::error_code error;
    // Links may lead back to a folder that we are in.
    const Path real = fs::canonical(folder, error);
    if (stop_.stop_requested() || !entered_.insert(real).second) return;
    for (const Path& entry : entriesOf(folder, error)) addFound(entry);
    entered_.erase(real);
    // Listed as a file, an unreadable folder gets its message when it is opened.
    if (error) files_.push_back({folder});
  }

  void addGlob(const std::string& pattern) {
    for (const Path& path : matchesOf(pattern)) addFound(path);
    // glob() passes over a folder that it may not look into, where matches may well lie.
    for (std::size_t end = pattern.find('/', 1); end != std::string::npos; end = pattern.find('/', end + 1)) {
      const bool listed = pattern.find_first_of("*?[", end) < pattern.find('/', end + 1);
      for (const Path& folder : matchesOf(pattern.substr(0, end))) {
        std::error_code ignored;
        if (fs::is_directory(folder, ignored) && access(folder.c_str(), listed ? R_OK | X_OK : X_OK) != 0)
          files_.push_back({folder});
      }
    }
  }

  /// "name@N", or "name@N.suffix".
  void addShards(const std::string& name) {
    const std::size_t at = name.rfind('@');
    if (at == std::string::npos) return;
    const std::size_t end = std::min(name.find_first_not_of(kDigits, at + 1), name.size());
    std::uint64_t total = 0;
    if (!absl::SimpleAtoi(name.substr(at + 1, end - at - 1), &total)) return;
    const Path prefix = name.substr(0, at) + "-";
    std::error_code ignored;
    for (const Path& entry : entriesOf(prefix.parent_path(), ignored)) {
      const auto shard = ShardName::of(entry);
      if (shard && shard->prefix == prefix && shard->total == total && shard->rest.ends_with(name.substr(end))) {
        addFound(entry);
      }
    }
  }

  [[nodiscard]] std::vector<MissingShards> findMissing() const {
    struct Family {
      ShardName name;
      RecordSet present;
    };
    // Keyed without the suffix, since some shards of a family may be compressed and others not.
    std::map<std::pair<std::string, std::uint64_t>, Family> families;
    for (const ListedFile& file : files_) {
      if (const auto name = ShardName::of(file.path)) {
        families.try_emplace({name->prefix, name->total}, Family{*name}).first->second.present.add(name->number);
      }
    }
    std::erase_if(families, [&](const auto& entry) {
      const auto& [name, present] = entry.second;
      // Whoever opens one shard by its name is not asking about the others.
      return present.size() >= name.total ||
             (present.size() == 1 && namedOneByOne_.contains(name.withNumber(name.number)));
    });
    // A shard that is on disk and was not asked for is not missing.
    std::set<Path> folders;
    for (const auto& [key, family] : families) folders.insert(Path(family.name.prefix).parent_path());
    for (const Path& folder : folders) {
      std::error_code ignored;
      for (const Path& entry : entriesOf(folder, ignored)) {
        const auto name = ShardName::of(entry);
        const auto family = name ? families.find({name->prefix, name->total}) : families.end();
        if (name && family != families.end()) family->second.present.add(name->number);
      }
    }
    std::vector<MissingShards> missing;
    for (const auto& [key, family] : families) {
      const ShardName& name = family.name;
      const std::uint64_t first = family.present.contains(name.total) && !family.present.contains(0) ? 1 : 0;
      RecordSet absent;
      std::uint64_t from = first;
      for (const Range& range : family.present.ranges()) absent.add({std::exchange(from, range.end), range.begin});
      absent.add({from, first + name.total});
      absent = absent.within({first, first + name.total});
      if (!absent.empty()) missing.push_back({name.withNumber(absent.ranges()[0].begin), absent, name.total});
    }
    return missing;
  }

  std::stop_token stop_;
  std::vector<ListedFile> files_;
  std::set<Path> namedOneByOne_;
  std::set<Path> entered_;
};

}  // namespace

Result<FileList> listFiles(std::span<const std::string> names, const std::stop_token& stop) {
  Lister lister(stop);
  for (const std::string& name : names) {
    if (const Status added = lister.add(name); !added) return fail(added);
  }
  FileList list = lister.finish();
  list.names.assign(names.begin(), names.end());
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
