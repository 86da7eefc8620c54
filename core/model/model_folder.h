// Finds the SavedModel that a path means. Usable on any thread.
#pragma once

#include "core/base/files.h"

namespace rs {

inline constexpr std::string_view kSavedModelFile = "saved_model.pb";

/// The folder that holds saved_model.pb: `path`, its parent, or one up to three levels below it. Of numbered versions
/// the highest is taken; several models otherwise are an error that lists them.
Result<Path> findModelFolder(const Path& path);

}  // namespace rs
