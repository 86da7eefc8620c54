// Where our files live, and whole-file reading and writing. Usable on any thread.
#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>

#include "core/base/bytes.h"
#include "core/base/result.h"

namespace rs {

using Path = std::filesystem::path;

/// Our folders under $XDG_CACHE_HOME and $XDG_DATA_HOME. They may not exist yet.
Path cacheFolder();
Path userDataFolder();
/// A private program, or a data file, that is installed along with the running one.
Path helperProgram(std::string_view name);
Path bundledFile(std::string_view name);

/// The system's words for the current `errno`.
std::string lastSystemError();

/// Refuses a file larger than `limit` bytes.
Result<std::string> readFile(const Path& path, std::uint64_t limit);
/// The same for UTF-8 text, less its byte order mark. Refuses any other content, naming the cause.
Result<std::string> readTextFile(const Path& path, std::uint64_t limit);
Status writeFile(const Path& path, Bytes content);

/// Writes under a temporary name. The file takes its own name at `commit`; without that, nothing is left.
class OutputFile {
 public:
  static Result<std::unique_ptr<OutputFile>> create(const Path& path);

  OutputFile(Path path, Path temporary, std::FILE* file);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  Status write(Bytes bytes);
  Status commit();

 private:
  Path path_;
  Path temporary_;
  std::FILE* file_;
};

/// The same for a folder, which must be new or empty.
class OutputFolder {
 public:
  static Result<std::unique_ptr<OutputFolder>> create(const Path& path);

  OutputFolder(Path path, Path temporary) : path_(std::move(path)), temporary_(std::move(temporary)) {}
  OutputFolder(const OutputFolder&) = delete;
  OutputFolder& operator=(const OutputFolder&) = delete;
  ~OutputFolder();

  /// Where to write until `commit`.
  [[nodiscard]] const Path& temporary() const { return temporary_; }
  Status commit();

 private:
  Path path_;
  Path temporary_;
};

}  // namespace rs
