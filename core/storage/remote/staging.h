// Local copies of remote files, for code that needs real ones. Blocks its caller; usable on any thread.
#pragma once

#include <functional>

#include "core/storage/file_system.h"

namespace rs {

/// Copies `files`, which lie in or below `folder`, into a private folder of the cache with the same layout, and returns
/// that. Files of the same versions are not fetched again. `onProgress` may be unset, and gets 0 to 1.
Result<Path> stageFiles(const FileSystem& fileSystem, const Path& folder, std::span<const Path> files,
                        const std::stop_token& stop, const std::function<void(double)>& onProgress);

}  // namespace rs
