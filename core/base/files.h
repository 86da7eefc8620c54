// Where our files live, and reading whole files. Usable on any thread.
#pragma once

#include <filesystem>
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
/// The same for content that has been read from `path` by other means.
Result<std::string> asText(std::string content, const Path& path);

}  // namespace rs
