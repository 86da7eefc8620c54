// Reads small files wherever they are: on a disk or at an address. These block their caller; usable on any thread.
#pragma once

#include "core/storage/file_system.h"

namespace rs {

/// The local one, or a new remote one for an address.
FileSystemPtr fileSystemOf(const Path& path);

/// The name by which a path or an address is known from any folder, with no secret in it.
std::string wholeName(const std::string& name);

bool isFile(const FileSystem& fileSystem, const Path& path, const std::stop_token& stop);

/// As `readFile`.
Result<std::string> readBytesAt(const FileSystem& fileSystem, const Path& path, std::uint64_t limit,
                                const std::stop_token& stop);

/// As `readTextFile`.
Result<std::string> readTextAt(const Path& path, std::uint64_t limit, const std::stop_token& stop = {});
Result<std::string> readTextAt(const FileSystem& fileSystem, const Path& path, std::uint64_t limit,
                               const std::stop_token& stop);

}  // namespace rs
