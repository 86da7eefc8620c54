// Profiles every feature over every record.
#pragma once

#include "core/profile/profile.h"
#include "core/tasks/selection.h"

namespace rs {

Result<Profile> runProfile(const DataRequest& request, const TaskContext& context);

}  // namespace rs
