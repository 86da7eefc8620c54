// A read-only mapping of a whole file, which holds no descriptor. Usable on any thread.
#pragma once

#include <cstdint>
#include <memory>

#include "core/base/files.h"
#include "core/base/processor.h"

namespace rs {

/// What tells one state of a file from another.
struct FileIdentity {
  std::uint64_t device = 0;
  std::uint64_t inode = 0;
  std::uint64_t size = 0;
  std::int64_t modifiedNs = 0;
  /// Unlike the time of modification, this one cannot be set back.
  std::int64_t changedNs = 0;

  static Result<FileIdentity> of(const Path& path);

  [[nodiscard]] bool sameFile(const FileIdentity& other) const {
    return device == other.device && inode == other.inode;
  }
  [[nodiscard]] bool sameContent(const FileIdentity& other) const {
    return sameFile(other) && size == other.size && modifiedNs == other.modifiedNs;
  }
  bool operator==(const FileIdentity&) const = default;
};

/// Another program may rewrite mapped bytes between two looks at them, so whatever parses them works on a copy. If the
/// file shrinks or its disk fails, the lost pages read as zeros and `lostPages` turns true.
class MappedFile {
 public:
  static Result<std::shared_ptr<const MappedFile>> open(const Path& path);

  MappedFile(const FileIdentity& identity, Bytes bytes, std::size_t guard);
  MappedFile(const MappedFile&) = delete;
  MappedFile& operator=(const MappedFile&) = delete;
  ~MappedFile();

  [[nodiscard]] const FileIdentity& identity() const { return identity_; }
  [[nodiscard]] std::uint64_t size() const { return bytes_.size(); }
  /// The bytes must lie within the file.
  void copy(std::uint64_t offset, std::size_t size, char* into) const {
    const Bytes wanted = bytes_.substr(offset, size);
    fetchAhead(wanted);
    wanted.copy(into, size);
  }
  /// Only to be checksummed or hashed, which is safe whatever happens to them meanwhile.
  [[nodiscard]] Bytes unstableBytes() const { return bytes_; }
  [[nodiscard]] bool lostPages() const;

  /// Maps a stretch ahead of reading it, because the processor cannot prefetch what is not mapped.
  void prepare(std::uint64_t offset, std::uint64_t size) const;
  /// Unmaps the pages of a stretch. They stay in the system's cache and come back when read.
  void release(std::uint64_t offset, std::uint64_t size) const;

 private:
  FileIdentity identity_;
  Bytes bytes_;
  std::size_t guard_;
};

}  // namespace rs
