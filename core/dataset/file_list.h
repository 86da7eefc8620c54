// Turns what the user named (files, folders, globs, name@N) into the files of one dataset. Usable on any thread.
#pragma once

#include <cstdint>
#include <span>
#include <stop_token>
#include <string>
#include <vector>

#include "core/base/files.h"
#include "core/base/record_set.h"
#include "core/storage/file_system.h"

namespace rs {

struct ListedFile {
  Path path;
  /// Named by the user, or named like records. Any other file only happened to lie in a folder.
  bool expected = true;
  const FileSystem* fileSystem = &localFileSystem();

  [[nodiscard]] Result<FileVersion> version() const { return fileSystem->versionOf(path); }
  [[nodiscard]] Result<FilePtr> open() const { return fileSystem->open(path); }
};

/// Shards that their siblings' names promise, and that are not on disk.
struct MissingShards {
  /// The name of the first of them.
  Path first;
  RecordSet numbers;
  std::uint64_t total = 0;
};

struct FileList {
  /// As the user gave them.
  std::vector<std::string> names;
  /// In natural order.
  std::vector<ListedFile> files;
  std::vector<MissingShards> missing;
};

/// Fails if a name matches no file of records.
Result<FileList> listFiles(std::span<const std::string> names, const std::stop_token& stop = {},
                           const FileSystem& fileSystem = localFileSystem());

/// The part of a dataset that a file's path puts it in: "train", "validation", …; empty if it names none.
std::string splitOf(const Path& path);

}  // namespace rs
