// The vocabularies and other files that a checkpoint's tables are filled from. Looks at the disk; usable on any thread.
#pragma once

#include <map>

#include "core/model/model.h"

namespace rs {

/// By the tensor that names it, where each file is now: where the graph says, or else beside the checkpoint. Fails if
/// one is nowhere.
Result<std::map<std::string, Path>> checkpointAssets(const Model& checkpoint);

}  // namespace rs
