// Finds the model that a path means. Usable on any thread.
#pragma once

#include "core/base/files.h"
#include "core/storage/file_system.h"

namespace rs {

inline constexpr std::string_view kSavedModelFile = "saved_model.pb";
inline constexpr std::string_view kSavedModelTextFile = "saved_model.pbtxt";

/// The file that holds the graph. Takes a SavedModel's file, its folder, or one up to three levels above it; or a
/// checkpoint's folder, prefix or any of its files. Of numbered versions the highest is taken; several models otherwise
/// are an error that lists them. For a model of another format, the error says how to export it.
Result<Path> locateModel(const FileSystem& fileSystem, const Path& path, const std::stop_token& stop);

/// The files that the model needs whose graph is in `file`.
Result<std::vector<Path>> filesOfModel(const FileSystem& fileSystem, const Path& file, const std::stop_token& stop);

}  // namespace rs
