#include "core/scans/scanned_files.h"

#include "core/dataset/open.h"
#include "core/dataset/places.h"
#include "core/records/index_cache.h"
#include "core/records/indexer.h"
#include "core/storage/address.h"

namespace rs {
namespace {

/// A file under the version that the scan knows it by.
class FileAsScanned final : public RandomAccessFile {
 public:
  FileAsScanned(FileSystemPtr fileSystem, Path path, FilePtr file, const FileVersion& version)
      : fileSystem_(std::move(fileSystem)), path_(std::move(path)), file_(std::move(file)), version_(version) {}

  [[nodiscard]] const FileVersion& version() const override { return version_; }
  [[nodiscard]] bool isRemote() const override { return file_->isRemote(); }
  Status read(std::uint64_t offset, std::span<char> into, const std::stop_token& stop) const override {
    if (isRemote()) followWalk({offset, offset + into.size()});
    return file_->read(offset, into, stop);
  }

 private:
  /// A scan has few marks, so a record may lie a long walk from one. The longer that gets, the more is fetched ahead.
  void followWalk(Range read) const {
    constexpr std::uint64_t kLongWalk = 1 << 20;
    constexpr std::uint64_t kMostAhead = 32 << 20;
    const std::scoped_lock lock(mutex_);
    if (read.begin < walk_.begin || read.begin > walk_.end + kLongWalk) {
      walk_ = read;
      announced_ = 0;
    }
    walk_.end = read.end;
    if (walk_.size() < kLongWalk || read.end <= announced_) return;
    announced_ = read.end + std::min(walk_.size(), kMostAhead);
    fetching_ = fileSystem_->readAhead({{path_, {read.begin, announced_}}});
  }

  FileSystemPtr fileSystem_;
  Path path_;
  FilePtr file_;
  FileVersion version_;
  mutable std::mutex mutex_;
  mutable Range walk_;
  mutable std::uint64_t announced_ = 0;
  mutable std::shared_ptr<void> fetching_;
};

/// Answers from the scan. It asks a server only for a file that is opened.
class ScannedFileSystem final : public FileSystem {
 public:
  ScannedFileSystem(FileSystemPtr real, std::stop_token closed) : real_(std::move(real)), closed_(std::move(closed)) {}

  void add(const Path& path, const FileIndex& index) { known_[path] = {index.version, index.edgeHash}; }

  [[nodiscard]] bool isRemote() const override { return real_->isRemote(); }
  [[nodiscard]] Result<std::vector<Path>> list(const Path& folder, const std::stop_token& stop) const override {
    return isRemote() ? unknown(folder) : real_->list(folder, stop);
  }
  [[nodiscard]] Result<GlobMatches> glob(const std::string& pattern, const std::stop_token& stop) const override {
    return isRemote() ? unknown(pattern) : real_->glob(pattern, stop);
  }
  [[nodiscard]] Result<FileStatus> stat(const Path& path, const std::stop_token& stop) const override {
    if (const auto known = known_.find(path); known != known_.end()) return FileStatus{false, known->second.version};
    return isRemote() ? unknown(path) : real_->stat(path, stop);
  }

  [[nodiscard]] Result<FilePtr> open(const Path& path) const override {
    const auto known = known_.find(path);
    if (known == known_.end()) return isRemote() ? unknown(path) : real_->open(path);
    const auto& [version, edgeHash] = known->second;
    const auto file = versionNow(path).and_then([&](const FileVersion&) { return real_->open(path); });
    if (!file) return fail(file);
    // The scan of a copy does not know when the file itself was written.
    const auto edges = version.modifiedNs == 0 && edgeHash != 0 ? edgeHashOf(**file, closed_) : edgeHash;
    if (!edges) return fail(edges);
    if (*edges != edgeHash) return changed(path);
    return std::make_shared<const FileAsScanned>(real_, path, *file, version);
  }

  /// Fails if that shows the file to have changed.
  [[nodiscard]] Result<FileVersion> versionNow(const Path& path) const {
    if (isRemote() && closed_.stop_requested()) return fail("{} was not fetched", path.string());
    const auto now = real_->stat(path, closed_);
    if (!now) return fail(now);
    const FileVersion& then = known_.at(path).version;
    if (now->version.size != then.size || (then.modifiedNs != 0 && now->version.modifiedNs != then.modifiedNs))
      return changed(path);
    return now->version;
  }

 private:
  struct Known {
    FileVersion version;
    std::uint64_t edgeHash = 0;
  };

  static tl::unexpected<Error> unknown(const Path& path) { return fail("{} is not in the scan", path.string()); }
  static tl::unexpected<Error> changed(const Path& path) {
    return fail("{} has changed since it was scanned", path.string());
  }

  FileSystemPtr real_;
  std::stop_token closed_;
  std::map<Path, Known> known_;
};

/// As the user named it, if that still leads to it.
Path shownPath(const std::string& whole, bool wasRelative) {
  const Path relative = Path(whole).lexically_relative(wholeName("."));
  return wasRelative && !relative.empty() && *relative.begin() != ".." ? relative : Path(whole);
}

}  // namespace

ScannedDataset datasetOfScan(const ScanHead& head, FileList settings) {
  const auto list = std::make_shared<FileList>(std::move(settings));
  list->missing = head.missing;
  list->head = head.head;
  for (MissingShards& missing : list->missing) missing.first = shownPath(missing.first, head.files[0].wasRelative);
  std::uint64_t bytes = 0;
  for (const ScannedFile& file : head.files) bytes += file.index.version.size;
  std::array<std::shared_ptr<ScannedFileSystem>, 2> byRemoteness;
  std::vector<std::shared_ptr<const Shard>> shards;
  ScannedDataset scanned;
  for (const ScannedFile& file : head.files) {
    const bool isRemote = isAddress(file.path);
    std::shared_ptr<ScannedFileSystem>& fileSystem = byRemoteness.at(isRemote);
    if (!fileSystem) fileSystem = std::make_shared<ScannedFileSystem>(fileSystemOf(file.path), list->closed);
    Shard shard{{shownPath(file.path, file.wasRelative), file.expected, fileSystem}, file.index, file.problem};
    shard.index.version.inode = shards.size() + 1;
    fileSystem->add(shard.file.path, shard.index);
    if (!isRemote && file.index.records() > 0) {
      const auto now = fileSystem->versionNow(shard.file.path);
      if (!now) scanned.losses.push_back(now.error().message);
      // Checkpoints spare reading a compressed file from its start.
      const bool wantsIndex = now && file.index.compression != Compression::None;
      auto cached = wantsIndex ? IndexCache().load(*now, checkpointSpacingFor(bytes)) : std::nullopt;
      if (cached && cached->layout.end == file.index.layout.end) {
        shard.index.layout = std::move(cached->layout);
        shard.index.stream = std::move(cached->stream);
      }
    }
    list->files.push_back(shard.file);
    shards.push_back(std::make_shared<const Shard>(std::move(shard)));
  }
  list->remote = byRemoteness[1];
  list->onlyLooking &= list->remote != nullptr;
  scanned.dataset = std::make_shared<const Dataset>(list, std::move(shards));
  return scanned;
}

}  // namespace rs
