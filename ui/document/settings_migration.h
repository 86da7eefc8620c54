// Version 1 of the settings has a group for each dataset, which now belongs in its private project. UI thread only.
#pragma once

#include "core/base/files.h"
#include "ui/document/settings.h"

namespace rs {

/// Does nothing if the dataset has no group. The group is removed only once the project has it all.
Status migrateSettings(const DatasetNames& names, const Path& project);

}  // namespace rs
