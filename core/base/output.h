// Files and folders that appear only when they are whole and on the disk. Usable on any thread.
#pragma once

#include <cstdio>
#include <memory>
#include <span>

#include "core/base/files.h"

namespace rs {

/// A `Cache` is not synced: it can tell that it is corrupt, and is made again.
enum class Durability : std::uint8_t { Synced, Cache };

/// Fails if `output` is one of `inputs` under any name, or a file below one that is a folder.
Status refuseOverwrite(std::span<const Path> inputs, const Path& output);
/// Fails if `output` exists and is a link, is read-only or is no regular file.
Status refuseProtected(const Path& output);

Status writeFile(const Path& path, Bytes content, Durability durability = Durability::Synced);

/// The file takes its name at `commit`. Without that, nothing is left, even of a writer that is killed; where the file
/// system has no unnamed files, the next output to the folder removes what that left.
class OutputFile {
 public:
  static Result<std::unique_ptr<OutputFile>> create(const Path& path, Durability durability = Durability::Synced);
  OutputFile(Path path, Path temporary, std::FILE* file, Durability durability);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  Status write(Bytes bytes);
  Status commit();

 private:
  Path path_;
  /// Empty while the file has no name.
  Path temporary_;
  std::FILE* file_;
  Durability durability_;
};

/// The same for a folder, which must be new or empty.
class OutputFolder {
 public:
  static Result<std::unique_ptr<OutputFolder>> create(const Path& path);
  OutputFolder(Path path, Path temporary, int descriptor);
  OutputFolder(const OutputFolder&) = delete;
  OutputFolder& operator=(const OutputFolder&) = delete;
  ~OutputFolder();

  /// Where to write until `commit`, which syncs all that is there.
  [[nodiscard]] const Path& temporary() const { return temporary_; }
  /// Adds a file. Several threads may do so at once.
  Status add(const Path& name, Bytes content) const;
  Status commit();

 private:
  Path path_;
  Path temporary_;
  int descriptor_;
};

}  // namespace rs
