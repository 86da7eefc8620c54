// Standard input and named pipes, which can be read only once. Usable on any thread.
#pragma once

#include "core/storage/file_system.h"

namespace rs {

/// "-", or the path of a named pipe, such as the shell's <(…) gives.
bool isPipe(const Path& name);

/// Reads the pipe to its end into a private temporary file that has no name, and gives a file system in which `name` is
/// that file. Asked again for the same name, it gives the same one.
Result<FileSystemPtr> drainPipe(const Path& name, const std::stop_token& stop);

}  // namespace rs
