// Where datasets are kept. All listing and reading of their files goes through these two interfaces, which are usable
// on any thread.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <stop_token>
#include <vector>

#include "core/base/bytes.h"
#include "core/base/files.h"
#include "core/base/record_set.h"

namespace rs {

/// What tells one state of a file from another.
struct FileVersion {
  /// Together they name the file itself, under whatever path. A remote file has hashes here: of its address, and in
  /// `modifiedNs` of its generation or ETag.
  std::uint64_t device = 0;
  std::uint64_t inode = 0;
  std::uint64_t size = 0;
  std::int64_t modifiedNs = 0;
  /// Unlike the time of modification, this one cannot be set back.
  std::int64_t changedNs = 0;

  [[nodiscard]] bool sameFile(const FileVersion& other) const { return device == other.device && inode == other.inode; }
  [[nodiscard]] bool sameContent(const FileVersion& other) const {
    return sameFile(other) && size == other.size && modifiedNs == other.modifiedNs;
  }
  bool operator==(const FileVersion&) const = default;
};

class RandomAccessFile {
 public:
  RandomAccessFile() = default;
  RandomAccessFile(const RandomAccessFile&) = delete;
  RandomAccessFile& operator=(const RandomAccessFile&) = delete;
  virtual ~RandomAccessFile() = default;

  /// As it was when the file was opened.
  [[nodiscard]] virtual const FileVersion& version() const = 0;
  [[nodiscard]] std::uint64_t size() const { return version().size; }

  /// Fills all of `into`, which must lie within the file.
  virtual Status read(std::uint64_t offset, std::span<char> into, const std::stop_token& stop) const = 0;
  /// Whether each byte costs time and money. Such a file never grows: a change makes reads fail.
  [[nodiscard]] virtual bool isRemote() const { return false; }

  /// The whole file with no copy, if it is mapped. Another program may rewrite these bytes at any time, so they are
  /// only to be checksummed. Afterwards, `mappingStatus` says whether they could all be read.
  [[nodiscard]] virtual std::optional<Bytes> mapping() const { return std::nullopt; }
  [[nodiscard]] virtual Status mappingStatus() const { return {}; }

  /// Hints that a range is about to be read, or is done with.
  virtual void prepare(std::uint64_t /*offset*/, std::uint64_t /*size*/) const {}
  virtual void release(std::uint64_t /*offset*/, std::uint64_t /*size*/) const {}
};

using FilePtr = std::shared_ptr<const RandomAccessFile>;

struct FileStatus {
  bool isFolder = false;
  FileVersion version;
};

struct GlobMatches {
  std::vector<Path> paths;
  /// Folders that could not be looked into, where more matches may lie.
  std::vector<Path> unreadable;
};

struct PlannedRead {
  Path path;
  Range bytes;
};

/// A failed request has `Remedy::TryAgain`; a path that does not exist has not. A remote file system remembers all that
/// it has been told, so it asks nothing twice, and keeps each file at the version that it first saw.
class FileSystem {
 public:
  FileSystem() = default;
  FileSystem(const FileSystem&) = delete;
  FileSystem& operator=(const FileSystem&) = delete;
  virtual ~FileSystem() = default;

  /// The folder's entries in any order, each with the folder in front. An empty path is the current folder.
  [[nodiscard]] virtual Result<std::vector<Path>> list(const Path& folder, const std::stop_token& stop) const = 0;
  [[nodiscard]] virtual Result<GlobMatches> glob(const std::string& pattern, const std::stop_token& stop) const = 0;
  /// Follows links.
  [[nodiscard]] virtual Result<FileStatus> stat(const Path& path, const std::stop_token& stop) const = 0;
  /// Makes no request for a path that was listed, or given to `stat`.
  [[nodiscard]] virtual Result<FilePtr> open(const Path& path) const = 0;
  [[nodiscard]] virtual bool isRemote() const { return false; }
  /// Announces reads in about the order in which they will come, from one thread or several. They are fetched ahead of
  /// the readers, in bounded memory, for as long as the result lives.
  [[nodiscard]] virtual std::shared_ptr<void> readAhead(const std::vector<PlannedRead>& /*reads*/) const {
    return nullptr;
  }

  [[nodiscard]] Result<FileVersion> versionOf(const Path& path) const {
    return stat(path, {}).map([](const FileStatus& status) { return status.version; });
  }
};

using FileSystemPtr = std::shared_ptr<const FileSystem>;

/// Maps the files that it opens, and holds no descriptor for them.
const FileSystemPtr& localFileSystem();

}  // namespace rs
