// Buckets and web servers as a file system. Usable on any thread.
#pragma once

#include "core/storage/file_system.h"

namespace rs {

/// A new view of all addresses, which takes their public names as paths. Nothing is loaded or asked until it is used.
FileSystemPtr makeRemoteFileSystem();

/// What this process has downloaded so far.
std::uint64_t fetchedBytes();

}  // namespace rs
